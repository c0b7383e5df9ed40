"""The start of a round: characters are put aside, and the rest are passed round."""

from citadels_sim.engine.bits import bit, has, lowest
from citadels_sim.engine.events import note
from citadels_sim.engine.kernels import kernel
from citadels_sim.engine.luck import branch, draw_member, restart
from citadels_sim.engine.machine import NOBODY, ask
from citadels_sim.engine.memory import clear
from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.seats import clockwise
from citadels_sim.games.citadels.state import DRAFTING, State
from citadels_sim.games.citadels.words import ALL_CHARACTERS, CHARACTERS, NOT_NAMED, Character, Decision, Next

SEVENTH_PICK = 6


@kernel
def begin_round(state: State, rules: Rules) -> int:
    table = state.table
    table.round_number += 1
    table.first_picker = table.crown
    table.called = DRAFTING
    table.killed = table.robbed = NOT_NAMED
    table.draft_step = table.face_up = table.revealed = table.unanswered = state.held = 0
    for character in range(CHARACTERS):
        state.holder[character] = table.shown_by[character] = NOBODY
    clear(table.shown)
    for seat in range(rules.seats):
        secret = state.secrets[seat]
        secret.characters = secret.set_aside = secret.picks_begun = 0
        secret.offered[0] = secret.offered[1] = secret.passed[0] = secret.passed[1] = 0
    note(state, Event.ROUND, (table.round_number, table.crown))
    _put_characters_aside(state, rules)
    return Next.DRAFT


@kernel
def _put_characters_aside(state: State, rules: Rules) -> None:
    restart(state.stream, branch(state.luck, state.table.round_number))
    state.face_down = draw_member(state.stream, ALL_CHARACTERS)
    state.pool = ALL_CHARACTERS & ~bit(state.face_down)
    note(state, Event.FACE_DOWN, (state.face_down,))
    for _ in range(rules.face_up_cards):
        character = draw_member(state.stream, state.pool)
        if character == Character.KING and not rules.king_face_up:
            character = draw_member(state.stream, state.pool & ~bit(Character.KING))
        state.pool &= ~bit(character)
        state.table.face_up |= bit(character)
        note(state, Event.FACE_UP, (character,))


@kernel
def offer_characters(state: State, rules: Rules) -> None:
    table = state.table
    seat = clockwise(rules, table.first_picker, rules.draft_place[table.draft_step])
    if has(rules.set_aside_steps, table.draft_step):
        ask(state, seat, Decision.SET_ASIDE, state.pool)
        return
    if table.draft_step == SEVENTH_PICK:
        state.pool |= bit(state.face_down)
    secret = state.secrets[seat]
    pick, pool = secret.picks_begun, state.pool
    secret.offered[pick] = secret.passed[pick] = pool
    secret.picks_begun = pick + 1
    ask(state, seat, Decision.PICK, pool)


@kernel
def take_character(state: State, rules: Rules, character: int) -> int:
    """Keep a character, or put it face down."""
    table = state.table
    secret = state.secrets[table.seat]
    if table.decision == Decision.PICK:
        secret.characters |= bit(character)
        state.held |= bit(character)
        state.holder[character] = table.seat
        state.tally.picks[character] += 1
        note(state, Event.PICK, (table.seat, character))
    else:
        secret.set_aside |= bit(character)
        note(state, Event.SET_ASIDE, (table.seat, character))
    state.pool &= ~bit(character)
    secret.passed[secret.picks_begun - 1] = state.pool
    table.draft_step += 1
    if table.draft_step < rules.draft_steps:
        return Next.DRAFT
    note(state, Event.FACE_DOWN, (lowest(state.pool),))
    return Next.CALL
