"""The short answer of `guide`."""

from citadels_sim.reporting.pages import Grid, Page, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.shortening import MOST_ROWS, left_out
from citadels_sim.reporting.wording import Reading, method
from citadels_sim.verbs.guide import page


def answer(run: Run, tables: Tables) -> Page:
    """Keep the most valuable rules, in the order in which the whole guide tries them."""
    best = sorted(tables["advice"], key=lambda row: -row["estimate"])[:MOST_ROWS]
    cells = [
        [decision.replace("_", " "), row["rule"], Reading(run, row).change]
        for decision, rows in page.by_decision(tables).items()
        for row in rows
        if row in best
    ]
    grid = Grid("The rules that matter most", ["decision", "rule", "lost without it"], cells, [2])
    closing = [
        *left_out(len(cells), len(tables["advice"]), "lesser rule", ", which that figure counts too"),
        "Next: read the whole guide before you play. --save guide.toml keeps it as a script.",
    ]
    return Page([page.headline(run, tables), page.HOW], [grid], [method(run, page.EACH)], closing=closing)
