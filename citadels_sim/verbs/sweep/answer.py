"""The short answer of `sweep`."""

from collections.abc import Sequence

from citadels_sim.reporting.pages import Grid, Hint, Page, Row, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.shortening import both_ends, evenly, left_out
from citadels_sim.reporting.wording import Reading, line_up, method, written_value
from citadels_sim.runs.commands import Request
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.sweep import page


def answer(run: Run, tables: Tables) -> Page:
    curves = page.leading_curves(run, tables)
    points: Sequence[Row] = evenly(run["points"])
    if len(run["varied"]) > 1 and len(points) < len(run["points"]):  # even steps would cut across the grid
        points = both_ends(sorted(curves[0], key=lambda row: -row["estimate"]))
    headings = [*run["varied"], *(Reading(run, rows[0]).title for rows in curves)]
    grid = Grid("", headings, [page.cells_at(run, point, curves) for point in points], range(len(headings)))
    closing = left_out(len(points), len(run["points"]), "other point")
    notes = [f"The listed players are {line_up(run)}.", method(run, page.EACH)]
    return Page(page.findings(run, tables), [grid], notes, closing=closing)


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    [name, *others] = list(run["varied"])
    if (
        others or name == "players" or "not_adapting" not in run or "idle" in run
    ):  # one rule was not all that varied
        return None
    rows = page.leading_curves(run, tables)[0]
    ends = [each for each in rows if each in (min(rows, key=_estimate), max(rows, key=_estimate))]
    rules = [request.rules_with(run["rules_name"], f"{name}={written_value(each[name])}") for each in ends]
    if len(rules) < 2 or not all(rules):
        return None
    purpose = "see all that differs between the lowest point and the highest"
    return request.then(purpose, VERBS["compare"], rules=rules, from_=request.arguments.get("from_"))


def _estimate(row: Row) -> float:
    return float(row["estimate"])
