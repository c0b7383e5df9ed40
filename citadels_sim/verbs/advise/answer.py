"""The short answer of `advise`."""

from citadels_sim.reporting.pages import Grid, Hint, Page, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.shortening import MOST_ROWS, left_out
from citadels_sim.reporting.wording import Reading, method
from citadels_sim.runs.commands import Request
from citadels_sim.runs.ranking import CLOSE
from citadels_sim.verbs.advise import page


def answer(run: Run, tables: Tables) -> Page:
    ranked = page.ranked(run, tables)
    cells = [
        [page.label(row), str(Reading(run, row)), page.size(Reading(run, loss)) if place else ""]
        for place, (row, loss) in enumerate(zip(ranked[:MOST_ROWS], tables["losses"], strict=False))
    ]
    headings = ["action", "you win" if run["aim"] == "win_rate" else "you score", "loss against the best"]
    grid = Grid(f"P{run['from']['me']} to decide: {run['from']['decision']}", headings, cells, [1, 2])
    closing = [
        *left_out(len(cells), len(ranked), "worse action"),
        *(f"To {each}" for each in page.going_on(run)),
    ]
    return Page(
        [page.headline(run, tables)], [grid], [page.assumption(run), method(run, page.EACH)], closing=closing
    )


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    if any(row["standing"] == CLOSE for row in page.ranked(run, tables)):
        return request.again("tell the close actions apart", games=4 * run["games"], precision=None)
    return None
