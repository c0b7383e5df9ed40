"""The page of `simulate`: its findings, grids and notes."""

from collections.abc import Sequence

from citadels_sim.reporting.pages import Grid, Page, Row, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import (
    Reading,
    caveats,
    game_caveat,
    is_solo,
    line_up,
    measured,
    method,
    saved_position,
)
from citadels_sim.verbs.simulate import page_health

_MOST_COLUMNS = 3  # a grid has room for this many figures with their intervals


def page(run: Run, tables: Tables) -> Page:
    grids = _by_subject(run, "Strategies", "strategy", tables["strategies"])
    if not is_solo(run):
        grids += _by_subject(run, "Seats", "seat", tables["seats"])
    readings = [Reading(run, row) for row in measured(tables["metrics"])]
    cells = [[each.row["metric"], each.value, each.interval(), each.unit or ""] for each in readings]
    grids.append(Grid("Games", ["metric", "estimate", "interval", "unit"], cells, right_aligned=[1, 2]))
    if told := page_health.sentences(run, tables):
        grids.append(Grid("Health", [], [[each] for each in told]))
    notes = [*caveats(run, tables["metrics"]), method(run)]
    return Page([*findings(run, tables), *game_caveat(run)], [*saved_position(run), *grids], notes)


def win_rates(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if row["metric"] == "win_rate"]


def findings(run: Run, tables: Tables) -> list[str]:
    strategies, seats = win_rates(tables["strategies"]), win_rates(tables["seats"])
    setting = f"The table is {line_up(run)}, under {run['rules_name']} rules"
    if is_solo(run):
        wins, score = (Reading(run, row) for row in tables["seats"][:2])
        return [
            f"{run['players'][0]} wins {wins} of its games, and scores {score} {score.unit} on average.",
            f"The rules are {run['rules_name']}.",
        ]
    found = []
    if strategies:
        found.append(_who_leads(run, [(row["strategy"], row) for row in strategies], "strategy"))
    if not strategies or run["seating"] != "fixed":
        found.append(_who_leads(run, [(f"Seat {row['seat']}", row) for row in seats], "seat"))
    return [*found, f"{setting}; a fair share is {100 / len(seats):.3g}%."]


def _who_leads(run: Run, rates: list[tuple[str, Row]], kind: str) -> str:
    """Name a leader only if its interval is clear of the runner-up's."""
    (name, best), (next_name, second) = sorted(rates, key=lambda pair: -pair[1]["estimate"])[:2]
    runner_up = next_name.lower() if kind == "seat" else next_name
    figures = f"{Reading(run, best)}, against {Reading(run, second)} for {runner_up}"
    if best["low"] > second["high"]:
        return f"{name} wins most: {figures}."
    return f"No one {kind} is clearly ahead. {name} has {figures}."


def _by_subject(run: Run, title: str, key: str, rows: Sequence[Row]) -> list[Grid]:
    metrics, grids = list(dict.fromkeys(row["metric"] for row in rows)), []
    for first in range(0, len(metrics), _MOST_COLUMNS):
        shown = metrics[first : first + _MOST_COLUMNS]
        cells: dict[str, list[str]] = {}
        for row in rows:
            if row["metric"] in shown:
                cells.setdefault(str(row[key]), []).append(str(Reading(run, row)))
        lines = [[name, *each] for name, each in cells.items()]
        heading = f"{title}, continued" if first else title
        grids.append(Grid(heading, [key, *shown], lines, range(1, len(shown) + 1)))
    return grids
