from collections import Counter
from typing import Any

import numpy as np
import pytest
from scipy import stats

from citadels_sim.engine.rng import (
    Stream,
    branch,
    draw_below,
    draw_fraction,
    draw_member,
    fresh_key,
    restart,
    shuffle,
)
from citadels_sim.jit.kernels import entry

FOUR_STANDARD_ERRORS = 6.3e-5  # as a p-value
KEY, BELOW, FRACTION, MEMBER, BRANCH, ORDER = range(6)


@entry
def _fill(stream: Stream, kind: int, key: int, argument: int, out: Any) -> None:
    restart(stream, key)
    for place in range(out.shape[0]):
        if kind == KEY:
            out[place, 0] = fresh_key(stream)
        elif kind == BELOW:
            out[place, 0] = draw_below(stream, argument)
        elif kind == FRACTION:
            out[place, 0] = int(draw_fraction(stream) * 2.0**53)
        elif kind == MEMBER:
            out[place, 0] = draw_member(stream, argument)
        elif kind == BRANCH:
            out[place, 0] = branch(key, place)
        else:
            shuffle(stream, out[place], argument)


def drawn(kind, argument=0, key=1, draws=24_000):
    out = np.tile(np.arange(6), (draws, 1))
    _fill(Stream.new(), kind, key, argument, out)
    return out if kind == ORDER else out[:, 0]


def assert_is_even(values, outcomes):
    counts = Counter(values)
    assert len(counts) == outcomes
    assert stats.chisquare(list(counts.values())).pvalue > FOUR_STANDARD_ERRORS


def test_a_stream_is_splitmix64():
    expected = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]  # from the seed 0
    assert drawn(KEY, key=0, draws=3).astype(np.uint64).tolist() == expected


@pytest.mark.parametrize("limit", [2, 7, 66])
def test_integers_are_even_and_unrelated_to_the_last(limit):
    values = drawn(BELOW, limit)
    assert set(values) == set(range(limit))
    assert_is_even(values, limit)
    assert abs(np.corrcoef(values[1:], values[:-1])[0, 1]) < 4 / np.sqrt(len(values))


def test_a_large_limit_has_no_bias():
    """2**32 is 8/3 of this limit. With no draw rejected, the remainders by 3 would come 3 : 3 : 2."""
    assert_is_even(drawn(BELOW, 3 * 2**29) % 3, 3)


def test_there_is_one_integer_below_1():
    assert set(drawn(BELOW, 1)) == {0}


def test_fractions_are_uniform():
    fractions = drawn(FRACTION) / 2**53
    assert 0 <= fractions.min() < fractions.max() < 1
    assert stats.kstest(fractions, "uniform").pvalue > FOUR_STANDARD_ERRORS


def test_each_member_of_a_set_is_as_likely():
    members = drawn(MEMBER, 1 | 1 << 5 | 1 << 32 | 1 << 62)
    assert set(members) == {0, 5, 32, 62}
    assert_is_even(members, 4)


def test_a_shuffle_gives_each_order_as_often_and_leaves_the_rest_of_the_row():
    rows = drawn(ORDER, 4)
    assert (np.sort(rows[:, :4]) == [0, 1, 2, 3]).all()
    assert (rows[:, 4:] == [4, 5]).all()
    assert_is_even(map(tuple, rows.tolist()), 24)


def test_the_branches_of_neighbouring_keys_are_distinct_and_unrelated():
    first, second = drawn(BRANCH, key=1), drawn(BRANCH, key=2)
    assert len({*first, *second}) == 2 * len(first)
    assert_is_even(zip(first % 4, second % 4, strict=True), 16)
    assert_is_even(zip(first[::2] % 4, first[1::2] % 4, strict=True), 16)
