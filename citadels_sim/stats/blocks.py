"""Intervals from blocks of deals, for figures that combine too many totals to keep every product of them.

The blocks are independent, so the spread of their errors gives a variance (the method of batch means).
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import stdtrit

from citadels_sim.stats.ratios import Estimate, interval


@dataclass(frozen=True)
class Measured:
    """A figure, and what each block adds to its error. Sums and multiples of such figures keep their pairing."""

    value: float
    errors: Any
    deals: float

    @classmethod
    def ratio(cls, totals: Any, counts: Any, deals: float) -> "Measured":
        """A rare figure rests on fewer deals: as many as it would take to fall in the blocks that have any."""
        count = float(counts.sum())
        if count == 0:
            return cls(math.nan, np.zeros(len(counts)), 0)
        value = float(totals.sum()) / count
        if empty := int((counts == 0).sum()):
            deals = min(deals, len(counts) * math.log(len(counts) / empty))
        return cls(value, (totals - value * counts) / count, min(deals, count))

    def __add__(self, other: "Measured") -> "Measured":
        return Measured(self.value + other.value, self.errors + other.errors, min(self.deals, other.deals))

    def __mul__(self, factor: float) -> "Measured":
        return Measured(self.value * factor, self.errors * factor, self.deals)

    def __sub__(self, other: "Measured") -> "Measured":
        return self + other * -1

    @property
    def variance(self) -> float:
        blocks = len(self.errors)
        return float(self.errors @ self.errors) * blocks / max(blocks - 1, 1)

    def rate(self, confidence: float) -> Estimate:
        return self._estimate((0, 1), (0, 1), confidence)

    def mean(self, confidence: float) -> Estimate:
        return self._estimate((self.value - 1, self.value + 1), (-math.inf, math.inf), confidence)

    def difference(self, confidence: float, is_rate: bool = True) -> Estimate:
        return self._estimate((-1, 1), (-1, 1) if is_rate else (-math.inf, math.inf), confidence)

    def _estimate(
        self, extremes: tuple[float, float], bounds: tuple[float, float], confidence: float
    ) -> Estimate:
        if math.isnan(self.value):
            return Estimate(math.nan, *bounds, p_value=1.0)
        variance = self.variance * (1 - 1 / max(self.deals, 1))  # `interval` makes that correction itself
        widened = min(bounds[0], self.value), max(bounds[1], self.value)
        return interval(self.value, variance, self.deals, extremes, widened, confidence, len(self.errors) - 1)


def of_replicates(values: Any, weights: Any, deals: float) -> Measured:
    """The weighted mean of figures that were each measured apart."""
    return Measured.ratio(np.asarray(values) * weights, np.asarray(weights, float), deals)


def jackknife_interval(value: float, without_each: Any, confidence: float) -> tuple[float, float]:
    """Student's interval for a figure, from what it would be with each block left out."""
    freedom = len(without_each) - 1
    if freedom < 1:
        return -math.inf, math.inf
    reach = stdtrit(freedom, (1 + confidence) / 2) * math.sqrt(freedom * without_each.var())
    return float(value - reach), float(value + reach)
