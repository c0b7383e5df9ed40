"""The draft of characters, and the Theater's exchange that follows it."""

from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.city import has_power
from citadels_sim.games.citadels.rules.player import ask_player
from citadels_sim.games.citadels.state import DRAFTING, Decision, State, Table
from citadels_sim.games.citadels.words import NOT_NAMED, RANKS, Character, Next, Power, Rank
from citadels_sim.kit import ask, below, bit, clear, draw_member, has, kernel, lowest, note, restart
from citadels_sim.kit.advanced import NOBODY, Seat, branch, clockwise, only_if, rarely, several


@kernel
def offer_theater(state: State, rules: Rules) -> int:
    for seat in range(rules.seats):
        if has_power(state.table.cities[seat], Power.THEATER):
            state.table.turn.seat = seat
            return ask_player(state, Decision.THEATER, below(rules.seats))
    return Next.CALL


@kernel
def choose_partner(state: State, other: Seat) -> int:
    turn = state.table.turn
    if other == turn.seat:
        return Next.CALL
    turn.victim, held = other, state.secrets[turn.seat].characters
    return ask_player(state, Decision.TRADE, held) if several(held) else trade(state, lowest(held))


@kernel
def trade(state: State, gave: int) -> int:
    seat, other = state.table.turn.seat, state.table.turn.victim
    got = draw_member(state.stream, state.secrets[other].characters)
    state.table.swapped = bit(seat) | bit(other)
    change_character(state, seat, gave, got)
    change_character(state, other, got, gave)
    note(state, Event.THEATER, (seat, other, gave, got))
    return Next.CALL


@kernel
def change_character(state: State, seat: Seat, gave: int, got: int) -> None:
    secret = state.secrets[seat]
    secret.gave, secret.got = bit(gave), bit(got)
    secret.characters = secret.characters & ~bit(gave) | bit(got)
    state.holder[got] = seat


# The start of a round: characters are put aside, and the rest are passed round.


@kernel
def begin_round(state: State, rules: Rules) -> int:
    table = state.table
    table.round_number += 1
    table.first_picker = table.crown
    table.called = DRAFTING
    table.killed = table.robbed = NOT_NAMED
    table.draft_step = table.face_up = table.revealed = table.unanswered = table.protected = state.held = 0
    for rank in range(RANKS):
        state.holder[rank] = table.shown_by[rank] = NOBODY
    clear(table.shown)
    for seat in range(rules.seats):
        secret = state.secrets[seat]
        secret.characters = secret.set_aside = secret.picks_begun = 0
        secret.offered[0] = secret.offered[1] = secret.passed[0] = secret.passed[1] = 0
    if rarely(rules.is_extended | (rules.triggers != 0)):
        _clear_marks(state, rules)
    note(state, Event.ROUND, (table.round_number, table.crown))
    _put_characters_aside(state, rules)
    return Next.DRAFT


@kernel
def _clear_marks(state: State, rules: Rules) -> None:
    """All that the 2016 edition and effects leave on characters."""
    table = state.table
    table.bewitched, table.swapped = NOT_NAMED, 0
    table.held_up = only_if(has(rules.in_cast, Character.WITCH), bit(Rank.ONE))
    clear(table.warrants)
    clear(table.threats)
    clear(table.guessed_right)
    clear(table.guessed_wrong)
    for seat in range(rules.seats):
        secret = state.secrets[seat]
        secret.real_warrant = secret.real_threat = secret.gave = secret.got = 0


@kernel
def _put_characters_aside(state: State, rules: Rules) -> None:
    restart(state.stream, branch(state.key, state.table.round_number))
    state.pool = rules.all_ranks
    if not rules.face_up_first:
        state.face_down = _put_face_down(state)
    for _ in range(rules.face_up_cards):
        rank = draw_member(state.stream, state.pool)
        if rank == Rank.FOUR and not rules.king_face_up:
            rank = draw_member(state.stream, state.pool & ~bit(Rank.FOUR))
        state.pool &= ~bit(rank)
        state.table.face_up |= bit(rank)
        note(state, Event.FACE_UP, (rank,))
    if rules.face_up_first:
        state.face_down = _put_face_down(state)


@kernel
def _put_face_down(state: State) -> int:
    rank = draw_member(state.stream, state.pool)
    state.pool &= ~bit(rank)
    note(state, Event.FACE_DOWN, (rank,))
    return rank


@kernel
def is_drafting(table: Table, rules: Rules) -> bool:
    return (table.called == DRAFTING) & (table.draft_step < rules.draft_steps)


@kernel
def offer_characters(state: State, rules: Rules) -> None:
    table = state.table
    seat = clockwise(rules, table.first_picker, rules.draft_place[table.draft_step])
    if has(rules.set_aside_steps, table.draft_step):
        ask(state, seat, Decision.SET_ASIDE, state.pool)
        return
    if table.draft_step == rules.last_card_step:
        state.pool |= bit(state.face_down)
    if rarely(table.draft_step == rules.discard_step):
        _put_face_down(state)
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
    return offer_theater(state, rules) if rules.with_power[Power.THEATER] else Next.CALL
