"""What a designer cares about, in order. A short answer leads with the first of these that has something to say."""

from enum import IntEnum

from citadels_sim.reporting.wording import Reading


class Concern(IntEnum):
    WINNER = 0
    FAIRNESS = 1
    LENGTH = 2
    REST = 3


TOPICS = {
    Concern.WINNER: "which strategy wins",
    Concern.FAIRNESS: "the fairness between seats",
    Concern.LENGTH: "the game's length",
}


def concern_of(reading: Reading) -> Concern:
    metric, subject = reading.row["metric"], reading.row.get("subject", "")
    if metric == "win_rate":
        return Concern.FAIRNESS if subject.startswith("seat ") else Concern.WINNER
    if metric in ("seat_gap", "first_seat_advantage"):
        return Concern.FAIRNESS
    return Concern.LENGTH if reading.is_length else Concern.REST
