"""Intervals from synthetic blocks of deals, where little has been seen."""

import numpy as np
import pytest

from citadels_sim.stats.blocks import Measured, of_replicates
from citadels_sim.stats.ratios import difference, ratio
from tests.stats.test_stats import moments
from tests.support.coverage import assert_covers

RUNS, DEALS = 1000, 2048


def measured(totals, counts=1):
    """From each deal's total and count."""
    totals, counts = np.broadcast_arrays(totals, counts)
    blocks = np.arange(len(totals)) % 64
    return Measured.ratio(np.bincount(blocks, totals, 64), np.bincount(blocks, counts, 64), len(totals))


def scores(luck, changed):
    """Scores vary by 10 points, and a variant adds 15 in about so many deals."""
    before = luck.normal(30, 10, DEALS).round()
    return before, before + 15 * (luck.random(DEALS) < changed / DEALS)


@pytest.mark.parametrize("changed", [0.5, 2, 5, 30])
def test_a_rare_effect_on_a_score_is_covered(changed):
    luck = np.random.default_rng(1)
    pairs = (scores(luck, changed) for _ in range(RUNS))
    found = [(measured(after) - measured(before)).difference(0.95, False) for before, after in pairs]
    assert_covers(found, 15 * changed / DEALS)


def test_a_rare_effect_is_covered_by_replicates():
    luck = np.random.default_rng(2)
    pairs = (np.reshape(scores(luck, 2), (2, 32, -1)).mean(-1) for _ in range(RUNS))
    found = [of_replicates(after - before, np.full(32, 64), DEALS, before) for before, after in pairs]
    assert_covers([each.difference(0.95, False) for each in found], 15 * 2 / DEALS)


def test_an_effect_that_was_never_seen_has_the_interval_that_compare_gives_it():
    same = scores(np.random.default_rng(3), 0)[0].astype(int)
    wanted = difference(moments(same, 1, same, 1), 0, 1, 0.95, is_rate=False)
    found = (measured(same) - measured(same)).difference(0.95, is_rate=False)
    assert found.high == pytest.approx(wanted.high, rel=3 / np.sqrt(2 * 63))


@pytest.mark.parametrize("counted", [20, 300])
def test_a_rare_win_is_covered_where_a_few_deals_count_many_times(counted):
    luck, truth = np.random.default_rng(4), 1 / counted
    counts = (8 * (luck.random(DEALS) < counted / DEALS) for _ in range(RUNS))
    assert_covers([measured(each * (luck.random(DEALS) < truth), each).rate(0.95) for each in counts], truth)


def test_fewer_deals_than_blocks_have_the_interval_that_simulate_gives_them():
    few = np.random.default_rng(5).integers(0, 40, 10)
    wanted, found = ratio(moments(few, 1), 0, 0.95, is_rate=False), measured(few).mean(0.95)
    assert (found.low, found.high) == pytest.approx((wanted.low, wanted.high))


@pytest.mark.parametrize("deals", [10, 100, 500])
def test_deals_that_all_count_alike_are_all_effective(deals):
    assert measured(np.zeros(deals), 4).deals == deals
