"""Holm's correction, and the verdict on each of many differences."""

from collections.abc import Sequence

from citadels_sim.stats.ratios import Estimate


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
