"""Work that records the first player's decisions: the features, and the odds that a teacher gives to each action."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from citadels_sim.engine.features import Feature
from citadels_sim.engine.game import Game
from citadels_sim.engine.machine import Status
from citadels_sim.engine.play import MAX_STEPS, WorkerContext, deal_game, next_action
from citadels_sim.engine.policy import ActionScores, PolicyState, weigh
from citadels_sim.jit.bits import count, members, several
from citadels_sim.jit.digests import digest
from citadels_sim.jit.kernels import Entry, generated_entry, specialised
from citadels_sim.jit.memory import call
from citadels_sim.jit.records import Address, Record, Row, duplicate, row
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.work.dealer import Dealer
from citadels_sim.runner.work.protocol import Part, Worker
from citadels_sim.strategies.model import Script
from citadels_sim.strategies.strategy import strategy_for

DECISION, ACTIONS, BLOCK = range(3)  # the first columns of a decision's row; the position's features follow
ACTION, ODDS = range(2)  # the first columns of an action's row; its features follow
_MOST_FEATURES = 256
_MOST_ROWS = 20_000  # that one game fills
_OF_POSITION = -1  # in place of an action


class Values(Record):
    of: Row[float] = row(_MOST_FEATURES)


def usable_features(game: Game, kind: str | None) -> list[Feature]:
    listed = [each for each in game.features.values() if each.kind == kind]
    return [each for each in listed if each.name in game.phrases or not game.phrases][:_MOST_FEATURES]


def _kinds(game: Game) -> dict[str, list[int]]:
    kinds: dict[str, list[int]] = {}
    for decision, question in game.questions.items():
        kinds.setdefault(question.kind, []).append(int(decision))
    return kinds


@cache
def _reader(game: Game) -> Entry[..., None]:
    """Return `read(table, secret, rules, action, out)`, which gives the features of the position or of one action."""
    names: dict[str, object] = {
        "Table": game.table,
        "Secret": game.secret,
        "Rules": game.rules,
        "Values": Values,
    }
    lines = ["def read(table: Table, secret: Secret, rules: Rules, action: int, out: Values) -> None:"]
    tests: dict[str | None, str] = {None: f"action == {_OF_POSITION}"}
    tests |= {
        kind: " or ".join(f"table.decision == {each}" for each in asked)
        for kind, asked in _kinds(game).items()
    }
    for kind, test in tests.items():
        lines.append(f"    if {test}:")
        for place, feature in enumerate(usable_features(game, kind)):
            names[name := f"feature_{len(names)}"] = feature.compute
            lines.append(
                f"        out.of[{place}] = {name}(table, secret, rules{', action' if kind else ''})"
            )
        lines.append("        return")
    return generated_entry("\n".join(lines), "read", names)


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
            call(read, table, secret, rules, _OF_POSITION, values)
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
            _reader(game).address,
        )
        widest = max(len(usable_features(game, kind)) for kind in _kinds(game))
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
