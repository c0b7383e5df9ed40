"""When a comparison trains on, and whether its intervals allow for that."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from scipy import stats

import citadels_sim as cs
from citadels_sim.engine.metrics import Metric
from citadels_sim.runner.totals import Figure
from citadels_sim.strategies import defaults
from citadels_sim.training import roster
from citadels_sim.training.trials import Outlook, Trials, final_confidence, outlook_of
from tests.lasting.support import tables_of
from tests.learning.support import GAME
from tests.learning.test_learned import own_cache, row

NAMES = ("win_rate", "pick_rate")
FIGURES = [Figure(Metric(name, "", None, 0.01, print), 0) for name in NAMES]
HOUSE = {"rules": ["standard", "standard:twos_win=false"], "games": 600, "seed": 1}


def changes(rng, before, after, learners=10, spread=0.01):
    return Trials(FIGURES, *(rng.normal(each, spread, (learners, len(NAMES))).T for each in (before, after)))


@pytest.mark.parametrize(
    ("before", "after", "spread", "outlook"),
    [
        ((0, -0.12), (0, -0.12), 0.01, Outlook.SETTLED),
        ((0, -0.17), (0, -0.12), 0.01, Outlook.MOVING),
        ((0.05, -0.12), (0, -0.12), 0.01, Outlook.MOVING),
        ((0, -0.125), (0, -0.12), 0.001, Outlook.SETTLED),  # clear, but within the margin
        ((0, -0.47), (0, -0.5), 0.01, Outlook.SETTLED),  # it has nearly come to rest
        ((0, 0), (0, 0), 0.03, Outlook.UNDECIDED),
        ((0, 0.05), (0, 0), 0.001, Outlook.SETTLED),  # what moved is no part of the answer
        ((0, np.nan), (0, np.nan), 0.001, Outlook.SETTLED),
    ],
)
def test_the_outlook(before, after, spread, outlook):
    assert outlook_of([changes(np.random.default_rng(1), before, after, spread=spread)], 0.95) is outlook


def test_one_variant_is_enough_to_train_on():
    rng = np.random.default_rng(1)
    clear, moving = (changes(rng, (0, each), (0, -0.12)) for each in (-0.12, -0.2))
    assert outlook_of([clear, moving], 0.95) is Outlook.MOVING


@pytest.mark.parametrize("truth", [0, 0.02, 0.04])
def test_intervals_cover_although_the_run_stops_at_a_clear_change(truth):
    """The run's own games show just what the trials did, which is the worst case."""
    rng, runs, covered, stopped = np.random.default_rng(1), 1500, 0, 0
    for _ in range(runs):
        every = changes(rng, (truth, 0), (truth, 0), learners=24, spread=0.03)
        first = replace(every, before=every.before[:, :10], after=every.after[:, :10])
        is_early = outlook_of([first], 0.95) is Outlook.SETTLED
        values = (first if is_early else every).after[0]
        reach = stats.t.ppf((1 + final_confidence(0.95)) / 2, len(values) - 1) * stats.sem(values)
        covered, stopped = covered + (abs(values.mean() - truth) <= reach), stopped + is_early
    assert covered >= stats.binom.ppf(0.01, runs, 0.95)
    assert (stopped > runs / 4) == (truth == 0.04)


@pytest.fixture
def outlooks(default_players, monkeypatch):
    """The list of what each look finds, for a test to fill."""
    listed = []
    monkeypatch.setattr(defaults, "USUAL", replace(defaults.USUAL, most_learners=5))
    monkeypatch.setattr(roster, "stronger_script", lambda *_: None)
    monkeypatch.setattr(roster, "outlook_of", lambda *_: listed.pop(0))
    return listed


@pytest.mark.parametrize(
    ("found", "effort", "runs", "said"),
    [
        (["settled"], 1, 2, "independent learners"),
        (["undecided"], 1, 5, "more of them than usual"),
        (["moving", "settled"], 2, 2, "longer than usual"),
        (["moving", "undecided"], 2, 2, "longer than usual"),
        (["moving"] * 5, 16, 2, "still changing fast"),
    ],
)
def test_a_comparison_trains_on_up_to_its_limits(found, effort, runs, said, outlooks):
    outlooks += map(Outlook, found)
    with own_cache() as trainings:
        result = cs.compare(GAME, **HOUSE)
    learning = result.run["learning"]
    assert learning["budget"] / trainings.call_args_list[0].args[0].budget == pytest.approx(effort, rel=0.1)
    assert [bool(call.args[0].earlier) for call in trainings.call_args_list].count(False) == 2 * runs
    assert (learning["runs"], outlooks) == (runs, [])
    assert set(result.tables["learning"].trained) == {learning["budget"]}
    assert said in " ".join(repr(result.full()).split())


@pytest.mark.parametrize("found", [["undecided"], ["moving", "settled"]])
def test_a_run_that_trained_on_is_replayed_and_extended_by_its_last_learners(found, outlooks):
    outlooks += map(Outlook, found * 5)
    games, longer = cs.compare(GAME, **HOUSE, out="run").records(), cs.compare(GAME, **HOUSE | {"games": 700})
    with own_cache() as trainings:
        scores = games.query("variant == 'standard' and index == 4").score.tolist()
        assert cs.replay("run", index=4).outcome["scores"] == scores
        assert tables_of(cs.resume("run", games=700)) == tables_of(longer)
    assert trainings.call_count == 0


@pytest.mark.parametrize("players", ["learned:budget=500", "learned:runs=3", "learned,greedy"])
def test_players_that_the_user_has_set_do_not_train_on(players, outlooks):
    outlooks.append(Outlook.UNDECIDED)
    assert "trained_on" not in cs.compare(GAME, players, **HOUSE).run["learning"]


def test_a_run_that_could_have_trained_on_has_wider_intervals(outlooks):
    outlooks.append(Outlook.SETTLED)
    allowing = row(cs.compare(GAME, **HOUSE), "effects", metric="rounds")
    with patch.object(defaults, "USUAL", replace(defaults.USUAL, most_learners=0)):
        plain, strict = (
            row(cs.compare(GAME, **HOUSE, confidence=each), "effects", metric="rounds")
            for each in (0.95, 0.96)
        )
    assert allowing.low == pytest.approx(strict.low)
    assert allowing.low < plain.low
