"""Sums are exact, however large and in whatever batches."""

import threading
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

from citadels_sim.runner.batches import in_order, on_threads
from citadels_sim.runner.totals import Layout, Sums
from tests.support.replays import plan_of

DEALS = 8


@pytest.mark.parametrize("size", [100, 2**30 - 1, 2**30, 2**31, -(2**31), 2**62])
@pytest.mark.parametrize("batch", [1, DEALS])
def test_sums_of_products_are_exact_beyond_64_bits(size, batch):
    """Eight squares of 2**30 are the first to overflow."""
    layout = Layout(plan_of("citadels", "2xrandom"))
    sums, figure = Sums(layout, variants=2), layout.of_game[0]
    totals = np.ones((2 * layout.rows + 1, DEALS), np.int64)
    totals[:-1] = np.random.default_rng(1).integers(0, 50, totals[:-1].shape)
    totals[figure.total_row] = size
    merged = sum(sums.of_batch(totals[:, first : first + batch].copy()) for first in range(0, DEALS, batch))
    rows = [start + row for start in (0, layout.rows) for row in (figure.total_row, figure.count_row)]
    exact, moments = totals[rows].astype(object), sums.moments(merged, figure)
    assert moments.sums == exact.sum(axis=1).tolist()
    assert moments.products == (exact @ exact.T).tolist()
    assert moments.products[0][0] == DEALS * size**2


def work_of(play):
    plan = SimpleNamespace(seats=2, least_batch=1)
    return SimpleNamespace(new_worker=lambda: play, plan=plan, games_a_unit=1, with_records=False)


@pytest.mark.parametrize(("deals", "workers"), [(1, 5), (10_001, 1), (10_001, 5)])
def test_threads_play_each_deal_once_and_hand_them_back_in_order(deals, workers):
    batches = filter(None, on_threads(work_of(list), range(deals), workers))
    assert [deal for _, played in batches for deal in played] == list(range(deals))


def test_batches_soon_reach_their_length_and_end_in_few_small_ones():
    def collect(batch):
        return {}, len(batch) / 10_000

    done = in_order(work_of(list), range(50_000), 0.1, lambda: 2, lambda batch: batch, collect)
    sizes = [len(batch) for batch, _ in done]
    assert sum(sizes) == 50_000
    assert max(sizes) == pytest.approx(1000, abs=1)
    assert sum(size < 30 for size in sizes) <= 10
    assert sizes[-1] < 100  # so that the threads end together


def test_a_failure_on_one_thread_stops_them_all():
    with pytest.raises(ZeroDivisionError):
        list(on_threads(work_of(lambda deals: 1 / deals.start), range(10**15), 2))


def test_while_one_thread_is_stuck_the_others_pile_up_no_results():
    freed, played = threading.Event(), []
    work = work_of(lambda deals: played.extend(deals) if deals.start else freed.wait())
    with closing(on_threads(work, range(10**15), 2)) as batches:
        while len(played) < 7:
            assert next(batches) is None
        assert next(batches) is None
        freed.set()
    assert played == [1, 2, 3, 4, 5, 6, 7]
