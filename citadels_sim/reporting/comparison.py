"""How the result of `compare` reads."""

import math
from collections import Counter
from collections.abc import Sequence

from citadels_sim.reporting.pages import Grid, Page, Row, Run, Tables
from citadels_sim.reporting.wording import (
    Reading,
    caveats,
    game_caveat,
    is_solo,
    joined,
    line_up,
    method,
    saved_position,
)

_MOST_TOLD = 3


def page(run: Run, tables: Tables) -> Page:
    baseline = run["rules_name"]
    variants = by_variant(run, tables)
    findings = [sentence for name, rows in variants.items() for sentence in _findings(run, name, rows)]
    notes = [
        "pp: percentage points. negligible: the whole interval is within the margin. "
        "changes: significant after Holm's correction, and not shown to be negligible. "
        "undecided: neither, so play more games.",
        *caveats(run, tables["metrics"]),
        method(run),
    ]
    grids = [_grid(run, f"{name} less {baseline}", rows) for name, rows in variants.items()]
    setting = f"This holds for {'the player' if is_solo(run) else 'a table of'} {line_up(run)}."
    return Page([*findings, setting, *game_caveat(run)], [*saved_position(run), *grids], notes)


def by_variant(run: Run, tables: Tables) -> dict[str, list[Row]]:
    """The rows to show. A lone player's seat would only repeat the strategy."""
    variants: dict[str, list[Row]] = {}
    for row in tables["effects"]:
        if not (math.isnan(row["estimate"]) or (is_solo(run) and row["subject"] == "seat 0")):
            variants.setdefault(row["variant"], []).append(row)
    return variants


def label(row: Row) -> str:
    return f"{row['metric']} of {row['subject']}" if row["subject"] else str(row["metric"])


def _changes(run: Run, rows: Sequence[Row]) -> list[Reading]:
    """The largest first, in margins."""
    changes = [Reading(run, row) for row in rows if row["verdict"] == "changes"]
    return sorted(changes, key=lambda each: -abs(each.row["estimate"]) / each.margin)


def _change(reading: Reading) -> str:
    row = reading.row
    verb, sign = ("raises", 1) if row["estimate"] > 0 else ("lowers", -1)
    low, high = sorted([sign * row["low"], sign * row["high"]])
    size = f"{reading.number(abs(row['estimate']))} {reading.difference_unit}"
    return f"{verb} {reading.phrase} by {size} ({reading.number(low)} to {reading.number(high)})"


def headline(run: Run, name: str, rows: Sequence[Row]) -> str:
    start = f"Compared with {run['rules_name']}, {name}"
    if changes := _changes(run, rows):
        return f"{start} {_change(changes[0])}."
    if all(row["verdict"] == "negligible" for row in rows):
        return f"{start} moves no figure by more than its margin."
    return f"{start} shows no clear change, but these games are too few to rule one out."


def _findings(run: Run, name: str, rows: Sequence[Row]) -> list[str]:
    verdicts = Counter(row["verdict"] for row in rows)
    others = [_change(each) for each in _changes(run, rows)[1:_MOST_TOLD]]
    tally = ", ".join(f"{verdicts[each]} {each}" for each in ("changes", "negligible", "undecided"))
    return [
        headline(run, name, rows),
        *([f"It also {joined(others)}."] if others else []),
        f"Verdicts on its {len(rows)} figures: {tally}.",
    ]


def _grid(run: Run, title: str, rows: Sequence[Row]) -> Grid:
    def cells(row: Row) -> list[str]:
        reading = Reading(run, row)
        difference = reading.number(row["estimate"], "+") + ("" if reading.unit else " pp")
        return [label(row), reading.level(row["baseline"]), difference, reading.interval("+"), row["verdict"]]

    return Grid(
        title, ["figure", "baseline", "change", "interval", "verdict"], list(map(cells, rows)), [1, 2, 3]
    )
