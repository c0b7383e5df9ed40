"""The characters are called in order, and then the round ends."""

from citadels_sim.engine.bits import below, bit, lowest, members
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
    while True:
        character = _call_until_held(state, rules)
        if character == CHARACTERS:
            return Next.END_ROUND
        seat = state.holder[character]
        if character != table.killed:
            _reveal(state, seat, character)
            if character == table.robbed:
                steal(state, rules, seat)
            if character == Character.KING:
                take_crown(state, seat)
            return begin_turn(state, rules, seat)
        if _victim_answers(rules):
            _reveal(state, seat, character)
        state.tally.turns_killed += 1
        note(state, Event.TURN_LOST, (seat, character))
        if rules.killed_gathers:
            return begin_turn(state, rules, seat)


@kernel
def _victim_answers(rules: Rules) -> bool:
    """One who gathers cannot stay hidden."""
    return rules.killed_reveal == KilledReveal.WHEN_CALLED or rules.killed_gathers


@kernel
def _call_until_held(state: State, rules: Rules) -> int:
    """The next held character, or CHARACTERS. Silence shows that those before it are face down."""
    table = state.table
    waiting = ~below(table.called + 1)
    character = lowest(state.held & waiting | bit(CHARACTERS))
    face_down = waiting & below(character) & ~table.face_up
    if not _victim_answers(rules) and table.killed != NOT_NAMED:
        face_down &= ~bit(table.killed)
    table.called = character
    table.unanswered |= face_down
    if state.log:
        for silent in members(face_down):
            note(state, Event.UNANSWERED, (silent,))
    return character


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
