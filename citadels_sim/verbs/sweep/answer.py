"""The short answer of `sweep`."""

from collections.abc import Sequence

from citadels_sim.reporting.pages import Grid, Page, Row, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.shortening import both_ends, evenly, left_out
from citadels_sim.reporting.wording import Reading, line_up, method
from citadels_sim.verbs.sweep import page


def answer(run: Run, tables: Tables) -> Page:
    curves = page.leading_curves(run, tables)
    points: Sequence[Row] = evenly(run["points"])
    if len(run["varied"]) > 1 and len(points) < len(run["points"]):  # even steps would cut across the grid
        points = both_ends(sorted(curves[0], key=lambda row: -row["estimate"]))
    headings = [*run["varied"], *(Reading(run, rows[0]).title for rows in curves)]
    grid = Grid("", headings, [page.cells_at(run, point, curves) for point in points], range(len(headings)))
    closing = [
        *left_out(len(points), len(run["points"]), "other point"),
        "Next: `compare` shows all that one of these values changes, and --metric leads with another figure here.",
    ]
    notes = [f"The listed players are {line_up(run)}.", method(run, page.EACH)]
    return Page([page.finding(run, rows) for rows in curves[:2]], [grid], notes, closing=closing)
