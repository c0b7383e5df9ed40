"""Shapley values and pairwise interactions (Grabisch and Roubens, 1999), as weights on sets of factors.

A set of factors is a mask. A contrast gives a weight to the figure under each set.
"""

from collections import defaultdict
from itertools import accumulate, combinations
from math import factorial

import numpy as np

Contrast = dict[int, float]
Design = dict[tuple[int, ...], Contrast]  # has a contrast for each factor and each pair


def full_design(factors: int) -> Design:
    design: Design = {}
    for size in (1, 2):
        for members in combinations(range(factors), size):
            contrast, others = defaultdict[int, float](float), factors - size
            for context in range(1 << factors):
                if not any(context >> each & 1 for each in members):
                    present = context.bit_count()
                    weight = factorial(present) * factorial(others - present) / factorial(others + 1)
                    _add_difference(contrast, context, members, weight)
            design[members] = dict(contrast)
    return design


def sampled_design(factors: int, generator: np.random.Generator) -> Design:
    """Sample an order, its reverse, and one context for the pairs. On average, this gives the full design."""
    contrasts: dict[tuple[int, ...], Contrast] = defaultdict(lambda: defaultdict(float))
    order = [int(each) for each in generator.permutation(factors)]
    for way in (order, order[::-1]):
        for factor, before in zip(way, accumulate((1 << each for each in way), initial=0), strict=False):
            _add_difference(contrasts[factor,], before, (factor,), 0.5)
    is_present = generator.random(factors) < generator.random()
    context = sum(1 << int(each) for each in np.flatnonzero(is_present))
    for first, second in combinations(range(factors), 2):
        _add_difference(contrasts[first, second], context & ~(1 << first | 1 << second), (first, second), 1)
    singles_first = sorted(contrasts, key=lambda members: (len(members), members))
    return {members: dict(contrasts[members]) for members in singles_first}


def _add_difference(contrast: Contrast, context: int, members: tuple[int, ...], weight: float) -> None:
    """Add the effect of one factor in a context or, for a pair, the extra effect of one when the other is there."""
    if not members:
        contrast[context] += weight
        return
    _add_difference(contrast, context | 1 << members[0], members[1:], weight)
    _add_difference(contrast, context, members[1:], -weight)
