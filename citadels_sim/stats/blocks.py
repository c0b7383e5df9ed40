"""Intervals from blocks of deals, for figures that combine too many totals to keep every product of them.

The blocks are independent, so the spread of their errors gives a variance (the method of batch means). If learners
take the blocks in turn, each one's blocks are also taken together, and the wider of the two intervals holds.
"""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import stdtrit

from citadels_sim.stats.ratios import Estimate, interval, wider


@dataclass(frozen=True)
class Measured:
    """A figure, with each block's contribution to its error. Sums and multiples of such figures keep their pairing."""

    value: float
    errors: Any
    deals: float
    # This is the metric's standard deviation from deal to deal. A combined figure takes the largest.
    spread: float = 0.0
    learners: int = 0

    @classmethod
    def ratio(cls, totals: Any, counts: Any, deals: float, learners: int = 0) -> "Measured":
        count = float(counts.sum())
        if count == 0:
            return cls(math.nan, np.zeros(len(counts)), 0)
        value, deals = float(totals.sum()) / count, _effective_deals(counts, deals)
        errors = (totals - value * counts) / count
        return cls(value, errors, deals, math.sqrt(deals * float(errors @ errors)), learners)

    def __add__(self, other: "Measured") -> "Measured":
        deals, spread = min(self.deals, other.deals), max(self.spread, other.spread)
        return Measured(self.value + other.value, self.errors + other.errors, deals, spread, self.learners)

    def __mul__(self, factor: float) -> "Measured":
        return replace(self, value=self.value * factor, errors=self.errors * factor)

    def __sub__(self, other: "Measured") -> "Measured":
        return self + other * -1

    @property
    def variance(self) -> float:
        blocks = min(len(self.errors), self.deals)  # any further blocks are empty
        return float(self.errors @ self.errors) * blocks / max(blocks - 1, 1)

    def rate(self, confidence: float) -> Estimate:
        return self._estimate((0, 1), (0, 1), confidence)

    def mean(self, confidence: float) -> Estimate:
        reach = max(1.0, math.sqrt(2) * self.spread)
        return self._estimate((self.value - reach, self.value + reach), (-math.inf, math.inf), confidence)

    def difference(self, confidence: float, is_rate: bool = True) -> Estimate:
        """The imaginary deals (see `ratios`) differ by ±1 for a rate, and otherwise as two unrelated deals do."""
        if is_rate:
            return self._estimate((-1, 1), (-1, 1), confidence)
        reach = max(1.0, math.sqrt(2) * self.spread)
        return self._estimate((-reach, reach), (-math.inf, math.inf), confidence)

    def _estimate(
        self, extremes: tuple[float, float], bounds: tuple[float, float], confidence: float
    ) -> Estimate:
        if math.isnan(self.value):
            return Estimate(math.nan, *bounds, p_value=1.0)
        if self.learners:
            by_learner = np.bincount(np.arange(len(self.errors)) % self.learners, self.errors)
            both = (replace(self, errors=each, learners=0) for each in (self.errors, by_learner))
            return wider(*(each._estimate(extremes, bounds, confidence) for each in both))
        variance = self.variance * (1 - 1 / max(self.deals, 1))  # `interval` makes that correction itself
        widened = min(bounds[0], self.value), max(bounds[1], self.value)
        return interval(self.value, variance, self.deals, extremes, widened, confidence, len(self.errors) - 1)


def _effective_deals(counts: Any, deals: float) -> float:
    """Estimate how many deals a figure rests on, since only some of those played may count towards it.

    Empty blocks show how many deals fell in the others. Uneven counts give (Σx)² / Σx², where x is a deal's count.
    """
    blocks, count = len(counts), float(counts.sum())
    limits = [deals, count]
    if empty := int((counts == 0).sum()):
        limits.append(blocks * math.log(blocks / empty))
    if len(np.unique(counts)) > 2:  # if all deals count alike, blocks have at most two sizes
        limits.append(1 / (1 / deals + blocks * float(counts.var(ddof=1)) / count**2))
    return min(limits)


def of_replicates(values: Any, weights: Any, deals: float, levels: Any = None) -> Measured:
    """Return the weighted mean of figures that were measured independently.

    If they are differences, `levels` has each replicate's baseline, which shows how much the metric varies.
    """
    found = Measured.ratio(np.asarray(values) * weights, np.asarray(weights, float), deals)
    if levels is None:
        return found
    return replace(found, spread=max(found.spread, of_replicates(levels, weights, deals).spread))


def jackknife_interval(value: float, without_each: Any, confidence: float) -> tuple[float, float]:
    """Return Student's interval for a figure, from its values with each block left out in turn."""
    freedom = len(without_each) - 1
    if freedom < 1:
        return -math.inf, math.inf
    reach = stdtrit(freedom, (1 + confidence) / 2) * math.sqrt(freedom * without_each.var())
    return float(value - reach), float(value + reach)


def mean_of(values: Any, confidence: float) -> Estimate:
    """Return the mean of a few independent figures, with Student's interval."""
    mean = float(values.mean())
    without_each = (values.sum() - values) / max(len(values) - 1, 1)
    return Estimate(mean, *jackknife_interval(mean, without_each, confidence))
