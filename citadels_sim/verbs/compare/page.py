"""The page of `compare`: its findings, grids and notes."""

import math
from collections import Counter
from collections.abc import Sequence

from citadels_sim.reporting.concerns import concern_of
from citadels_sim.reporting.extremes import WIDENED, leading_change, matters
from citadels_sim.reporting.pages import Grid, Page, Row, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import (
    Reading,
    caveats,
    game_caveat,
    is_solo,
    joined,
    label,
    line_up,
    method,
    never_acted,
    rivals,
    saved_position,
)
from citadels_sim.runs.players import CHALLENGER
from citadels_sim.verbs.compare import page_causes

EACH = " for each variant"  # follows the number of games in the method note
_MOST_TOLD = 3


def page(run: Run, tables: Tables) -> Page:
    variants, findings, grids = by_variant(run, tables["effects"]), [], saved_position(run)
    for name, rows in variants.items():
        main = largest(run, rows)
        findings += _findings(run, name, rows)
        findings += [
            *page_causes.main_causes(run, tables, main[0]),
            *page_causes.after_adapting(run, tables, main[0]),
        ]
        findings += seat_gap(run, tables, name)
        findings += page_causes.how_often(run, tables, name)
        grids += [
            _grid(run, f"{name} less {baseline(run)}", rows),
            *page_causes.grids(run, tables, name, main),
        ]
    for name, rows in by_variant(run, tables.get("adapted", [])).items():
        grids.append(_grid(run, f"{name} less {baseline(run)}, once the players adapt", rows))
    notes = [
        "pp: percentage points. negligible: the whole interval is within the margin. "
        "changes: significant after Holm's correction, and not shown to be negligible. "
        f"undecided: neither, so {'train more learners' if 'learning' in run else 'play more games'}.",
        WIDENED,
        *page_causes.notes(run, tables),
        *caveats(run, tables["metrics"]),
        method(run, EACH),
    ]
    return Page([*findings, setting(run), *game_caveat(run)], grids, notes)


def setting(run: Run) -> str:
    if run["varied"] == "strategy":
        return f"Each plays as the challenger{rivals(run)}, under {run['rules_name']} rules."
    return f"This holds for {'the player' if is_solo(run) else 'a table of'} {line_up(run)}."


def baseline(run: Run) -> str:
    return str(run["variants"][0]["name"])


def by_variant(run: Run, effects: Sequence[Row]) -> dict[str, list[Row]]:
    """Group the rows to show by variant. A lone player's seat is left out, since it repeats the strategy."""
    variants: dict[str, list[Row]] = {}
    for row in effects:
        if not (math.isnan(row["estimate"]) or (is_solo(run) and row["subject"] == "seat 0")):
            variants.setdefault(row["variant"], []).append(row)
    return variants


def telling(run: Run, rows: Sequence[Row]) -> list[Row]:
    """Leave out the figures that only repeat a script's habits, and so say nothing of the rule."""
    return [row for row in rows if not Reading(run, row).is_habit]


def largest(run: Run, rows: Sequence[Row]) -> list[Row]:
    """Return the few largest clear changes or, if there are none, the largest estimates."""
    by_size = sorted(telling(run, rows), key=lambda row: -abs(row["estimate"]) / Reading(run, row).margin)
    return ([each.row for each in leading_changes(run, rows)] or by_size)[:_MOST_TOLD]


def _changes(run: Run, rows: Sequence[Row]) -> list[Reading]:
    """Return the changes that matter, without repeats: the challenger's, then by concern, then by size."""
    listed = [] if rows and never_acted(run, rows[0]["variant"]) else telling(run, rows)
    changes = {
        (row["baseline"], row["estimate"]): leading_change(run, row, listed)
        for row in reversed(listed)
        if matters(Reading(run, row))
    }

    def interest(each: Reading) -> tuple[bool, bool, bool, int, float]:
        is_asked = run["varied"] == "strategy" and each.row["subject"] == run["players"][0]
        is_own_score = each.row["metric"] == "score" and bool(each.row["subject"])
        return (
            is_asked,
            not each.is_foregone,
            is_asked
            or is_solo(run)
            or not is_own_score,  # each player's score mostly repeats the winning score
            -concern_of(each),
            abs(each.row["estimate"]) / each.margin,
        )

    return sorted(changes.values(), key=interest, reverse=True)


def leading_changes(run: Run, rows: Sequence[Row]) -> list[Reading]:
    """Return the clear changes, with the largest of each concern first. So one concern cannot crowd out the others."""
    changes = _changes(run, rows)
    firsts = {concern_of(each): each for each in reversed(changes)}.values()
    return sorted(changes, key=lambda each: each not in firsts)


def in_words(reading: Reading) -> str:
    row = reading.row
    verb, sign = ("raises", 1) if row["estimate"] > 0 else ("lowers", -1)
    low, high = sorted([sign * row["low"], sign * row["high"]])
    size = f"{reading.number(abs(row['estimate']))} {reading.difference_unit}"
    if reading.is_length:
        what = f"{'lengthens' if sign > 0 else 'shortens'} the game"
    elif row.get("subject") == CHALLENGER:
        figure = Reading(reading.run, {**row, "subject": ""}).phrase
        what = f"{verb} its own {figure.removeprefix('the ')}"
    else:
        what = f"{verb} {reading.phrase}"
    return f"{what} by {size} ({reading.number(low)} to {reading.number(high)})"


def headline(run: Run, name: str, rows: Sequence[Row]) -> str:
    start = f"Compared with {baseline(run)}, {name}"
    if idle := never_acted(run, name):
        return idle[0]
    if changes := _changes(run, rows):
        return f"{start} {in_words(changes[0])}."
    unsettled = [row for row in rows if row["verdict"] != "negligible"]
    habits = [row for row in unsettled if Reading(run, row).is_habit]
    aside = ", apart from these players' own choices" * any(row["verdict"] == "changes" for row in habits)
    if not unsettled or (aside and unsettled == habits):
        return f"{start} moves no figure by more than its margin{aside}."
    more = "games and learners" if "learning" in run else "games"
    return (
        f"{start} shows no clear change beyond a margin{aside}, but these {more} are too few to rule one out."
    )


def _findings(run: Run, name: str, rows: Sequence[Row]) -> list[str]:
    verdicts = Counter(row["verdict"] for row in rows)
    others = [in_words(each) for each in leading_changes(run, rows)[1:_MOST_TOLD]]
    tally = ", ".join(f"{verdicts[each]} {each}" for each in ("changes", "negligible", "undecided"))
    return [
        headline(run, name, rows),
        *([f"It also {joined(others)}."] if others else []),
        f"Verdicts on its {len(rows)} figures: {tally}.",
    ]


def seat_gap(run: Run, tables: Tables, name: str) -> list[str]:
    gaps = (
        row
        for row in tables.get("health_effects", ())
        if (row["variant"], row["metric"]) == (name, "seat_gap")
    )
    return [
        f"It {in_words(Reading(run, row))}, from {Reading(run, row).number(row['baseline'])}."
        for row in gaps
        if row["low"] > 0 or row["high"] < 0
    ]


def _grid(run: Run, title: str, rows: Sequence[Row]) -> Grid:
    def cells(row: Row) -> list[str]:
        reading = Reading(run, row)
        difference = reading.number(row["estimate"], "+") + ("" if reading.unit else " pp")
        return [label(row), reading.level(row["baseline"]), difference, reading.interval("+"), row["verdict"]]

    return Grid(
        title, ["figure", "baseline", "change", "interval", "verdict"], list(map(cells, rows)), [1, 2, 3]
    )
