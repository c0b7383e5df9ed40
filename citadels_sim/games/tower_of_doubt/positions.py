"""Positions, which can be typed at any decision. The round is played again from its `moves`."""

from collections.abc import Sequence
from itertools import permutations
from typing import Any

from citadels_sim.games.tower_of_doubt.options import EqualSums, Rules, Starter
from citadels_sim.games.tower_of_doubt.rules import begin_round, move, show_towers, towers_to_look_at
from citadels_sim.games.tower_of_doubt.state import (
    FRONT,
    NO_TOWER,
    NO_VALUE,
    SEATS,
    SIDES,
    TOWERS,
    UNSEEN,
    UNTURNED,
    Decision,
    Secret,
    State,
    Table,
    turned,
)
from citadels_sim.games.tower_of_doubt.view import view
from citadels_sim.kit import Status, ask, copy, count, entry, has
from citadels_sim.kit.advanced import NO_MORE_CHOICES, Entries, Known, PositionFormat, Seat, Setup, fill

_TEMPLATE = """\
# The seats are 0 and 1. Whose go it is follows from `starter` and `moves`.
chips = [1, 0]
starter = 0
# The diamonds that you see on each tower, from tower 1. Write "none" for a tower that has vanished.
diamonds = [1, 2, 0, 1, 1, 0]
# Every choice of this round, by both players and in order: the two looks, and then the markers.
moves = ["tower 2", "tower 4", "tower 2"]
# The value of the tower that you looked at.
value_seen = 3
"""
_DERIVED = ("looked", "markers")
_KEYS = ("me", "decision", "round", "starter", "chips", "diamonds", "moves", "value_seen", *_DERIVED)


def _read(entries: Entries, setup: Setup) -> Known:
    entries.only(_KEYS)
    sights = [each.number("diamonds", 0, 2, UNSEEN) for each in entries.items("diamonds")]
    entries.require(
        "diamonds",
        len(sights) == TOWERS,
        f"`diamonds` must list what you see on each of the {TOWERS} towers.",
    )
    problem = 'one tower is "none" under the rules `vanished`, and no tower is under any others.'
    entries.require("diamonds", sights.count(UNSEEN) == setup.rules.vanished_tower, problem)
    vanished = sights.index(UNSEEN) if UNSEEN in sights else NO_TOWER

    table = _played(entries, setup, UNTURNED, vanished).table  # who decides does not depend on the faces
    looked = int(table.now.looked[table.seat])
    entries.require(
        "value_seen", looked != NO_TOWER or "value_seen" not in entries, "you have not looked at a tower yet."
    )
    value = NO_VALUE if looked == NO_TOWER else entries.number("value_seen", 0, SIDES)
    entries.require(
        "diamonds",
        _fitting(table.seat, sights, NO_TOWER, value),
        "no row of the six towers shows these diamonds.",
    )
    faces = _fitting(table.seat, sights, looked, value)
    entries.require("value_seen", faces, f"with these diamonds, tower {looked + 1} cannot be a {value}.")
    known = Known.of(_played(entries, setup, faces, vanished))
    entries.check_derived(view(known.table, known.secrets[0], setup.rules, setup.vocabularies), _DERIVED)
    return known


def _fitting(seat: Seat, sights: Sequence[int], looked: int, value: int) -> list[int]:
    """Return the faces of some row that the seat would see so, or no faces."""

    def turning(tower: int, place: int) -> int | None:
        turns = (
            turned(tower, quarters) for quarters in range(SIDES) if place != looked or count(tower) == value
        )
        return next(
            (faces for faces in turns if sights[place] in (UNSEEN, count(faces >> 2 * seat & FRONT))), None
        )

    for order in permutations(UNTURNED):
        row = [faces for place, tower in enumerate(order) if (faces := turning(tower, place)) is not None]
        if len(row) == TOWERS:
            return row
    return []


def _played(entries: Entries, setup: Setup, faces: Sequence[int], vanished: int) -> State:
    state, words = State.new(), setup.vocabularies["tower"]
    table = state.table
    chips = [each.number("chips", 0, setup.rules.rounds_to_win - 1) for each in entries.items("chips")] or [
        0,
        0,
    ]
    entries.require("chips", len(chips) == SEATS, "`chips` must have a number for each of the two seats.")
    fill(table.scores, chips)
    fill(state.faces, faces)
    table.starter = entries.seat("starter", SEATS, 0)
    table.round_number = table.tally.rounds_before = (
        entries.number("round", sum(chips) + 1, 9999, sum(chips) + 1) - 1
    )
    _begin_round(state, setup.rules, vanished)
    for each in entries.items("moves"):
        is_bare = isinstance(each.get("moves"), int)
        tower = each.number("moves", 1, TOWERS) - 1 if is_bare else each.name("moves", words, "tower", TOWERS)
        legal = int(state.secrets[table.seat].legal)
        problem = (
            f"move {table.now.move_count + 1} is not legal. It could be {', '.join(words.listed(legal))}."
        )
        entries.require("moves", has(legal, tower), problem)
        setup.step(state, setup.rules, tower)
        entries.require(
            "moves", table.status == Status.PLAYING and table.now.move_count, "these moves end the round."
        )
    return state


@entry
def _begin_round(state: State, rules: Rules, vanished: int) -> None:
    begin_round(state, rules, vanished)


def _check_history(entries: Entries, table: Table, rules: Rules) -> None:
    chips = [int(table.scores[seat]) for seat in range(SEATS)]
    if chips[0] != chips[1] and rules.starter != Starter.ALTERNATE:
        who, starter = ("leads", max) if rules.starter == Starter.LEADER else ("trails", min)
        seat = chips.index(starter(chips))
        problem = (
            f"under these rules the player who {who} starts, so with these `chips`, `starter` is {seat}."
        )
        entries.require("starter", table.starter == seat, problem)
    can_draw = rules.equal_sums in (EqualSums.HOLDER_OF_TWO, EqualSums.DRAW)
    problem = f"under these rules no round is drawn, so with these `chips`, `round` is {sum(chips) + 1}."
    entries.require("round", can_draw or table.round_number == sum(chips) + 1, problem)


def _words(view: dict[str, Any], table: Table, secret: Secret, rules: Rules) -> dict[str, Any]:
    return {key: value for key, value in view.items() if key not in _DERIVED}


@entry
def _recall(out: State, state: State, rules: Rules, number: int) -> int:
    """Every earlier choice of the round is known, so the inference is exact."""
    now = state.table.now
    if number == now.move_count:
        return NO_MORE_CHOICES
    copy(out, state)
    show_towers(out, now.vanished)
    ask(out, out.table.starter, Decision.LOOK, towers_to_look_at(out, rules))
    for earlier in range(number):
        move(out, rules, now.moves[earlier])
    return now.moves[number]


POSITIONS = PositionFormat("any decision", _read, _words, _TEMPLATE, _recall, _check_history)
