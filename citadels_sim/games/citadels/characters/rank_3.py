"""The Magician, the Wizard and the Seer."""

from citadels_sim.engine.components.piles import remove
from citadels_sim.engine.components.seats import clockwise
from citadels_sim.engine.events import note
from citadels_sim.engine.machine import Seat
from citadels_sim.games.citadels.decisions import Decision
from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.building import affordable, break_ground, permitted
from citadels_sim.games.citadels.rules.deck import (
    draw,
    forget_hand,
    give_card,
    put_under,
    random_card,
    remove_from_hand,
    see_hand,
    take_card,
)
from citadels_sim.games.citadels.rules.player import ask_for_a_card, ask_player, others
from citadels_sim.games.citadels.state import State, Table
from citadels_sim.games.citadels.words import NO_CARD, District, Move, Next
from citadels_sim.jit.bits import Mask, below, bit, has, lowest
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.memory import places_of, swap

# Magician, who either swaps or redraws


@kernel
def ask_swap(state: State, rules: Rules) -> int:
    state.table.turn.unused &= ~bit(Move.REDRAW)
    return ask_player(state, Decision.SWAP, others(state.table, rules))


@kernel
def swap_hands(state: State, other: Seat) -> int:
    seat = state.table.turn.seat
    swap(state.secrets[seat].hand, state.secrets[other].hand)
    sizes = state.table.hand_size
    sizes[seat], sizes[other] = sizes[other], sizes[seat]
    forget_hand(state, seat)
    forget_hand(state, other)
    note(state, Event.SWAP, (seat, other))
    return Next.MOVE


@kernel
def ask_redraw(state: State) -> int:
    seat = state.table.turn.seat
    state.table.turn.unused &= ~bit(Move.SWAP)
    return ask_player(state, Decision.REDRAW, state.secrets[seat].hand.kinds | bit(NO_CARD))


@kernel
def redraw(state: State, district: District) -> int:
    """Put one more card under the deck, or stop and draw as many."""
    turn = state.table.turn
    if district == NO_CARD:
        draw(state, turn.seat, turn.redrawn)
        return Next.MOVE
    remove_from_hand(state, turn.seat, district)
    put_under(state, district)
    turn.redrawn += 1
    return ask_redraw(state)


# Wizard, who may also build duplicates: see `building`


@kernel
def others_with_cards(table: Table, rules: Rules) -> Mask:
    return others(table, rules) & ~places_of(table.hand_size, 0)


@kernel
def conjure(state: State, other: Seat) -> int:
    state.table.turn.victim = other
    see_hand(state, state.table.turn.seat, other)
    return ask_player(state, Decision.TAKE, state.secrets[other].hand.kinds)


@kernel
def take_seen_card(state: State, rules: Rules, district: District) -> int:
    table, seat, other = state.table, state.table.turn.seat, state.table.turn.victim
    secret = state.secrets[seat]
    table.watchers[other] &= ~bit(seat)  # only those who did not see it go lose track of the hand
    take_card(state, seat, other, district)
    table.watchers[other] |= bit(seat)
    remove(secret.seen, district)
    if has(permitted(table, secret, rules) & affordable(table, rules, seat, bit(district)), district):
        return ask_player(state, Decision.BUILD_NOW, bit(district) | bit(NO_CARD))
    return Next.MOVE


@kernel
def build_now(state: State, rules: Rules, district: District) -> int:
    return Next.MOVE if district == NO_CARD else break_ground(state, rules, district)


# Seer


@kernel
def foresee(state: State, rules: Rules) -> int:
    turn = state.table.turn
    turn.owed_a_card = others_with_cards(state.table, rules)
    for place in range(1, rules.seats):
        other = clockwise(rules, turn.seat, place)
        if has(turn.owed_a_card, other):
            take_card(state, turn.seat, other, random_card(state, other))
    return _ask_gift(state)


@kernel
def _ask_gift(state: State) -> int:
    turn = state.table.turn
    if not turn.owed_a_card:
        return Next.MOVE
    after_me = turn.owed_a_card & ~below(turn.seat)
    turn.victim = lowest(after_me if after_me else turn.owed_a_card)
    return ask_for_a_card(state, Decision.GIVE)


@kernel
def give_back(state: State, district: District) -> int:
    turn = state.table.turn
    give_card(state, turn.seat, turn.victim, district)
    turn.owed_a_card &= ~bit(turn.victim)
    return _ask_gift(state)
