"""Intervals for a ratio of totals, and for the paired difference of two.

The sample is the deal. Each deal gives a total `y` and a count `x`, and the figure is Σy / Σx. Its variance
is the delta method's, from the residuals `y - figure * x`; a mean over games is the case of a constant `x`.

The plain interval has no width when nothing varies, and too little when something is rare. So, as Agresti
and Coull do for a proportion, we add z²/2 imaginary deals at each of two extremes. Their pull fades as 1/n.

Deals that one learner played share its habits. They form a cluster, and the variance then comes from the residuals of
whole clusters, with one degree of freedom fewer than there are clusters. A few clusters may agree by chance, so the
interval is never narrower than the deals alone would make it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from scipy.special import ndtri, stdtr, stdtrit


@dataclass(frozen=True)
class Moments:
    """Exact sums over deals of the columns y₀, x₀, y₁, x₁, …, and of the product of each pair."""

    sums: Sequence[int]
    products: Sequence[Sequence[int]]
    scale: int = 1  # the number of units of y that make 1
    clusters: Sequence[Sequence[int]] = ()  # the sums over each cluster, if the deals are not independent

    @property
    def freedom(self) -> int | None:
        return len(self.clusters) - 1 if self.clusters else None


@dataclass(frozen=True)
class Estimate:
    estimate: float
    low: float
    high: float
    p_value: float = math.nan  # for a difference, the two-sided p-value against 0


@dataclass(frozen=True)
class _Ratio:
    value: Fraction
    deals: float  # the effective number, which is less than were played if their counts differ
    influence: dict[int, Fraction]  # what a unit of each column adds to the figure


def ratio(moments: Moments, variant: int, confidence: float, is_rate: bool) -> Estimate:
    """A rate's imaginary deals are at 0 and 1. For other figures, they are as far off as two deals typically differ."""
    bounds = (0.0, 1.0) if is_rate else (-math.inf, math.inf)
    figure = _ratio(moments, variant)
    if figure is None:
        return Estimate(math.nan, *bounds)
    value, variance = float(figure.value), _variance(moments, figure.influence)
    reach = max(1.0, math.sqrt(2 * variance * figure.deals))
    extremes = bounds if is_rate else (value - reach, value + reach)
    found = interval(value, variance, figure.deals, extremes, bounds, confidence, moments.freedom)
    if moments.clusters:
        found = wider(found, ratio(replace(moments, clusters=()), variant, confidence, is_rate))
    return Estimate(value, found.low, found.high)


def difference(moments: Moments, baseline: int, variant: int, confidence: float, is_rate: bool) -> Estimate:
    """Estimate the variant's figure minus the baseline's, on the same deals.

    Imaginary deals differ by ±1 for a rate, and otherwise by the typical gap between unrelated deals, or at least 1.
    """
    bounds = (-1.0, 1.0) if is_rate else (-math.inf, math.inf)
    before, after = _ratio(moments, baseline), _ratio(moments, variant)
    if before is None or after is None:
        return Estimate(math.nan, *bounds, p_value=1.0)
    deals = min(before.deals, after.deals)
    unpaired = _variance(moments, before.influence) + _variance(moments, after.influence)
    reach = 1.0 if is_rate else max(1.0, math.sqrt(unpaired * deals))
    influence = _influence_on_difference(before, after)
    value = float(after.value - before.value)
    found = interval(
        value, _variance(moments, influence), deals, (-reach, reach), bounds, confidence, moments.freedom
    )
    if moments.clusters:
        return wider(found, difference(replace(moments, clusters=()), baseline, variant, confidence, is_rate))
    return found


def wider(one: Estimate, other: Estimate) -> Estimate:
    """Return an interval that covers both of those for one figure."""
    low, high = min(one.low, other.low), max(one.high, other.high)
    return Estimate(one.estimate, low, high, max(one.p_value, other.p_value))


def pairing_gain(figures: Sequence[Moments], baseline: int, variant: int) -> float | None:
    """Return how many times more games the same accuracy would take on unrelated deals, or None if none differed."""
    paired = unpaired = 0.0
    for moments in figures:
        before, after = _ratio(moments, baseline), _ratio(moments, variant)
        if before and after:
            unpaired += _variance(moments, before.influence) + _variance(moments, after.influence)
            paired += _variance(moments, _influence_on_difference(before, after))
    return unpaired / paired if paired else None


def _influence_on_difference(before: _Ratio, after: _Ratio) -> dict[int, Fraction]:
    return after.influence | {column: -weight for column, weight in before.influence.items()}


def _ratio(moments: Moments, variant: int) -> _Ratio | None:
    y, x = 2 * variant, 2 * variant + 1
    count = moments.sums[x]
    if count == 0:
        return None
    value = Fraction(moments.sums[y], count * moments.scale)
    influence = {y: Fraction(1, count * moments.scale), x: -value / count}
    return _Ratio(value, count**2 / moments.products[x][x], influence)


def _variance(moments: Moments, influence: dict[int, Fraction]) -> float:
    """Sum the squared residuals, in exact arithmetic so that nothing is lost when terms cancel."""
    if clusters := moments.clusters:
        residuals = (sum(weight * sums[column] for column, weight in influence.items()) for sums in clusters)
        return float(sum(each**2 for each in residuals)) * len(clusters) / max(len(clusters) - 1, 1)
    return float(
        sum(a * b * moments.products[i][j] for i, a in influence.items() for j, b in influence.items())
    )


def interval(
    value: float,
    variance: float,
    deals: float,
    extremes: tuple[float, float],
    bounds: tuple[float, float],
    confidence: float,
    freedom: float | None = None,
) -> Estimate:
    """`freedom` gives the variance's degrees of freedom, if it comes from fewer samples than there are deals."""
    freedom = deals - 1 if freedom is None else min(freedom, deals - 1)
    if freedom < 1:
        return Estimate(value, *bounds, p_value=1.0)
    level = (1 + confidence) / 2
    imaginary = float(ndtri(level)) ** 2 / 2
    total = deals + 2 * imaginary
    centre = (deals * value + imaginary * sum(extremes)) / total
    squares = variance * deals**3 / (deals - 1) + deals * (value - centre) ** 2
    squares += imaginary * sum((extreme - centre) ** 2 for extreme in extremes)
    error = math.sqrt(squares) / total
    half_width = float(stdtrit(freedom, level)) * error
    return Estimate(
        value,
        low=max(bounds[0], min(value, centre - half_width)),
        high=min(bounds[1], max(value, centre + half_width)),
        p_value=2 * float(stdtr(freedom, -abs(centre) / error)),
    )
