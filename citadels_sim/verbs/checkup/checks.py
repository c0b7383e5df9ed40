"""`Check`, which is one row of a checkup, and the rule by which each gets its verdict."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from citadels_sim.reporting.document import Hint
from citadels_sim.runner.estimates import columns
from citadels_sim.stats.multiplicity import jointly
from citadels_sim.stats.ratios import Estimate

PROBLEM, WATCH, UNDECIDED, FINE = VERDICTS = "problem", "watch", "undecided", "fine"
TOPICS = {  # each with its kinds of check
    "Fairness": ("seats", "team", "role", "difficulty"),
    "Length": ("length",),
    "Luck against skill": ("skill",),
    "Tension": ("comeback", "lead", "ties"),
    "Cards": ("card",),
    "Choices": ("action", "decision"),
    "Exploits": ("exploit",),
    "Rules": ("unfinished", "option", "effect", "unused", "ending"),
}
# The share of each level's choices that are made at random. The others are those of the strong player.
RANDOM, BEGINNER, STRONG = "random", "beginner", "strong"
LEVELS = {RANDOM: 1.0, BEGINNER: 0.5, "practised": 0.2, STRONG: 0.0}
# Real games are set beside the levels between those too.
SHADES = dict(
    sorted(
        [
            *LEVELS.items(),
            *((f"{low}-to-{high}", (LEVELS[low] + LEVELS[high]) / 2) for low, high in pairwise(LEVELS)),
        ],
        key=lambda pair: -pair[1],
    )
)

_SHARES = (
    12  # of the chance of a false alarm: one for each kind of check that sampling could turn into a problem
)

Figure = Callable[[float], Estimate]  # gives its interval at any confidence


class Limits(NamedTuple):
    """A figure is of no concern up to `slight`, and needs mending from `serious`, which may lie on either side."""

    slight: float
    serious: float

    def times(self, factor: float) -> "Limits":
        return Limits(self.slight * factor, self.serious * factor)


class Judgement(NamedTuple):
    verdict: str
    severity: float = 0.0  # 0 at the slight limit, and 1 at the serious one

    def at_most(self, verdict: str) -> "Judgement":
        return self._replace(verdict=max(self.verdict, verdict, key=VERDICTS.index))

    @property
    def is_flagged(self) -> bool:
        return self.verdict in (PROBLEM, WATCH)


def judged(figure: Figure, limits: Limits, confidence: float, among: int = 1) -> Judgement:
    """A problem must be serious, and more than slight even after allowing for all the checks.

    `among` is the number of checks of this kind.
    """

    def scaled(level: float) -> list[float]:
        found = figure(level)
        ends = (found.low, found.estimate, found.high)
        return sorted((each - limits.slight) / (limits.serious - limits.slight) for each in ends)

    low, severity, high = scaled(confidence)
    if severity >= 1 and scaled(jointly(confidence, _SHARES * among))[0] > 0:
        return Judgement(PROBLEM, severity)
    return Judgement(WATCH if low > 0 else FINE if high < 1 else UNDECIDED, severity)


@dataclass(frozen=True)
class Check:
    name: str
    subject: str
    seats: int
    metric: str
    figure: Estimate
    judgement: Judgement
    finding: str
    hint: Hint
    beginners: str = ""  # the verdict at a table of beginners, if it was asked there too

    def row(self) -> dict[str, Any]:
        return {
            "check": self.name,
            "subject": self.subject,
            "seats": self.seats,
            "verdict": self.judgement.verdict,
            "metric": self.metric,
            **columns(self.figure),
            "severity": self.judgement.severity,
            "beginners": self.beginners,
            "finding": self.finding,
            "purpose": self.hint.purpose,
            "command": self.hint.command,
        }
