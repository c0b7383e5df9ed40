"""The first few games at a table, which keep long or endless games from holding up the learners and the checks."""

from dataclasses import replace
from typing import Any

import numpy as np

from citadels_sim.runner.deals import DealSums
from citadels_sim.runner.experiments import Column, Style, WholeTables
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.runner import Runner
from citadels_sim.strategies.lookup import RANDOM
from citadels_sim.verbs.checkup.testbed import played

FEWEST_GAMES = 20

_GAMES, _MOST_STEPS = 200, 20_000
_PATIENCE = 25  # times the usual steps of a random game, after which a game is given up
_LEAST_PATIENCE = 500  # steps
_USUAL_STEPS = 400  # games that are far longer are played fewer times


def at_random(plan: Plan) -> Plan:
    return plan.with_players([RANDOM] * plan.seats)


def with_patience(plan: Plan, runner: Runner) -> Plan:
    """Return the plan with a limit on the steps of a game."""
    chance = at_random(_limited(plan, _MOST_STEPS))
    runner.run(DealSums(chance, range(FEWEST_GAMES)))  # a saved run is recognised by these
    rows = _pilot(chance, runner)
    if not len(ended := rows[rows[:, Column.CUT_OFF] == 0, Column.STEPS]):
        return _limited(plan, _MOST_STEPS)
    return _limited(plan, max(_PATIENCE * int(np.median(ended)), _LEAST_PATIENCE))


def is_endless(plan: Plan, runner: Runner) -> bool:
    """Return whether most random games never end, so that nobody could learn from them."""
    return bool(_pilot(at_random(plan), runner)[:, Column.CUT_OFF].mean() > 0.5)


def affordable(plan: Plan, runner: Runner, games: int) -> int:
    if (steps := _pilot(plan, runner)[:, Column.STEPS].mean()) <= 2 * _USUAL_STEPS:
        return games
    return max(int(float(f"{games * _USUAL_STEPS / steps:.1g}")), FEWEST_GAMES)


def _limited(plan: Plan, most_steps: int) -> Plan:
    label, [variant] = f"{plan.seats} players", plan.variants
    ruleset = replace(variant.ruleset, label=label, most_steps=most_steps)
    return replace(plan, variants=[Variant(label, ruleset, variant.scripts)])


def _pilot(plan: Plan, runner: Runner) -> Any:
    return played(runner, WholeTables(plan, range(_GAMES), Style()), "Playing the first games")["rows"]
