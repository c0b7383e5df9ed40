"""The short answer of `tune`."""

from citadels_sim.reporting.pages import Grid, Hint, Page, Row, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.second_opinion import fails_second_opinion
from citadels_sim.reporting.shortening import MOST_ROWS, left_out
from citadels_sim.reporting.wording import (
    method,
)
from citadels_sim.runs.commands import Request
from citadels_sim.strategies.lookup import MASTER
from citadels_sim.verbs.tune import page


def answer(run: Run, tables: Tables) -> Page:
    rows = tables["parameters"]
    changed = sorted((row for row in rows if row["start"] != row["tuned"]), key=_movement, reverse=True)
    cells = [[row["parameter"], row["start"], row["tuned"]] for row in changed[:MOST_ROWS]]
    grid = Grid("What moved most", ["", "before", "after"], cells)
    closing = left_out(len(cells), len(rows), "other setting")
    return Page(page.findings(run, tables), [grid] * bool(cells), [method(run, page.EACH)], closing=closing)


def _movement(row: Row) -> float:
    """Return a number's change as a share of its size. A list that changes its order counts as a half."""
    try:
        start, tuned = float(row["start"]), float(row["tuned"])
    except ValueError:
        return 0.5
    return abs(tuned - start) / (abs(tuned) + abs(start) or 1)


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    gain = next(row for row in tables["gain"] if (row["script"], row["metric"]) == ("gain", run["aim"]))
    if not (gain["high"] < 0 if run.get("lower_is_better") else gain["low"] > 0):
        return request.again("search for longer", budget=4 * run["searched"])
    if fails_second_opinion(run, tables) and (rival := tables["second_opinion"][0]["rival"]) == MASTER:
        return request.again(
            f"tune it against {rival}", against=f"{len(run['players']) - 1}x{rival}", seats=None
        )
    return request.saving("find the same script again and keep it", "tuned.toml")
