"""Work that records every decision of some games, with the values of any features."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import Any

import numpy as np

from citadels_sim.engine.features import Feature
from citadels_sim.engine.game import Game
from citadels_sim.engine.machine import BaseRules, Status
from citadels_sim.engine.metrics import win_share
from citadels_sim.engine.observers import round_number
from citadels_sim.engine.play import VariantConfig, WorkerContext, most_steps, next_action, start_game
from citadels_sim.jit.bits import MAX_MEMBERS, members
from citadels_sim.jit.kernels import Entry, generated_entry, kernel, specialised
from citadels_sim.jit.memory import at, call, copy
from citadels_sim.jit.records import Address, Record, Row, row
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.work import Dealer, Part, Worker

MOST_FEATURES = 256  # of one kind
OF_POSITION = -1  # in place of an action


class Values(Record):
    of: Row[float] = row(MOST_FEATURES)


def decisions_by_kind(game: Game) -> dict[str, list[int]]:
    kinds: dict[str, list[int]] = {}
    for decision, question in game.questions.items():
        kinds.setdefault(question.kind, []).append(int(decision))
    return kinds


def of_kind(features: Sequence[Feature], kind: str | None) -> list[Feature]:
    return [each for each in features if each.describes(kind)][:MOST_FEATURES]


@cache
def values_reader(game: Game, features: tuple[Feature, ...]) -> Entry[..., None]:
    """Return `read(table, secret, rules, action, out)`, which gives the features of the position or of one action."""
    names: dict[str, object] = {
        "Table": game.table,
        "Secret": game.secret,
        "Rules": game.rules,
        "Values": Values,
    }
    lines = ["def read(table: Table, secret: Secret, rules: Rules, action: int, out: Values) -> None:"]
    tests: dict[str | None, str] = {None: f"action == {OF_POSITION}"}
    tests |= {
        kind: " or ".join(f"table.decision == {each}" for each in asked)
        for kind, asked in decisions_by_kind(game).items()
    }
    for kind, test in tests.items():
        lines.append(f"    if {test}:")
        for place, feature in enumerate(of_kind(features, kind)):
            names[name := f"feature_{len(names)}"] = feature.compute
            lines.append(
                f"        out.of[{place}] = {name}(table, secret, rules{', action' if kind else ''})"
            )
        lines.append("        return")
    return generated_entry("\n".join(lines), "read", names)


# The columns of a decision's row. LISTED is where its legal actions end in the list of all of them.
DecisionColumn = IntEnum(
    "DecisionColumn", "INDEX NUMBER ROUND SEAT STRATEGY DECISION ACTION LISTED WIN SCORE", start=0
)
_FIRST_ROWS, _LISTED_FOR_A_ROW = 1 << 14, 8


class Recorder(Record):
    wanted: int  # a bit for each kind of decision
    read: Address  # gives the features, or is 0
    of_position: int  # how many of them describe the position. Those of the chosen action follow
    values: Values
    rows: int
    listed: int
    is_full: bool


# `_record` is a template. Each game puts its own record and kernel in place of these names.
Rules: Any = BaseRules
round_of: Any = None


def _record(
    context: WorkerContext,
    state: Any,
    recorder: Recorder,
    configs: Any,
    first: int,
    stop: int,
    rows: Any,
    legal: Any,
    values: Any,
) -> None:
    table = state.table
    for index in range(first, stop):
        deal, first_row = index // context.rotations, recorder.rows
        copy(context.config, at(VariantConfig, configs[deal % len(configs)]))
        rules = at(Rules, context.config.rules)
        start_game(context, state, rules, deal, index % context.rotations)
        for number in range(1, most_steps(context) + 1):
            if table.status != Status.PLAYING:
                break
            action, secret, made = (
                next_action(context, state, rules),
                state.secrets[table.seat],
                recorder.rows,
            )
            if recorder.wanted >> table.decision & 1:
                if made == len(rows) or recorder.listed + MAX_MEMBERS > len(legal):
                    recorder.is_full = True
                    return
                for each in members(secret.legal):
                    legal[recorder.listed] = table.decision * (MAX_MEMBERS + 1) + each
                    recorder.listed += 1
                rows[made, DecisionColumn.INDEX], rows[made, DecisionColumn.NUMBER] = index, number
                rows[made, DecisionColumn.ROUND], rows[made, DecisionColumn.SEAT] = (
                    round_of(table),
                    table.seat,
                )
                rows[made, DecisionColumn.DECISION], rows[made, DecisionColumn.ACTION] = (
                    table.decision,
                    action,
                )
                rows[made, DecisionColumn.LISTED], recorder.rows = recorder.listed, made + 1
                if recorder.read:
                    _add_features(recorder, table, secret, rules, action, values, made)
            call(context.step, state, rules, action)
        for made in range(first_row, recorder.rows):
            seat = rows[made, DecisionColumn.SEAT]
            rows[made, DecisionColumn.STRATEGY] = context.strategy_of_seat[seat]
            rows[made, DecisionColumn.WIN], rows[made, DecisionColumn.SCORE] = (
                win_share(state, rules, seat),
                table.scores[seat],
            )


@kernel
def _add_features(
    recorder: Recorder, table: Any, secret: Any, rules: Any, action: int, values: Any, made: int
) -> None:
    call(recorder.read, table, secret, rules, OF_POSITION, recorder.values)
    for place in range(recorder.of_position):
        values[made, place] = recorder.values.of[place]
    call(recorder.read, table, secret, rules, action, recorder.values)
    for place in range(recorder.of_position, values.shape[1]):
        values[made, place] = recorder.values.of[place - recorder.of_position]


@kernel
def _no_round(table: Any) -> int:
    return 0


def has_rounds(game: Game) -> bool:
    return bool(game.progress) or "round_number" in (game.table.dtype.names or ())


@cache
def _record_for(game: Game) -> Entry[..., None]:
    rounds = game.progress.length if game.progress else round_number if has_rounds(game) else _no_round
    return specialised(_record, {"state": game.state}, {"Rules": game.rules, "round_of": rounds})


@dataclass(frozen=True)
class DecisionLog:
    """Its units are the games of one variant. A part has the arrays that `_record` fills, and cannot be merged."""

    plan: Plan
    units: range
    variant: int
    decisions: tuple[int, ...]
    features: tuple[Feature, ...]
    with_records = False
    games_a_unit = 1

    def new_worker(self) -> Worker:
        game, dealer, recorder, room = self.plan.game, Dealer(self.plan), Recorder.new(), _FIRST_ROWS
        dealer.context.step, kinds = game.step.address, [each.kind for each in self.features]
        recorder.wanted = int(np.bitwise_or.reduce(1 << np.array(self.decisions)))
        recorder.read = values_reader(game, self.features).address if self.features else 0
        recorder.of_position = kinds.count(None)
        width = kinds.count(None) + max((kinds.count(each) for each in kinds if each), default=0)

        configs = self.plan.configs([self.variant])

        def play(games: range) -> Part:
            nonlocal room
            rows, values = (
                np.empty((room, len(DecisionColumn)), np.int64),
                np.empty((room, width), np.float32),
            )
            legal = np.empty(room * _LISTED_FOR_A_ROW, np.int16)
            recorder.rows, recorder.listed, recorder.is_full = 0, 0, False
            dealer.play(
                _record_for(game),
                recorder,
                configs.addresses[0],
                games.start,
                games.stop,
                rows,
                legal,
                values,
            )
            if recorder.is_full:
                room *= 4
                return play(games)
            made = int(recorder.rows)
            return {
                "games": len(games),
                "rows": rows[:made],
                "legal": legal[: recorder.listed],
                "values": values[:made],
            }

        return play

    def merge(self, earlier: Part, later: Part) -> Part:
        raise TypeError("the parts of this work are used one by one")
