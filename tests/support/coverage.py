"""How often intervals hold the truth, judged by the binomial error alone."""

import math

import numpy as np


def tolerance(trials: int, errors: float = 3) -> float:
    """So many standard errors of a share of 95%, over independent trials."""
    return errors * math.sqrt(0.95 * 0.05 / trials)


def assert_covers(intervals, truths) -> None:
    """Each estimate is from a trial of its own, and at least 95% of them must hold their truth."""
    low, high = np.array([(each.low, each.high) for each in intervals]).T
    assert np.mean((low <= truths) & (truths <= high)) >= 0.95 - tolerance(len(low))
