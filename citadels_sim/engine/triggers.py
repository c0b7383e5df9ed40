"""The kernels with which a game's rules set effects off, and the records that say who has which.

A holder is a card or a character, by its number in its vocabulary. Each kind of holder has its own block of slots,
with one slot for each trigger.
"""

from typing import Any

from citadels_sim.engine.events import BREAK, EFFECT, Log, note
from citadels_sim.engine.machine import MAX_SEATS, NOBODY, BaseRules, BaseState, Seat
from citadels_sim.jit.bits import MAX_MEMBERS, Mask, members
from citadels_sim.jit.kernels import cold_kernel, guarded_kernel, kernel
from citadels_sim.jit.memory import address_of, at, call, rarely
from citadels_sim.jit.records import Address, Int16, Record, Row, row

MAX_TRIGGERS, MAX_KINDS = 24, 2
MAX_NUMBERS = 32  # and names of actions, in one card's effects
MAX_CHAINED = 20  # effects that one event may set off through other effects

# What a program is called for. Any other number asks for the total of the step that has it.
FIRE, GO_ON, CAN_ACT = -1, -2, -3

_SLOTS = MAX_TRIGGERS * MAX_KINDS
_MOST_NOTED = 1000  # events in a step, after which effects go unrecorded, to keep room in the log
_FAULTS = (
    "`fire` takes the number that `trigger` returned.",
    "`fire` is given a seat that is not at the table. Seats count from 0.",
)


class Program(Record):
    """The code of one holder's effects for one trigger. Its numbers are data, so changing them compiles nothing."""

    code: Address
    source: int  # the number that a replay knows its holder by
    slot: int
    holder: int
    asker: int  # the number that a question knows its holder by
    numbers: Row[float] = row(MAX_NUMBERS)
    words: Row[Mask] = row(MAX_NUMBERS)  # the things that each name such as `is_red` is true of


class Programs(Record):
    of: Row[Row[Address]] = row(_SLOTS, MAX_MEMBERS)


class EffectRules(BaseRules):
    """The base of the rules of a game that has effects."""

    programs: Address
    triggers: Mask  # those that any effect uses
    holders: Row[Mask] = row(_SLOTS)  # those who have an effect in each slot


class EffectState(BaseState):
    """The base of its state."""

    is_in_effect: bool
    chained: Int16


@kernel
def program_of(rules: Any, slot: int, holder: int) -> Program:
    if not rules.programs:
        raise RuntimeError("these rules have effects that were never compiled")
    return at(Program, at(Programs, rules.programs).of[slot][holder])


@kernel
def _has_room(state: Any) -> bool:
    return state.log != 0 and at(Log, state.log).length < _MOST_NOTED


@kernel
def end_of_effect(state: Any) -> None:
    if _has_room(state):
        note(state, BREAK, (0,))


@kernel
def _fault_in_firing(state: Any, rules: Any, slot: int, seat: Seat, holders: Mask, subject: int) -> int:
    if not 0 <= slot < _SLOTS:
        return 1
    return 0 if 0 <= seat < rules.seats else 2


@kernel
def _fault_with_rival(
    state: Any, rules: Any, slot: int, seat: Seat, holders: Mask, subject: int, rival: Seat
) -> int:
    return _fault_in_firing(state, rules, slot, seat, holders, subject) if 0 <= rival < rules.seats else 2


@guarded_kernel(_fault_with_rival, *_FAULTS)
def fire_by(state: Any, rules: Any, slot: int, seat: Seat, holders: Mask, subject: int, rival: Seat) -> None:
    """Do as `fire` does, for a trigger that a rival sets off. The effects call that rival `they`."""
    if rarely(holders & rules.holders[slot] != 0):
        log = state.log
        _fire(state, rules, slot, seat, holders & rules.holders[slot], subject, rival)
        state.log = log  # unchanged, but the compiler must know that to drop the notes from the play loop


@guarded_kernel(_fault_in_firing, *_FAULTS)
def fire(state: Any, rules: Any, slot: int, seat: Seat, holders: Mask, subject: int) -> None:
    """Carry out the effects that some of a seat's holders have for a trigger, from the lowest holder up."""
    fire_by(state, rules, slot, seat, holders, subject, NOBODY)


@cold_kernel
def _fire(state: Any, rules: Any, slot: int, seat: Seat, holders: Mask, subject: int, rival: Seat) -> None:
    is_chained, table = state.is_in_effect, address_of(state.table)
    state.is_in_effect = True
    for holder in members(holders):
        if is_chained and state.chained == MAX_CHAINED:
            break
        state.chained += is_chained
        program = program_of(rules, slot, holder)
        call(program.code, address_of(state), table, rules, program, seat, subject, rival, FIRE)
    state.is_in_effect = is_chained
    end_of_effect(state)
    state.chained *= is_chained


@kernel
def total(
    table: Any, rules: Any, slot: int, seat: Seat, holders: Mask, subject: int, rival: Seat, step: int
) -> int:
    """Add up the amounts of a step that has no code. For CAN_ACT, count the effects that could act."""
    found = 0
    for holder in members(holders & rules.holders[slot]):
        program = program_of(rules, slot, holder)
        found += call(program.code, 0, address_of(table), rules, program, seat, subject, rival, step)
    return found


@kernel
def whole(value: float, low: int, high: int) -> int:
    """Round down, into a step's range."""
    return int(min(value, high) // 1) if value > low else low


@kernel
def note_step(state: Any, program: Program, seat: Seat, rival: Seat, step: int, amount: int) -> None:
    """An event has only four numbers, so the two seats share one."""
    if _has_room(state):
        note(state, EFFECT, (seat + MAX_SEATS * (rival + 1), program.source, step, amount))
