"""The short answer of `priorities`."""

from citadels_sim.reporting.pages import Grid, Page, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.shortening import left_out
from citadels_sim.reporting.wording import Reading, method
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
    leader, _, unordered = page.findings(run, tables)
    step = (
        f"Next: keep {run['strategy']} as it is, since no fixed order was found to beat it."
        if plain["standing"] != "behind"
        else f"Next: test it against other rivals, as {run['strategy']}:{run['decision']}={finalists[0]['order']}."
    )
    closing = [*left_out(len(shown) - 1, len(finalists), "other finalist"), step]
    return Page([leader, unordered], [grid], [method(run, page.EACH)], closing=closing)
