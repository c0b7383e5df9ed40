"""The solution as lookup tables, and the policy stage that plays from them."""

from functools import lru_cache
from typing import Any

import numpy as np

from citadels_sim.games.tower_of_doubt.options import Rules
from citadels_sim.games.tower_of_doubt.solver.round import SHOWN, RoundGame
from citadels_sim.games.tower_of_doubt.state import ALL_TOWERS, NO_TOWER, TOWERS, VALUES, Secret, Table
from citadels_sim.kit import Record, Row, below, bit, clear, count, entry, has, kernel, members, row
from citadels_sim.kit.advanced import (
    BY_CHANCE,
    DEFAULT_GAP,
    ActionScores,
    Int8,
    Int16,
    Int32,
    Mask,
    PolicyStage,
    PolicyState,
    at,
    places_of,
)

_MAX_NODES, _MAX_INDEXES, _MAX_SEQUENCES = 4000, 64, 4_000_000
_CODES = SHOWN**TOWERS * (VALUES + 1)


class Page(Record):
    """The compiled form of a `Node` at which a player decides."""

    first_sequence: Int32
    named: Int8
    index: Int8
    children: Row[Int16] = row(TOWERS)


class Index(Record):
    """The compiled form of a `Views`, indexed by each view's code."""

    number: Row[Int16] = row(_CODES)
    kinds_before: Row[Int16] = row(_CODES)


class Book(Record):
    pages: Row[Page] = row(_MAX_NODES)
    indexes: Row[Index] = row(_MAX_INDEXES)
    odds: Row[float] = row(_MAX_SEQUENCES)  # the starter's policy, and then the other player's


def book(rules: Rules) -> Book:
    return _book(bytes(rules.data))  # type: ignore[attr-defined]


@lru_cache(maxsize=4)
def _book(rules: bytes) -> Book:
    game = RoundGame(np.frombuffer(bytearray(rules), (np.record, Rules.dtype))[0])
    policies = game.equilibrium(DEFAULT_GAP).policies
    made: Any = Book.new()
    made.odds[: sum(map(len, policies))] = np.concatenate(policies)
    page_of = {node.moves: number for number, node in enumerate(game.decisions)}
    index_of: dict[int, int] = {}
    for page, node in zip(made.pages[: len(game.decisions)], game.decisions, strict=True):
        assert node.views
        page.first_sequence, page.named = node.first_sequence + node.seat * len(policies[0]), node.named
        page.index = index_of.setdefault(id(node.views), len(index_of))
        index, codes = made.indexes[page.index], node.views.codes
        index.number[codes], index.kinds_before[codes] = np.arange(len(codes)), node.views.kinds_before[:-1]
        for tower, child in node.children.items():
            page.children[tower] = page_of.get(child.moves, 0)
    return made  # type: ignore[no-any-return]


@entry
def advise(table: Table, secret: Secret, rules: Rules, policy: PolicyState) -> int:
    """Offer each tower in turn, as if each had a rule of its own with a `chance`."""
    odds = policy.scores
    if policy.rule == 0:  # otherwise the stage is being asked again, and the odds are still there
        _look_up(at(Book, at(PolicyStage, policy.stage).content), table, secret, odds)
    left, total = policy.allowed & ~below(policy.rule), 0.0
    for tower in members(left):
        total += odds.of[tower]
    for tower in members(left):
        if odds.of[tower] > 0:
            policy.rule, policy.chance = tower, odds.of[tower] / total
            return bit(tower) | BY_CHANCE
    return 0


@kernel
def _look_up(book: Book, table: Table, secret: Secret, odds: ActionScores) -> None:
    now, page, touched, code, digit = table.now, book.pages[0], 0, 0, 1
    vanished = 0 if now.vanished == NO_TOWER else bit(now.vanished)
    numbers = _number_tower(0, now.vanished, TOWERS - 1) if vanished else 0
    for move in range(now.move_count):
        tower = now.moves[move]
        if not has(touched | vanished, tower):
            numbers = _number_tower(numbers, tower, count(touched))
            touched |= bit(tower)
            code, digit = code + digit * secret.sight[tower], digit * SHOWN
        page = book.pages[page.children[_number_of(numbers, tower)]]
    untouched = ALL_TOWERS & ~(touched | vanished)
    for sight in range(SHOWN):
        for _ in members(_showing(secret, untouched, sight)):
            code, digit = code + digit * sight, digit * SHOWN
    code += digit * (secret.value_seen + 1)

    index = book.indexes[page.index]
    first = page.first_sequence + count(page.named) * index.number[code] + index.kinds_before[code]
    clear(odds)
    for tower in members((touched | vanished) & secret.legal):
        odds.of[tower] = book.odds[first + count(page.named & below(_number_of(numbers, tower)))]
    sequence = first + count(page.named)
    for sight in range(SHOWN):
        equals = _showing(secret, untouched, sight)
        for tower in members(equals):
            odds.of[tower] = book.odds[sequence] / count(equals)
        sequence += equals != 0


@kernel
def _showing(secret: Secret, towers: Mask, sight: int) -> Mask:
    return towers & places_of(secret.sight, sight)


@kernel
def _number_tower(numbers: int, tower: int, number: int) -> int:
    """`numbers` holds the solver's number for each tower, in four bits apiece."""
    return numbers | number << 4 * tower


@kernel
def _number_of(numbers: int, tower: int) -> int:
    return numbers >> 4 * tower & 15
