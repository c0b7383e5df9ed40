"""The characters are called in order, and then the round ends."""

from citadels_sim.engine.bits import bit, has
from citadels_sim.engine.events import note
from citadels_sim.engine.kernels import kernel
from citadels_sim.engine.machine import NOBODY, Seat
from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import KilledReveal, Rules
from citadels_sim.games.citadels.rules.characters import steal, take_crown
from citadels_sim.games.citadels.rules.scoring import score_game
from citadels_sim.games.citadels.rules.turn import begin_turn
from citadels_sim.games.citadels.state import State
from citadels_sim.games.citadels.words import CHARACTERS, NOT_NAMED, Character, Next


@kernel
def call_next(state: State, rules: Rules) -> int:
    table = state.table
    for character in range(table.called + 1, CHARACTERS):
        table.called = character
        seat = state.holder[character]
        if character == table.killed:
            if _call_killed(state, rules, character):
                return begin_turn(state, rules, seat)
        elif seat == NOBODY:
            _leave_unanswered(state, character)
        else:
            _reveal(state, seat, character)
            if character == table.robbed:
                steal(state, rules, seat)
            if character == Character.KING:
                take_crown(state, seat)
            return begin_turn(state, rules, seat)
    return Next.END_ROUND


@kernel
def _call_killed(state: State, rules: Rules, character: int) -> bool:
    """Whether the victim gets to gather. One who gathers cannot stay hidden."""
    seat = state.holder[character]
    must_answer = rules.killed_reveal == KilledReveal.WHEN_CALLED or rules.killed_gathers
    if seat == NOBODY:
        if must_answer:
            _leave_unanswered(state, character)
        return False
    if must_answer:
        _reveal(state, seat, character)
    state.tally.turns_killed += 1
    note(state, Event.TURN_LOST, (seat, character))
    return rules.killed_gathers


@kernel
def _leave_unanswered(state: State, character: int) -> None:
    if not has(state.table.face_up, character):
        state.table.unanswered |= bit(character)
        note(state, Event.UNANSWERED, (character,))


@kernel
def _reveal(state: State, seat: Seat, character: int) -> None:
    state.table.shown_by[character] = seat
    state.table.revealed |= bit(character)
    state.table.shown[seat] |= bit(character)
    note(state, Event.REVEAL, (seat, character))


@kernel
def end_round(state: State, rules: Rules) -> int:
    table = state.table
    if table.killed != NOT_NAMED and state.holder[table.killed] != NOBODY:
        victim = state.holder[table.killed]
        if table.shown_by[table.killed] == NOBODY:
            _reveal(state, victim, table.killed)
        if table.killed == Character.KING:
            take_crown(state, victim)
    if table.first_finisher == NOBODY and table.round_number < rules.max_rounds:
        return Next.NEW_ROUND
    score_game(state, rules)
    return Next.WAIT
