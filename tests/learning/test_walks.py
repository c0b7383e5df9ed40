"""The learners of a sweep, who go from each point to the next."""

from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import pytest

import citadels_sim as cs
from citadels_sim.runner.progress import ProgressDisplay
from citadels_sim.strategies import defaults
from citadels_sim.strategies.network.player import read_player
from citadels_sim.training import roster
from citadels_sim.training.trials import Trials
from tests.lasting.support import tables_of
from tests.learning.support import GAME
from tests.learning.test_learned import own_cache

FIVE = {"vary": "rounds_to_win=1..5", "games": 200, "seed": 1}


@pytest.fixture(autouse=True)
def four_learners(default_players, monkeypatch):
    monkeypatch.setattr(defaults, "USUAL", replace(defaults.USUAL, learners=4))
    monkeypatch.setattr(roster, "stronger_script", lambda *_: None)


def steps_in(trainings):
    return [call.args[:2] for call in trainings.call_args_list if call.args[0].is_step]


def test_half_come_from_each_end_and_no_two_learners_share_anything(monkeypatch):
    monkeypatch.setattr(Trials, "has_leapt", False)
    with own_cache() as trainings:
        result = cs.sweep(GAME, **FIVE, out="run")
    whole = result.run["learning"]["budget"]
    assert sum(call.args[0].budget for call in trainings.call_args_list) == 4 * (2 * whole + 3 * (whole // 4))
    for task, number in steps_in(trainings):
        before = task.ruleset.options["rounds_to_win"] + (1 if number % 2 else -1)
        assert task.earlier == read_player(Path(f"run/learned-{before}-{number + 1}.npz").read_bytes())
    assert set(result.tables["learning"].variant) == {"rounds_to_win=1", "rounds_to_win=5"}


def test_the_ends_are_learned_as_they_would_be_alone():
    swept = cs.sweep(GAME, **FIVE).tables["sweep"].query("metric == 'rounds'")
    alone = cs.simulate(GAME, "learned", rules="standard:rounds_to_win=5", games=200, seed=1).tables[
        "metrics"
    ]
    assert swept.estimate.iloc[-1] == alone.query("metric == 'rounds'").estimate.item()


def test_learners_stay_at_a_point_while_its_figures_leap(monkeypatch):
    monkeypatch.setattr(Trials, "has_leapt", True)
    with own_cache() as trainings:
        cs.sweep(GAME, **FIVE)
    steps = steps_in(trainings)
    assert len({task.earlier for task, _ in steps}) == len(steps) == 3 * 4 * 4


def test_a_grid_is_walked_one_change_at_a_time():
    with own_cache() as trainings:
        cs.sweep(GAME, **FIVE | {"vary": ["twos_win=true,false", "rounds_to_win=1..3"]})
    points = [task.ruleset.options for task, number in steps_in(trainings) if number == 0]
    walked = dict.fromkeys((each["twos_win"], each["rounds_to_win"]) for each in points)
    assert list(walked) == [(True, 2), (True, 3), (False, 3), (False, 2)]


@pytest.mark.parametrize("more", [{"vary": "rounds_to_win=1..4"}, {"players": "learned:budget=100"}])
def test_a_few_points_or_a_budget_of_the_users_are_learned_one_by_one(more):
    with own_cache() as trainings:
        cs.sweep(GAME, **FIVE | more)
    assert trainings.call_count >= 16
    assert not steps_in(trainings)


def test_a_walk_that_was_stopped_ends_as_it_would_have():
    def press(*_):
        if Path("run/learned-2-1.npz").exists():
            raise KeyboardInterrupt

    with own_cache(), patch.object(ProgressDisplay, "report", press), pytest.raises(cs.Interrupted):
        cs.sweep(GAME, **FIVE, out="run", workers=1)
    assert not Path("run/learned-4-1.npz").exists()
    with own_cache():
        resumed = cs.resume("run")
    with own_cache():
        assert tables_of(resumed) == tables_of(cs.sweep(GAME, **FIVE, workers=3))
