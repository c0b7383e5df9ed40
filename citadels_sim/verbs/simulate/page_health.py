"""The sentences about a game's health on the page of `simulate`."""

from collections.abc import Sequence
from itertools import accumulate

from citadels_sim.reporting.pages import Row, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import as_rate, counted

_FEWEST_GAMES = 100  # a round is reported only if this many games had a sole leader after it


def spread_of(tables: Tables, metric: str) -> list[Row]:
    return [row for row in tables["spread"] if row["metric"] == metric]


def well_seen_leaders(tables: Tables) -> list[Row]:
    rows = tables.get("leaders", [])
    return [
        row for row in rows if row["games"] >= max(_FEWEST_GAMES, max(each["games"] for each in rows) / 10)
    ]


def sentences(run: Run, tables: Tables) -> list[str]:
    found = []
    if "health" in tables and run.get("teams") != 1:
        first, gap = (as_rate(run, row) for row in tables["health"])
        found.append(
            f"The first player's win rate, less a fair share, is {first.change}; "
            f"the best and the worst seat are {gap.number(gap.row['estimate'])} pp apart ({gap.interval()})."
        )
    if "spread" in tables:
        lengths, scores = (middle(spread_of(tables, each)) for each in ("length", "score"))
        found.append(
            f"Of the first {counted(run['watched']['games'], 'game')}, at least four in five last {lengths} "
            f"{run['watched']['length_unit']}, and as many scores are {scores} {run['metrics']['score']['unit']}."
        )
    if leaders := well_seen_leaders(tables):
        early, late = leaders[(len(leaders) - 1) // 3], leaders[2 * (len(leaders) - 1) // 3]
        later = "" if late is early else f", and after round {late['round']}, {as_rate(run, late)}"
        found.append(
            f"The sole leader after round {early['round']} goes on to win {as_rate(run, early)}{later}."
        )
    return found


def middle(rows: Sequence[Row]) -> str:
    shares = list(accumulate(row["estimate"] for row in rows))
    low, high = (
        next(row["value"] for row, share in zip(rows, shares, strict=True) if share >= edge)
        for edge in (0.1, 0.9)
    )
    return f"{low} to {high}"
