"""The short answer of `priorities`."""

from citadels_sim.reporting.pages import Grid, Hint, Page, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.shortening import left_out
from citadels_sim.reporting.wording import Reading, is_solo, method
from citadels_sim.runs.commands import Request
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.priorities import page

_MOST_FINALISTS = 5


def answer(run: Run, tables: Tables) -> Page:
    *finalists, plain = tables["finalists"]
    shown = [*finalists[:_MOST_FINALISTS], plain]
    cells = [
        [page.spelled(row), str(Reading(run, row)), row["standing"] * (row is not finalists[0])]
        for row in shown
    ]
    grid = Grid("", ["order", Reading(run, plain).title, "beside the first"], cells, [1])
    leader, _, *others = page.findings(run, tables)
    closing = left_out(len(shown) - 1, len(finalists), "other finalist")
    if plain["standing"] != "behind":
        closing.append(f"No fixed order was found to beat {run['strategy']} as it is.")
    return Page([leader, *others], [grid], [method(run, page.EACH)], closing=closing)


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    leader, *_, plain = tables["finalists"]
    script = request.arguments.get("strategy", run["strategy"])
    if plain["standing"] != "behind" or not isinstance(script, str) or is_solo(run):
        return None
    entrants = [script, f"{script}:{run['decision']}={leader['order']}"]
    purpose = "try the two against each other"
    return request.then(purpose, VERBS["tournament"], strategies=entrants, seats=len(run["players"]))
