"""The kernels between the play loop and a Python strategy, whether it is compiled or not."""

from functools import cache
from typing import Any

from citadels_sim.engine.features import Feature
from citadels_sim.engine.game import Game
from citadels_sim.engine.machine import BaseRules, BaseSecret, BaseTable
from citadels_sim.engine.policy import PolicyStage, PolicyState
from citadels_sim.engine.rng import draw_fraction
from citadels_sim.jit.bits import MAX_MEMBERS, bit, has
from citadels_sim.jit.kernels import Entry, entry, specialised
from citadels_sim.jit.memory import address_of, at, call_foreign
from citadels_sim.jit.records import Address, Record
from citadels_sim.jit.vectors import LANES, store_vector
from citadels_sim.strategies.scratch import Asking, ThreadScratch

FAILED = -1  # returned in place of the preferred actions


class StrategyFailedError(Exception):
    """A Python strategy has failed. The thread's scratch memory still holds what it was asked."""


class Code(Record):
    answer: Address  # answer(asking) returns the preferred actions


@entry
def advise(table: BaseTable, secret: Address, rules: Address, policy: PolicyState) -> int:
    asking = at(ThreadScratch, policy.scratch).asking
    asking.table, asking.secret = address_of(table), secret
    asking.rules, asking.policy = rules, address_of(policy)
    asking.decision, asking.allowed, asking.filled = table.decision, policy.allowed, 0
    asking.code, asking.rng.counter = at(PolicyStage, policy.stage).content, policy.rng.counter
    advice = call_foreign(at(Code, asking.code).answer, asking)
    if advice == FAILED:
        policy.rng.counter = asking.rng.counter
        raise StrategyFailedError
    return advice


@entry
def draw(asking: Asking) -> float:
    return draw_fraction(at(PolicyState, asking.policy).rng)


# These are templates. `reader` replaces these names with a game's own records and feature.
Table, Secret, Rules, PLACE = BaseTable, BaseSecret, BaseRules, 0
compute: Any = None


def _of_position(asking: Asking, action: int) -> Any:
    return compute(at(Table, asking.table), at(Secret, asking.secret), at(Rules, asking.rules))


def _of_action(asking: Asking, action: int) -> Any:
    return compute(at(Table, asking.table), at(Secret, asking.secret), at(Rules, asking.rules), action)


def _of_vector(asking: Asking, action: int) -> float:
    if not has(asking.filled, PLACE):
        values = compute(at(Table, asking.table), at(Secret, asking.secret), at(Rules, asking.rules))
        store_vector(asking.values[PLACE], 0, values)
        asking.filled |= bit(PLACE)
    return asking.values[PLACE][action]


def _of_pair(asking: Asking, action: int) -> float:
    if not has(asking.filled, PLACE):
        low, high = compute(at(Table, asking.table), at(Secret, asking.secret), at(Rules, asking.rules))
        store_vector(asking.values[PLACE], 0, low)
        store_vector(asking.values[PLACE], LANES, high)
        asking.filled |= bit(PLACE)
    return asking.values[PLACE][action]


@cache
def reader(game: Game, feature: Feature) -> Entry[..., Any]:
    """Make `read(asking, action)`. If the feature has a kind, the action must be a legal one of that kind."""
    names = {"Table": game.table, "Secret": game.secret, "Rules": game.rules}
    remembered = [each for each in game.features.values() if each.as_vector][:MAX_MEMBERS]
    if feature in remembered:
        more = {"compute": feature.as_vector, "PLACE": remembered.index(feature)}
        return specialised(_of_pair if feature.is_pair else _of_vector, {}, names | more)
    return specialised(
        _of_action if feature.kind else _of_position, {}, {**names, "compute": feature.compute}
    )
