"""Callables from an observation and a mask to an action, as players."""

from pathlib import Path

import numpy as np
import pytest

import citadels_sim as cs
from tests.support.own_games import LEDUC


class Always:
    def __init__(self, action):
        self.action = action

    def __call__(self, observation, mask):
        return np.array([self.action if mask[self.action] else 1])


def test_an_agent_plays_as_the_script_with_the_same_choices_does():
    agent, script = (
        cs.simulate(LEDUC, [each, "balanced"], games=500, seed=1).tables["strategies"]
        for each in (Always(2), "random:bet=raise+call")
    )
    assert list(agent.estimate) == list(script.estimate)
    assert set(agent.strategy) == {"Always", "balanced"}


def test_two_agents_of_one_class_are_told_apart_in_a_tournament():
    result = cs.tournament(LEDUC, [Always(2), Always(0), "balanced"], games=300, seed=1)
    assert set(result.tables["ratings"].strategy) == {"Always", "Always (2)", "balanced"}


def test_a_run_with_an_agent_is_saved_and_extended(here):
    cs.simulate(LEDUC, [Always(2), "balanced"], games=100, seed=1, out="run")
    whole = cs.simulate(LEDUC, [Always(2), "balanced"], games=200, seed=1)
    assert cs.resume("run", games=200).tables["seats"].equals(whole.tables["seats"])


def test_an_agent_in_a_file_is_named_after_it(here):
    Path("mine.py").write_text("def first(observation, mask):\n    return mask.argmax()\n")
    assert cs.simulate(LEDUC, "mine.py:first,random", games=10).run["players"] == ["first", "random"]


@pytest.mark.parametrize(
    ("agent", "problem"),
    [
        (
            lambda observation, mask: 0,
            r"agent failed at `bet` in game \d+: the action 0 \(bet:fold\) is not legal",
        ),
        (lambda observation, mask: "call", "an action is a whole number"),
        (lambda observation, mask: 1 / 0, "ZeroDivisionError"),
        (lambda view: 1, "Or make it an agent"),
    ],
)
def test_an_agents_mistake_is_named(agent, problem):
    with pytest.raises(cs.InputError, match=problem):
        cs.simulate(LEDUC, [agent, "random"], games=20, seed=1)


def test_the_games_of_an_agent_with_luck_of_its_own_are_not_passed_off_as_the_same():
    rng = np.random.default_rng(1)
    result = cs.simulate(
        LEDUC, [lambda observation, mask: rng.choice(np.flatnonzero(mask)), "random"], games=100
    )
    with pytest.raises(cs.InputError, match="cannot be played again"):
        result.decisions()


def test_an_agent_that_slices_is_saved_and_plays_again(here):
    def slicer(observation, mask):  # from Python 3.14, a slice is one of the code's constants
        return mask.argmax() + 0 * len([each for each in observation[:3] if each in {1.5, 2.5}])

    result = cs.simulate("tower-of-doubt", [slicer, "random"], games=10, seed=1, out="run")
    assert cs.load("run").records().equals(result.records())
