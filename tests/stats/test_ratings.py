"""Ratings of synthetic duels, against the strengths that made them."""

from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import brentq

from citadels_sim.stats.ratings import ELO, Ratings, strengths
from tests.support.coverage import assert_covers, tolerance

RUNS = 200
SEATS = np.array([np.bincount(pair, minlength=4) for pair in combinations(range(4), 2)])


def tournaments(true, runs=RUNS):
    """Each pair plays 1,280 games, in 32 blocks."""
    luck, shares = np.random.default_rng(1), SEATS * np.exp(true)
    shares /= shares.sum(1, keepdims=True)
    return [Ratings(SEATS, luck.multinomial(40, shares, (32, len(SEATS))), 0.95) for _ in range(runs)]


@pytest.mark.parametrize(
    "true",
    [[0.2, 0, -0.3, -7], [0.2, 0, -0.3, -10], [0.2, 0, -0.3, -20], [8, 0.2, 0, -0.3], [0.2, 0, -9, -9]],
    ids=["seldom wins", "hardly ever wins", "never wins", "hardly ever loses", "two hardly ever win"],
)
def test_every_rating_is_covered_beside_an_entrant_far_from_the_rest(true):
    zero = brentq(lambda level: np.mean(1 / (1 + np.exp(np.subtract(true, level)))) - 0.5, -30, 30)
    found = tournaments(true)
    for each, strength in enumerate(true):
        assert_covers([run.of(each) for run in found], ELO * (strength - zero))


@pytest.mark.parametrize("far", [-7, 7])
def test_an_entrant_far_from_the_rest_widens_no_other_interval(far):
    """Among themselves, the three would have intervals 16 points wide."""
    found = [run.of(each) for run in tournaments([0.2, 0, -0.3, far], 20) for each in range(3)]
    assert max(each.high - each.low for each in found) < 30


def test_a_lead_is_clear_however_uncertain_the_zero_is():
    assert {run.clear_leader() for run in tournaments([0.4, 0, -9, -9], 20)} == {0}


def test_one_of_two_equals_is_seldom_called_clearly_ahead():
    called = [run.clear_leader() is not None for run in tournaments([0, 0, -0.3, -8])]
    assert np.mean(called) <= 0.05 + tolerance(RUNS)


def test_a_billion_games_of_one_outcome_have_a_fit():
    wins = np.zeros((64, 1, 2))
    wins[:, 0, 0] = 2e7
    found = Ratings(np.ones((1, 2)), wins, 0.95)
    assert found.of(0).estimate == pytest.approx(-found.of(1).estimate)
    assert (found.of(0).high, found.of(1).low, found.clear_leader()) == (np.inf, -np.inf, 0)


def test_games_that_nobody_won_rate_nobody():
    found = Ratings(SEATS, np.zeros((64, *SEATS.shape)), 0.95)
    assert (found.of(0).low, found.of(0).high, found.clear_leader()) == (-np.inf, np.inf, None)
    assert not strengths(SEATS, np.zeros(SEATS.shape)).any()
