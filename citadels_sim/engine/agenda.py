"""Effects that ask a question, and so wait on the table until the game can stop for them."""

from typing import Any

from citadels_sim.engine.machine import Seat, ask
from citadels_sim.engine.triggers import GO_ON, Program, end_of_effect, program_of
from citadels_sim.jit.kernels import cold_kernel, kernel
from citadels_sim.jit.memory import address_of, call, clear, copy, rarely
from citadels_sim.jit.records import Int8, Int16, Record, Row, row

MAX_WAITING = 32


class Waiting(Record):
    slot: Int8
    holder: Int8
    seat: Int8
    rival: Int8  # who set it off
    subject: Int16


class Agenda(Record):
    """The field `agenda` of the table of a game whose effects may ask. The first of its effects is under way."""

    length: Int8
    is_asking: bool
    asker: Int8  # its holder's number in the vocabulary ASKERS
    rival: Int8  # whom it is aimed at
    decision: Int8
    answer: Int8  # it may be a secret, so it is cleared before anyone is asked again
    place: Int8  # where the effect's code goes on
    left: Int16  # how often its step has still to ask
    effects: Row[Waiting] = row(MAX_WAITING)


@kernel
def wait(agenda: Agenda, program: Program, seat: Seat, subject: int, rival: Seat) -> None:
    if agenda.length < MAX_WAITING:
        last = agenda.effects[agenda.length]
        last.slot, last.holder = program.slot, program.holder
        last.seat, last.subject, last.rival = seat, subject, rival
        agenda.length += 1


@kernel
def ask_for_effects(state: Any, rules: Any) -> bool:
    """Carry on with any effects that wait. Return whether one has asked a question."""
    if not rarely(state.table.agenda.length != 0):
        return False
    log = state.log
    has_asked = _go_on(state, rules)
    state.log = log  # as in `fire`
    return has_asked


@cold_kernel
def _go_on(state: Any, rules: Any) -> bool:
    table, agenda = state.table, state.table.agenda
    state.is_in_effect = True
    while agenda.length and not agenda.is_asking:
        first = agenda.effects[0]
        program = program_of(rules, first.slot, first.holder)
        seat, subject, rival = int(first.seat), int(first.subject), int(first.rival)
        legal = call(
            program.code, address_of(state), address_of(table), rules, program, seat, subject, rival, GO_ON
        )
        end_of_effect(state)
        agenda.answer = 0
        if legal:
            agenda.is_asking, agenda.asker, state._has_asked = True, program.asker, True
            ask(state, seat, agenda.decision, legal)
        else:
            _drop_first(agenda)
    state.is_in_effect, state.chained = False, 0
    return bool(agenda.is_asking)


@kernel
def _drop_first(agenda: Agenda) -> None:
    agenda.length -= 1
    for place in range(agenda.length):
        copy(agenda.effects[place], agenda.effects[place + 1])
    clear(agenda.effects[agenda.length])
    agenda.asker = agenda.rival = agenda.decision = agenda.place = agenda.left = 0


@kernel
def answer_effect(state: Any, action: int) -> bool:
    """Return whether the question was an effect's. If so, the next `ask_for_effects` acts on the answer."""
    agenda = state.table.agenda
    if not rarely(agenda.is_asking):
        return False
    agenda.answer, agenda.is_asking = action, False
    return True
