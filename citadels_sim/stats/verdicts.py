"""From many differences to what may be claimed about each."""

from collections.abc import Sequence

from citadels_sim.stats.ratios import Estimate


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment: it bounds the chance of any false alarm, however the tests are related."""
    adjusted, highest = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[index]))
        adjusted[index] = highest
    return adjusted


def verdict(effect: Estimate, p_adjusted: float, margin: float, confidence: float) -> str:
    """`negligible` is an equivalence test: failing to find an effect does not earn it."""
    if -margin <= effect.low and effect.high <= margin:
        return "negligible"
    return "changes" if p_adjusted < 1 - confidence else "undecided"
