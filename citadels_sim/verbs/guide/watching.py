"""Work that records the first player's decisions: the features, and the odds that a teacher gives to each action."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from citadels_sim.engine.feature_values import OF_POSITION, Values, decisions_by_kind, of_kind, values_reader
from citadels_sim.engine.features import Feature
from citadels_sim.engine.game import Game
from citadels_sim.engine.machine import Status
from citadels_sim.engine.play import MAX_STEPS, WorkerContext, deal_game, next_action
from citadels_sim.engine.policy import ActionScores, PolicyState, weigh
from citadels_sim.jit.bits import count, members, several
from citadels_sim.jit.digests import digest
from citadels_sim.jit.kernels import Entry, specialised
from citadels_sim.jit.memory import call
from citadels_sim.jit.records import Address, duplicate
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.work.dealer import Dealer
from citadels_sim.runner.work.protocol import Part, Worker
from citadels_sim.strategies.model import Script
from citadels_sim.strategies.strategy import strategy_for

DECISION, ACTIONS, BLOCK = range(3)  # the first columns of a decision's row; the position's features follow
ACTION, ODDS = range(2)  # the first columns of an action's row; its features follow
_MOST_ROWS = 20_000  # that one game fills


def _usable(game: Game) -> tuple[Feature, ...]:
    return tuple(each for each in game.features.values() if each.name in game.phrases or not game.phrases)


def usable_features(game: Game, kind: str | None) -> list[Feature]:
    return of_kind(_usable(game), kind)


def _watch(
    context: WorkerContext,
    state: Any,
    rules: Any,
    teacher: PolicyState,
    odds: ActionScores,
    read: Address,
    values: Values,
    decisions: Any,
    actions: Any,
) -> int:
    """Play a game that has been dealt, and return how many decisions were recorded."""
    table, made, listed = state.table, 0, 0
    for _ in range(MAX_STEPS):
        secret = state.secrets[table.seat]
        if table.status != Status.PLAYING or listed + count(secret.legal) > len(actions):
            break
        if context.strategy_of_seat[table.seat] == 0 and several(secret.legal):
            weigh(table, secret, rules, teacher, odds)
            call(read, table, secret, rules, OF_POSITION, values)
            decisions[made, DECISION], decisions[made, ACTIONS] = table.decision, count(secret.legal)
            for place in range(BLOCK + 1, decisions.shape[1]):
                decisions[made, place] = values.of[place - BLOCK - 1]
            made += 1
            for action in members(secret.legal):
                call(read, table, secret, rules, action, values)
                actions[listed, ACTION], actions[listed, ODDS] = action, odds.of[action]
                for place in range(ODDS + 1, actions.shape[1]):
                    actions[listed, place] = values.of[place - ODDS - 1]
                listed += 1
        call(context.step, state, rules, next_action(context, state, rules))
    return made


@cache
def _watch_for(game: Game) -> Entry[..., int]:
    return specialised(_watch, {"state": game.state, "rules": game.rules}, {})


@dataclass(frozen=True)
class Watching:
    """Its units are games. The plan has one variant."""

    plan: Plan
    units: range
    teacher: Script
    with_records = False
    games_a_unit = 1

    @property
    def key(self) -> str:
        return digest(type(self).__name__, self.units.start)

    def new_worker(self) -> Worker:
        plan, game, variant = self.plan, self.plan.game, self.plan.variants[0]
        dealer, strategy, odds, values = (
            Dealer(plan),
            strategy_for(self.teacher, variant.ruleset),
            ActionScores.new(),
            Values.new(),
        )
        dealer.context.step, teacher, read = (
            game.step.address,
            duplicate(dealer.context.policies[0]),
            values_reader(game, _usable(game)).address,
        )
        widest = max(len(usable_features(game, kind)) for kind in decisions_by_kind(game))
        decisions = np.zeros((_MOST_ROWS, BLOCK + 1 + len(usable_features(game, None))), np.float32)
        actions = np.zeros((_MOST_ROWS, ODDS + 1 + widest), np.float32)

        def play(games: range) -> Part:
            teacher.policy_table = strategy.address
            part: Part = {"decisions": np.array(0), "made": [], "listed": []}

            def watch(context: WorkerContext, state: Any) -> None:
                for index in games:
                    deal_game(context, state, variant.rules, index)
                    made = _watch_for(game)(
                        context, state, variant.rules, teacher, odds, read, values, decisions, actions
                    )
                    decisions[:made, BLOCK] = index // plan.rotations % plan.blocks
                    part["made"].append(decisions[:made].copy())
                    part["listed"].append(actions[: int(decisions[:made, ACTIONS].sum())].copy())

            dealer.play(watch)
            return part

        return play

    def merge(self, earlier: Part, later: Part) -> Part:
        return {key: earlier[key] + later[key] for key in earlier}
