"""What leads an answer: a designer's concerns in order, and wider intervals for a figure that was picked."""

import math
from collections.abc import Sequence
from enum import IntEnum

from citadels_sim.inputs.schemas import Row
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.subjects import Kind
from citadels_sim.reporting.wording import Reading, measured
from citadels_sim.stats.multiplicity import widened
from citadels_sim.stats.ratios import Estimate

UNBOUNDED, RATE, CHANGE_OF_RATE = (-math.inf, math.inf), (0.0, 1.0), (-1.0, 1.0)
WIDENED = "A figure that is picked as the highest, lowest or largest has a wider interval, if others come close to it."
FREEDOM = 63  # the degrees of freedom of a figure from blocks; a figure from single deals has more


class Concern(IntEnum):
    """What a designer cares about, in order. A short answer leads with the first that has something to say."""

    SUCCESS = 0
    WINNER = 1
    FAIRNESS = 2
    LENGTH = 3
    REST = 4


TOPICS = {
    Concern.SUCCESS: "how often the players win",
    Concern.WINNER: "which strategy wins",
    Concern.FAIRNESS: "the fairness between seats",
    Concern.LENGTH: "the game's length",
}


def concern_of(reading: Reading) -> Concern:
    metric = reading.row["metric"]
    if metric == "win_rate":
        return {Kind.TEAM: Concern.SUCCESS, Kind.SEAT: Concern.FAIRNESS}.get(
            reading.subject.kind, Concern.WINNER
        )
    if metric in ("seat_gap", "first_seat_advantage"):
        return Concern.FAIRNESS
    return Concern.LENGTH if reading.is_length else Concern.REST


def picked(
    run: Run, row: Row, among: Sequence[Row], bounds: tuple[float, float] = UNBOUNDED, freedom: int = FREEDOM
) -> Row:
    """Widen the row's interval to allow for its being picked from `among`, which includes it."""
    if not measured([row]):
        return row
    own, *rivals = (Estimate(each["estimate"], each["low"], each["high"]) for each in measured([row, *among]))
    if "learning" in run:
        freedom = max(run["learning"]["runs"] - 1, 1)
    found = widened(own, rivals, run["confidence"], freedom)
    return {**row, "low": max(found.low, bounds[0]), "high": min(found.high, bounds[1])}


def picked_change(run: Run, row: Row, among: Sequence[Row]) -> Row:
    """Widen the interval of a change that was picked for its size, whatever its sign. Sizes are counted in margins."""

    def size(each: Row) -> Row:
        unit = math.copysign(Reading(run, each).margin, each["estimate"])
        low, high = sorted([each["low"] / unit, each["high"] / unit])
        return {"estimate": each["estimate"] / unit, "low": low, "high": high}

    if not measured([row]) or len(among) < 2:
        return row
    found = picked(run, size(row), list(map(size, among)))
    unit = math.copysign(Reading(run, row).margin, row["estimate"])
    low, high = sorted([found["low"] * unit, found["high"] * unit])
    least, most = UNBOUNDED if Reading(run, row).unit else CHANGE_OF_RATE
    return {**row, "low": max(low, least), "high": min(high, most)}


def leading_change(run: Run, row: Row, rows: Sequence[Row]) -> Reading:
    """Read a change that leads an answer. It was picked from those of `rows` that have the same concern."""
    concern = concern_of(Reading(run, row))
    rivals = {
        (each.get("baseline"), each["estimate"]): each
        for each in rows
        if concern_of(Reading(run, each)) == concern
    }
    return Reading(run, picked_change(run, row, list(rivals.values())))


def matters(reading: Reading) -> bool:
    """Return whether a change is both clear and at least as large as its margin."""
    return bool(reading.row["verdict"] == "changes" and abs(reading.row["estimate"]) >= reading.margin)
