"""The kernels between the play loop and a Python strategy, whether it is compiled or not."""

from functools import cache
from typing import Any

from citadels_sim.engine.bits import MAX_MEMBERS, bit, has
from citadels_sim.engine.features import Feature
from citadels_sim.engine.game import Game
from citadels_sim.engine.kernels import Entry, entry, specialised
from citadels_sim.engine.lanes import LANES, put_lanes
from citadels_sim.engine.luck import draw_fraction
from citadels_sim.engine.machine import BaseRules, BaseSecret, BaseTable
from citadels_sim.engine.memory import address_of, at, call_foreign
from citadels_sim.engine.mind import Link, Mind
from citadels_sim.engine.records import Address, Record
from citadels_sim.strategies.desk import Asking, Desk

FAILED = -1  # in place of advice


class StrategyFailedError(Exception):
    """The thread's desk still holds the question."""


class Code(Record):
    answer: Address  # answer(asking) gives the advice


@entry
def advise(table: BaseTable, secret: Address, rules: Address, mind: Mind) -> int:
    asking = at(Desk, mind.desk).asking
    asking.table, asking.secret = address_of(table), secret
    asking.rules, asking.mind = rules, address_of(mind)
    asking.decision, asking.allowed, asking.filled = table.decision, mind.allowed, 0
    asking.code, asking.luck.counter = at(Link, mind.link).content, mind.luck.counter
    advice = call_foreign(at(Code, asking.code).answer, asking)
    if advice == FAILED:
        mind.luck.counter = asking.luck.counter
        raise StrategyFailedError
    return advice


@entry
def draw(asking: Asking) -> float:
    return draw_fraction(at(Mind, asking.mind).luck)


# Templates. `reader` puts a game's own records and feature in place of these.
Table, Secret, Rules, PLACE = BaseTable, BaseSecret, BaseRules, 0
compute: Any = None


def _of_position(asking: Asking, option: int) -> Any:
    return compute(at(Table, asking.table), at(Secret, asking.secret), at(Rules, asking.rules))


def _of_option(asking: Asking, option: int) -> Any:
    return compute(at(Table, asking.table), at(Secret, asking.secret), at(Rules, asking.rules), option)


def _of_lanes(asking: Asking, option: int) -> float:
    if not has(asking.filled, PLACE):
        values = compute(at(Table, asking.table), at(Secret, asking.secret), at(Rules, asking.rules))
        put_lanes(asking.values[PLACE], 0, values)
        asking.filled |= bit(PLACE)
    return asking.values[PLACE][option]


def _of_pages(asking: Asking, option: int) -> float:
    if not has(asking.filled, PLACE):
        low, high = compute(at(Table, asking.table), at(Secret, asking.secret), at(Rules, asking.rules))
        put_lanes(asking.values[PLACE], 0, low)
        put_lanes(asking.values[PLACE], LANES, high)
        asking.filled |= bit(PLACE)
    return asking.values[PLACE][option]


@cache
def reader(game: Game, feature: Feature) -> Entry[..., Any]:
    """`read(asking, option)`. The option must be a legal one of the feature's kind, if it has one."""
    names = {"Table": game.table, "Secret": game.secret, "Rules": game.rules}
    remembered = [each for each in game.features.values() if each.as_lanes][:MAX_MEMBERS]
    if feature in remembered:
        more = {"compute": feature.as_lanes, "PLACE": remembered.index(feature)}
        return specialised(_of_pages if feature.is_paged else _of_lanes, {}, names | more)
    return specialised(
        _of_option if feature.kind else _of_position, {}, {**names, "compute": feature.compute}
    )
