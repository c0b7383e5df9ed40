"""What a card is worth, and what its cost predicts."""

from collections.abc import Sequence
from functools import reduce
from operator import add
from typing import Any

import numpy as np

from citadels_sim.engine.optional.observers import Intervention
from citadels_sim.engine.rulesets import Ruleset
from citadels_sim.engine.settings.cards import Card
from citadels_sim.jit.bits import lowest
from citadels_sim.runner.work.deals import Blocking
from citadels_sim.runner.work.protocol import Part
from citadels_sim.stats.blocks import Measured
from citadels_sim.stats.ratios import Estimate
from citadels_sim.stats.verdicts import holm


def number_of(ruleset: Ruleset, intervention: Intervention, card: Card) -> int:
    return lowest(ruleset.vocabularies[intervention.kind].words[card["name"]])


def results(work: Blocking, part: Part, deals: int) -> list[Measured]:
    """Return what the first player gets under each variant."""
    return [work.measured(part, number, deals) for number in range(len(work.plan.variants))]


class Line:
    """A linear fit of worth on cost. It leaves out outliers, which would distort it."""

    def __init__(self, worths: Sequence[Measured], costs: Sequence[float]) -> None:
        self._worths, self._centre, self._fitted = worths, np.mean(costs), list(range(len(costs)))
        design = np.column_stack([np.ones(len(costs)), np.subtract(costs, self._centre)])
        values = np.array([each.value for each in worths])
        while True:
            self._inverse = np.linalg.pinv(design[self._fitted])
            misses = np.abs(values - design @ self._inverse @ values[self._fitted])
            self.usual_miss = _usual_miss(misses)
            if (
                misses[self._fitted].max() <= 3 * self.usual_miss
                or len(self._fitted) <= 0.75 * len(costs) + 1
            ):
                break
            self._fitted.pop(int(misses[self._fitted].argmax()))

    def at(self, cost: float) -> Measured:
        weights = np.array([1, cost - self._centre]) @ self._inverse
        return reduce(
            add,
            (self._worths[each] * float(weight) for each, weight in zip(self._fitted, weights, strict=True)),
        )


def _usual_miss(misses: Any) -> float:
    """Estimate the residuals' standard deviation from their median size, so that a few outliers do not count."""
    return 1.48 * float(np.median(np.abs(misses)))


def flags(surpluses: list[Estimate], is_used: list[bool], far: float, confidence: float) -> list[str]:
    """Flag each card whose residual is significant, and larger than `far`.

    An unused card says more about the players than about the card, so it is never called weak.
    """

    def flag(surplus: Estimate, p_adjusted: float, used: bool) -> str:
        is_far = p_adjusted < 1 - confidence and abs(surplus.estimate) > far
        if is_far and surplus.estimate > 0:
            return "strong"
        return "unused" if not used else "weak" if is_far else ""

    return list(map(flag, surpluses, holm([each.p_value for each in surpluses]), is_used))
