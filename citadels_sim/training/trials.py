"""What a learner's trial games show of whether a run should train on.

Each learner plays a few games against copies of itself, both before its last stage of training and after it. The run's
own deals have no part in these, so a run decides alike however many games it is asked for, and when it is replayed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from citadels_sim.runner.totals import Figure
from citadels_sim.stats.blocks import mean_of
from citadels_sim.stats.multiplicity import jointly

Trial = Mapping[str, Mapping[str, float]]  # each figure by its name, under "before" and "after"

_EARLY_SHARE = 0.2  # of the chance of a false alarm, which is spent on deciding that a run need not train on
_CONFIDENCE = 0.95  # that a figure has moved
_LEADING = 3  # changes, which an answer begins with
_DYING_AWAY = 0.125  # of a change. If the second half adds only so much of it, a third would add a fiftieth
_LEAP = 3  # margins. After a short stage that moves a figure so far, the rest of the way may matter too


class Outlook(StrEnum):
    SETTLED = "settled"
    MOVING = "moving"  # the learners need more training
    UNDECIDED = "undecided"  # more learners are needed


@dataclass(frozen=True)
class Trials:
    """Those of one variant's learners. The arrays have a row for each figure, and a column for each learner."""

    figures: Sequence[Figure]
    before: Any
    after: Any

    @classmethod
    def of(cls, figures: Sequence[Figure], trials: Sequence[Trial]) -> "Trials":
        """A figure that some learner has no value for is NaN, which shows nothing."""
        before, after = (
            np.array([[trial[stage].get(each.name, np.nan) for trial in trials] for each in figures])
            for stage in ("before", "after")
        )
        return cls(figures, before, after)

    def __sub__(self, other: "Trials") -> "Trials":
        return Trials(self.figures, self.before - other.before, self.after - other.after)

    def sizes(self, values: Any, among: Sequence[int], confidence: float) -> dict[int, float]:
        """Return the size in margins of each of some rows whose mean is clearly not zero, and is a margin or more."""
        means = {row: mean_of(values[row], jointly(confidence, len(among))) for row in among}
        return {
            row: abs(each.estimate) / margin
            for row, each in means.items()
            if abs(each.estimate) >= (margin := self.figures[row].metric.margin) and each.low * each.high > 0
        }

    @property
    def has_leapt(self) -> bool:
        moves = self.sizes(self.after - self.before, range(len(self.figures)), _CONFIDENCE)
        return max(moves.values(), default=0) > _LEAP


def final_confidence(confidence: float) -> float:
    """Return the level of the intervals of a run that may train on. They leave a share of the risk to `outlook_of`."""
    return 1 - (1 - _EARLY_SHARE) * (1 - confidence)


def outlook_of(changes: Sequence[Trials], confidence: float) -> Outlook:
    """Judge the headline figures, given each variant's trials less the baseline's."""
    early = jointly(1 - _EARLY_SHARE * (1 - confidence), len(changes))
    outlooks = {_outlook_of(each, early, jointly(_CONFIDENCE, len(changes))) for each in changes}
    return next(each for each in (Outlook.MOVING, Outlook.UNDECIDED, Outlook.SETTLED) if each in outlooks)


def _outlook_of(change: Trials, of_changes: float, of_moves: float) -> Outlook:
    rows = range(len(change.figures))
    sizes = change.sizes(change.after, rows, of_changes)
    leading = sorted(sizes, key=sizes.__getitem__)[-_LEADING:]
    main = [row for row in rows if _is_main(change.figures[row])]
    moves = change.sizes(change.after - change.before, sorted({*leading, *main}), of_moves)
    if any(move > _DYING_AWAY * sizes.get(row, 0) for row, move in moves.items()):
        return Outlook.MOVING
    return Outlook.SETTLED if leading or all(_is_small(change, row) for row in main) else Outlook.UNDECIDED


def _is_main(figure: Figure) -> bool:
    """Every answer says whether the win rates and the length change."""
    return figure.metric.name == "win_rate" or figure.metric.is_length


def _is_small(change: Trials, row: int) -> bool:
    mean = mean_of(change.after[row], _CONFIDENCE)
    return not max(-mean.low, mean.high) > change.figures[row].metric.margin
