import math

import numpy as np
import pytest
from scipy import stats

from citadels_sim.stats.multiplicity import holm, verdict
from citadels_sim.stats.ratios import Estimate, Moments, difference, ratio
from tests.support.coverage import assert_covers


def moments(*columns, scale=1):
    """Of the totals and counts of each deal: y₀, x₀, y₁, x₁."""
    table = np.array(np.broadcast_arrays(*columns)).astype(object)
    return Moments(table.sum(axis=1).tolist(), (table @ table.T).tolist(), scale)


def rate(wins, games, confidence=0.95):
    return ratio(moments([1] * wins + [0] * (games - wins), 1), 0, confidence, is_rate=True)


@pytest.mark.parametrize("confidence", [0.5, 0.95, 0.999])
def test_a_mean_of_many_deals_has_students_interval(confidence):
    scores = np.random.default_rng(1).integers(0, 40, 5000)
    expected = stats.ttest_1samp(scores, 0).confidence_interval(confidence)
    found = ratio(moments(scores, 1), 0, confidence, is_rate=False)
    assert found.estimate == pytest.approx(scores.mean())
    assert (found.low, found.high) == pytest.approx(expected, abs=0.002)


@pytest.mark.parametrize("deals", [10, 30])
def test_a_mean_of_a_few_widely_spread_deals_is_covered(deals):
    samples = np.random.default_rng(1).normal(20, 10, (1000, deals)).round().astype(int)
    assert_covers([ratio(moments(each, 1), 0, 0.95, is_rate=False) for each in samples], 20)


def test_a_difference_of_many_deals_is_the_paired_t_test():
    luck = np.random.default_rng(2)
    before = luck.integers(0, 40, 5000)
    after = before + luck.integers(-10, 11, 5000)
    expected = stats.ttest_rel(after, before)
    found = difference(moments(before, 1, after, 1), 0, 1, 0.95, is_rate=False)
    assert (found.low, found.high) == pytest.approx(expected.confidence_interval(), abs=0.001)
    assert found.p_value == pytest.approx(expected.pvalue, rel=0.02)


def test_a_ratio_is_of_totals_and_has_the_bootstraps_interval():
    luck = np.random.default_rng(3)
    rounds = luck.integers(1, 20, 1000)
    hits = luck.binomial(rounds, 2 / (rounds + 2))
    draws = luck.integers(0, 1000, (2000, 1000))
    error = (hits[draws].sum(axis=1) / rounds[draws].sum(axis=1)).std()
    found = ratio(moments(hits, rounds), 0, 0.95, is_rate=False)
    assert found.estimate == pytest.approx(hits.sum() / rounds.sum())
    assert found.estimate < (hits / rounds).mean() - 0.03
    widened = math.hypot(error, 1.96 * rounds.dot(rounds) / rounds.sum() ** 2)  # by the imaginary deals
    assert (found.high - found.low) / 2 == pytest.approx(1.96 * widened, rel=4 / math.sqrt(2 * 2000))


@pytest.mark.parametrize("wins", [0, 3, 250, 1000])
def test_a_rate_has_agresti_and_coulls_interval(wins):
    z = stats.norm.ppf(0.975)
    centre = (wins + z**2 / 2) / (1000 + z**2)
    reach = z * math.sqrt(centre * (1 - centre) / (1000 + z**2))
    found = rate(wins, 1000)
    assert (found.low, found.high) == pytest.approx(
        (max(centre - reach, 0), min(centre + reach, 1)), abs=1e-4
    )


def test_no_win_in_ten_games_worked_by_hand():
    """The centre is 1.921 / 13.84 = 0.1388, its error √(0.1388 × 0.8612 / 13.84) = 0.0929, and t is 2.262."""
    assert rate(0, 10) == Estimate(0, 0, pytest.approx(0.3490, abs=1e-4))
    assert rate(10, 10) == Estimate(1, pytest.approx(0.6510, abs=1e-4), 1)


@pytest.mark.parametrize("games", [10, 30, 300])
def test_a_rates_exact_coverage_is_near_95_percent_whatever_the_truth(games):
    found = [rate(wins, games) for wins in range(games + 1)]
    low, high = np.array([(each.low, each.high) for each in found]).T
    truths = np.linspace(0.001, 0.999, 500)[:, None]
    coverage = (stats.binom.pmf(range(games + 1), games, truths) * (low <= truths) * (truths <= high)).sum(
        axis=1
    )
    assert coverage.min() > 0.93
    assert 0.95 <= coverage.mean() < 0.95 + 0.5 / games + 0.005


def test_repeating_each_deal_narrows_nothing():
    wins = np.random.default_rng(4).integers(0, 2, 100)
    once, four_times = (ratio(moments(wins * times, times), 0, 0.95, is_rate=True) for times in (1, 4))
    assert once == four_times


@pytest.mark.parametrize("is_rate", [True, False])
def test_what_never_varied_still_has_an_interval_which_fades_as_1_over_n(is_rate):
    def reach(deals):
        same = moments([1] * deals, 1, 1, 1)
        assert ratio(same, 0, 0.95, is_rate).low < 1
        found = difference(same, 0, 1, 0.95, is_rate)
        assert (found.estimate, found.low, found.p_value) == (0, -found.high, 1)
        return found.high

    assert reach(1000) == pytest.approx(1.96**2 / 1000, rel=0.01)
    assert reach(10_000) == pytest.approx(1.96**2 / 10_000, rel=0.01)


def test_one_deal_bounds_nothing():
    assert rate(1, 1) == Estimate(1, 0, 1)
    assert difference(moments([3], 1, 9, 1), 0, 1, 0.95, False) == Estimate(6, -math.inf, math.inf, 1)


def test_a_figure_that_no_game_counts_towards_is_undefined():
    empty = moments([0, 0], 0, [1, 0], 1)
    assert math.isnan(ratio(empty, 0, 0.95, is_rate=True).estimate)
    effect = difference(empty, 0, 1, 0.95, is_rate=True)
    assert math.isnan(effect.estimate)
    assert verdict(effect, effect.p_value, 0.01, 0.95) == "undecided"


def test_a_huge_mean_costs_no_precision():
    small = np.random.default_rng(5).integers(0, 10, 200)
    near, far = (ratio(moments(small + shift, 1), 0, 0.95, is_rate=False) for shift in (0, 10**9))
    assert far.high - far.low == pytest.approx(near.high - near.low, rel=1e-5)


def test_holm_worked_by_hand():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, 0.6]) == [1, 1]
    assert holm([]) == []


@pytest.mark.parametrize(
    ("low", "high", "p_adjusted", "expected"),
    [
        (0.002, 0.009, 1e-9, "negligible"),
        (-0.01, 0.01, 1, "negligible"),
        (0.002, 0.011, 0.049, "changes"),
        (0.02, 0.05, 0.051, "undecided"),
        (-0.011, 0.005, 1, "undecided"),
    ],
)
def test_a_verdict_looks_at_the_margin_first(low, high, p_adjusted, expected):
    assert verdict(Estimate((low + high) / 2, low, high), p_adjusted, 0.01, 0.95) == expected
