"""The sums that a run keeps: the totals over all deals, and the products that variances need.

They are exact integers, so the order in which batches are added cannot change a result.
"""

from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from numpy.typing import NDArray

from citadels_sim.jit.kernels import entry
from citadels_sim.runner.work.layout import Figure, Layout, Totals
from citadels_sim.stats.ratios import Moments


@entry
def _sum_products(totals: Any, deals: int, pairs: Any, sums: Any) -> int:
    """Fill `sums`, and return the largest total so that the caller can tell whether a sum may have overflowed."""
    largest = 0
    for row in range(totals.shape[0]):
        for deal in range(deals):
            largest = max(largest, abs(totals[row, deal]))
    for pair in range(pairs.shape[0]):
        first, second, product = pairs[pair, 0], pairs[pair, 1], 0
        for deal in range(deals):
            product += totals[first, deal] * totals[second, deal]
        sums[pair] = product
    return largest


class Sums:
    """The input has a column for each deal. It has each variant's rows in turn, and then one row of ones."""

    def __init__(self, layout: Layout, variants: int) -> None:
        self._rows, self._variants = layout.rows, variants
        self._ones = layout.rows * variants
        pairs = {
            pair
            for figure in layout.figures
            for pair in combinations_with_replacement(sorted([*self._rows_of(figure), self._ones]), 2)
        }
        self._places = {pair: place for place, pair in enumerate(sorted(pairs))}
        self._pairs = np.array(list(self._places), np.int64)

    def of_batch(self, totals: Totals) -> NDArray[Any]:
        sums, deals = np.empty(len(self._pairs), np.int64), totals.shape[1]
        if _sum_products(totals, deals, self._pairs, sums) ** 2 * deals < 2**63:
            return sums.astype(object)
        exact = totals.astype(object)
        return np.array([exact[first] @ exact[second] for first, second in self._pairs], object)

    def moments(self, sums: NDArray[Any], figure: Figure, by_learner: Totals | None = None) -> Moments:
        """`by_learner` has each learner's totals, if there are learners."""

        def product(first: int, second: int) -> int:
            return int(sums[self._places[min(first, second), max(first, second)]])

        rows = self._rows_of(figure)
        return Moments(
            sums=[product(row, self._ones) for row in rows],
            products=[[product(first, second) for second in rows] for first in rows],
            scale=figure.scale,
            clusters=()
            if by_learner is None
            else by_learner[by_learner[:, self._ones] > 0][:, rows].tolist(),
        )

    def _rows_of(self, figure: Figure) -> list[int]:
        starts = range(0, self._ones, self._rows)
        return [start + row for start in starts for row in (figure.total_row, figure.count_row)]
