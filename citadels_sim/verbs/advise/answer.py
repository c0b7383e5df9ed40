"""The short answer of `advise`."""

from citadels_sim.reporting.pages import Grid, Page, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.shortening import MOST_ROWS, left_out
from citadels_sim.reporting.wording import Reading, method
from citadels_sim.runs.ranking import CLOSE
from citadels_sim.verbs.advise import page


def answer(run: Run, tables: Tables) -> Page:
    ranked = page.ranked(run, tables)
    cells = [
        [page.label(row), str(Reading(run, row)), page.size(Reading(run, loss)) if place else ""]
        for place, (row, loss) in enumerate(zip(ranked[:MOST_ROWS], tables["losses"], strict=False))
    ]
    headings = ["action", "you win" if run["aim"] == "win_rate" else "you score", "loss against the best"]
    if any(row["standing"] == CLOSE for row in ranked[1:]):
        steps = [f"Next: take {page.label(ranked[0])}, or tell the close actions apart with more --games."]
    else:
        steps = [f"Next: to {each}" for each in page.going_on(run)] or [
            f"Next: take {page.label(ranked[0])}."
        ]
    grid = Grid(f"P{run['from']['me']} to decide: {run['from']['decision']}", headings, cells, [1, 2])
    closing = [*left_out(len(cells), len(ranked), "worse action"), *steps]
    return Page(
        [page.headline(run, tables)], [grid], [page.assumption(run), method(run, page.EACH)], closing=closing
    )
