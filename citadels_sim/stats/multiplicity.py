"""Allowances for many figures: Holm's correction, verdicts, and intervals for a figure that was picked.

Picking biases it, so Bonferroni's correction over its close rivals widens its interval. With none, nothing changes.
"""

from collections.abc import Sequence

from scipy.special import stdtrit

from citadels_sim.stats.ratios import Estimate


def jointly(confidence: float, figures: int) -> float:
    """Return the confidence that each interval needs if `figures` of them are to hold at once."""
    return 1 - (1 - confidence) / figures


def widened(picked: Estimate, among: Sequence[Estimate], confidence: float, freedom: float) -> Estimate:
    """Widen the interval. `among` includes `picked`, and its rivals are those whose joint intervals overlap its own."""

    def stretched(each: Estimate, figures: int) -> Estimate:
        level, joint = (1 + confidence) / 2, (1 + jointly(confidence, figures)) / 2
        more = float(stdtrit(freedom, joint) / stdtrit(freedom, level)) - 1
        low, high = (
            each.low - more * (each.estimate - each.low),
            each.high + more * (each.high - each.estimate),
        )
        return Estimate(each.estimate, low, high) if figures > 1 else each

    own, *rivals = (stretched(each, len(among)) for each in (picked, *among))
    return stretched(picked, sum(each.low <= own.high and own.low <= each.high for each in rivals))


# Holm's correction, and the verdict on each of many differences.


def holm(p_values: Sequence[float]) -> list[float]:
    """Apply Holm's step-down adjustment, which bounds the chance of any false alarm however the tests are related."""
    adjusted, highest = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[index]))
        adjusted[index] = highest
    return adjusted


def verdict(effect: Estimate, p_adjusted: float, margin: float, confidence: float) -> str:
    """`negligible` needs an equivalence test to pass. Failing to find an effect is not enough."""
    if -margin <= effect.low and effect.high <= margin:
        return "negligible"
    return "changes" if p_adjusted < 1 - confidence else "undecided"
