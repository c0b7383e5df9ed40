"""The short answer of `tune`."""

from citadels_sim.reporting.pages import Grid, Page, Row, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.shortening import MOST_ROWS, left_out
from citadels_sim.reporting.wording import (
    method,
)
from citadels_sim.verbs.tune import page


def answer(run: Run, tables: Tables) -> Page:
    rows = tables["parameters"]
    changed = sorted((row for row in rows if row["start"] != row["tuned"]), key=_movement, reverse=True)
    cells = [[row["parameter"], row["start"], row["tuned"]] for row in changed[:MOST_ROWS]]
    gain = next(row for row in tables["gain"] if (row["script"], row["metric"]) == ("gain", run["aim"]))
    has_gained = gain["high"] < 0 if run.get("lower_is_better") else gain["low"] > 0
    step = (
        f"Next: --save tuned.toml keeps the tuned script, and --seed {run['seed']} finds it again."
        if has_gained
        else "Next: keep the script as it was, or try a larger --budget."
    )
    grid = Grid("What moved most", ["", "before", "after"], cells)
    closing = [*left_out(len(cells), len(rows), "other setting"), step]
    return Page([page.headline(run, tables)], [grid] * bool(cells), [method(run, page.EACH)], closing=closing)


def _movement(row: Row) -> float:
    """Return a number's change as a share of its size. A list that changes its order counts as a half."""
    try:
        start, tuned = float(row["start"]), float(row["tuned"])
    except ValueError:
        return 0.5
    return abs(tuned - start) / (abs(tuned) + abs(start) or 1)
