"""The base records of every game's state, and the kernels that ask for a decision, end a game and count seats.

A game is a step machine. `start(state, rules, key)` deals it, and `apply(state, rules, action)`
carries out one choice. After either, the table says who decides and which kind of decision it is,
and that seat's secret holds the legal actions as a set of numbers. A compound choice is a run of
small decisions, so no decision has more than 63 actions.

A game extends these records. Its state also has a `table`, which every seat sees, and `secrets`,
one for each seat. A strategy is handed the table and its own secret, and so cannot cheat.
"""

from enum import IntEnum
from typing import Any

from citadels_sim.jit.bits import Mask
from citadels_sim.jit.kernels import guarded_kernel, kernel
from citadels_sim.jit.memory import select
from citadels_sim.jit.records import Address, Int8, Int16, Int32, Record, Row, row

Seat = int
MAX_SEATS = 8
NOBODY = -1


class Status(IntEnum):
    PLAYING = 0
    FINISHED = 1
    UNFINISHED = 2  # stopped at a cap, with no winner


class BaseRules(Record):
    seats: Int8
    _teammates: Int16  # the set of seats whose wins take nothing from the other winners'


class BaseTable(Record):
    status: Int8
    seat: int  # the seat that decides
    decision: int
    winners: Mask
    scores: Row[Int32] = row(MAX_SEATS)


class BaseSecret(Record):
    legal: Mask  # the legal actions at this seat's latest decision


class BaseState(Record):
    log: Address  # where to record events, or 0
    _has_asked: bool  # in a user's game, from its `ask` until the end of that step


@kernel
def _before_asking(state: Any, seat: Seat, decision: int, legal: Mask) -> bool:
    state._has_asked = True
    return not 0 <= seat < len(state.secrets)


@guarded_kernel(_before_asking, "`ask` is given a seat that is not at the table. Seats count from 0.")
def ask(state: Any, seat: Seat, decision: int, legal: Mask) -> None:
    """Stop the machine at a decision."""
    state.table.seat = seat
    state.table.decision = decision
    state.secrets[seat].legal = legal


@kernel
def end_game(state: Any, status: int, winners: Mask) -> None:
    state.table.status = status
    state.table.winners = winners


# Kernels that count seats round the table.


@kernel
def clockwise(rules: Any, seat: Seat, places: int) -> Seat:
    seats: int = rules.seats
    return select(seat + places < seats, seat + places, seat + places - seats)


@kernel
def places_after(rules: Any, first: Seat, seat: Seat) -> int:
    seats: int = rules.seats
    return select(seat >= first, seat - first, seat - first + seats)


@kernel
def is_solo(rules: Any) -> bool:
    return bool(rules.seats == 1)
