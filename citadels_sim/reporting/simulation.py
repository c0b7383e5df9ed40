"""How the result of `simulate` reads."""

from collections.abc import Sequence

from citadels_sim.reporting.pages import Grid, Page, Row, Run, Tables
from citadels_sim.reporting.wording import Reading, caveats, line_up, method


def page(run: Run, tables: Tables) -> Page:
    grids = [
        _by_subject(run, "Strategies", "strategy", tables["strategies"]),
        _by_subject(run, "Seats", "seat", tables["seats"]),
        Grid(
            "Games",
            ["metric", "estimate", "interval", "unit"],
            [
                [row["metric"], reading.value, reading.interval(), reading.unit or ""]
                for row in tables["metrics"]
                for reading in [Reading(run, row)]
            ],
            right_aligned=[1, 2],
        ),
    ]
    return Page(findings(run, tables), grids, [*caveats(run, tables["metrics"]), method(run)])


def win_rates(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if row["metric"] == "win_rate"]


def findings(run: Run, tables: Tables) -> list[str]:
    """The first is the headline."""
    strategies, seats = win_rates(tables["strategies"]), win_rates(tables["seats"])
    setting = f"The table is {line_up(run)}, under {run['rules_name']} rules"
    if len(seats) == 1:
        return [f"{run['players'][0]} wins {Reading(run, seats[0])} of its games.", f"{setting}."]
    found = (
        [_who_leads(run, [(row["strategy"], row) for row in strategies], "strategy")] if strategies else []
    )
    if not strategies or run["seating"] != "fixed":
        found.append(_who_leads(run, [(f"Seat {row['seat']}", row) for row in seats], "seat"))
    return [*found, f"{setting}; a fair share is {100 / len(seats):.3g}%."]


def _who_leads(run: Run, rates: list[tuple[str, Row]], kind: str) -> str:
    """It claims a leader only where the intervals are apart."""
    (name, best), (next_name, second) = sorted(rates, key=lambda pair: -pair[1]["estimate"])[:2]
    figures = f"{Reading(run, best)}, against {Reading(run, second)} for {next_name.lower() if kind == 'seat' else next_name}"
    if best["low"] > second["high"]:
        return f"{name} wins most: {figures}."
    return f"No one {kind} is clearly ahead. {name} has {figures}."


def _by_subject(run: Run, title: str, key: str, rows: Sequence[Row]) -> Grid:
    metrics = list(dict.fromkeys(row["metric"] for row in rows))
    cells: dict[str, list[str]] = {}
    for row in rows:
        cells.setdefault(str(row[key]), []).append(str(Reading(run, row)))
    return Grid(
        title, [key, *metrics], [[name, *each] for name, each in cells.items()], range(1, len(metrics) + 1)
    )
