"""Sums are exact, however large and in whatever batches."""

import numpy as np
import pytest

from citadels_sim.runner.layout import Layout
from citadels_sim.runner.sums import Sums
from citadels_sim.runner.threads import share_out
from tests.support.replays import plan_of

DEALS = 8


@pytest.mark.parametrize("size", [100, 2**30 - 1, 2**30, 2**31, -(2**31), 2**62])
@pytest.mark.parametrize("batch", [1, DEALS])
def test_sums_of_products_are_exact_beyond_64_bits(size, batch):
    """Eight squares of 2**30 are the first to overflow."""
    layout = Layout(plan_of("citadels", "2xrandom"))
    sums, figure = Sums(layout, variants=2), layout.of_game[0]
    totals = sums.new_totals(DEALS)
    totals[:-1] = np.random.default_rng(1).integers(0, 50, totals[:-1].shape)
    totals[figure.total_row] = size
    for first in range(0, DEALS, batch):
        sums.add(sums.of_batch(totals[:, first:].copy(), batch))
    rows = [start + row for start in (0, layout.rows) for row in (figure.total_row, figure.count_row)]
    exact, moments = totals[rows].astype(object), sums.moments(figure)
    assert moments.sums == exact.sum(axis=1).tolist()
    assert moments.products == (exact @ exact.T).tolist()
    assert moments.products[0][0] == DEALS * size**2


@pytest.mark.parametrize(("deals", "workers"), [(1, 5), (10_001, 1), (10_001, 5)])
def test_threads_play_each_deal_once(deals, workers):
    played, reports = [], []
    share_out(
        deals, workers, lambda: lambda first, size: played.extend(range(first, first + size)), reports.append
    )
    assert sorted(played) == list(range(deals))
    assert reports[-1] == deals


def test_a_failure_on_one_thread_stops_them_all():
    def play(first, size):
        if first == 0:
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        share_out(10**15, 2, lambda: play, lambda done: None)
