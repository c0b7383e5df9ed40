"""The short answer of `simulate`."""

from citadels_sim.reporting.pages import Grid, Hint, Page, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.shortening import MOST_ROWS
from citadels_sim.reporting.wording import Reading, counted, is_solo, measured, method, seat_name
from citadels_sim.runs.commands import Request
from citadels_sim.runs.players import is_unnamed
from citadels_sim.strategies.lookup import MASTER
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.simulate import page, page_health


def answer(run: Run, tables: Tables) -> Page:
    *verdicts, setting = page.findings(run, tables)
    readings = [Reading(run, row) for row in measured(tables["metrics"]) if row["metric"] != "unfinished"]
    others = [each for each in readings if not each.is_length]
    findings = [*verdicts, *(_length(run, tables, each) for each in readings if each.is_length)]
    if is_solo(run) or page.is_cooperative(run, tables):
        cells = [[each.title, f"{each} {each.unit or ''}".rstrip()] for each in others[:MOST_ROWS]]
        grid, hidden = Grid("", ["", "on average"], cells), others[MOST_ROWS:]
    else:
        grid, hidden = _wins(run, tables), others
    rest = [f"Not shown: the scores and {counted(len(hidden), 'other figure')}."] * bool(hidden)
    return Page(findings, [grid] * bool(grid.rows), [setting, method(run)], closing=rest)


def _length(run: Run, tables: Tables, length: Reading) -> str:
    told = f"A game lasts {length.row['estimate']:.1f} {length.unit} on average"
    if "spread" not in tables:
        return f"{told}."
    return f"{told}, and at least four in five last {page_health.middle(page_health.spread_of(tables, 'length'))}."


def _wins(run: Run, tables: Tables) -> Grid:
    """List the strategies, and the seats too if there is room."""
    named = [(row["strategy"], row) for row in page.ranked(page.win_rates(tables["strategies"]))]
    seats = [(seat_name(row["seat"]), row) for row in page.win_rates(tables["seats"])]
    if not named or (len(named) + len(seats) <= MOST_ROWS and run["seating"] != "fixed"):
        named += seats
    return Grid("", ["", "games won"], [[name, str(Reading(run, row))] for name, row in named], [1])


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    if (
        not is_unnamed(request.arguments.get("players"))
        and "learning" not in run
        and set(run["players"]) != {MASTER}
    ):
        return request.again(
            "see how the game goes among strong players", players=len(run["players"]), seating=None
        )
    if run.get("remedies") and tables["health"][1]["low"] > page.SLIGHT_GAP:
        goal = f"seat_gap=0..{page.SLIGHT_GAP}"
        purpose = "find the smallest change that evens out the seats"
        return request.then(purpose, VERBS["balance"], goal=goal, vary=run["remedies"])
    return request.levels()
