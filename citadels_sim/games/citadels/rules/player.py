"""A player's gold and hand, and the deck."""

from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import DECK_RING, Rules
from citadels_sim.games.citadels.state import Secret, State, Table
from citadels_sim.games.citadels.words import District, Next
from citadels_sim.kit import Pile, ask, bit, clear, copy, draw_below, has, kernel, lowest, members, note
from citadels_sim.kit.advanced import Mask, Seat, add, nth_card, places_of, rarely, remove


@kernel
def ask_player(state: State, decision: int, legal: Mask) -> int:
    ask(state, state.table.turn.seat, decision, legal)
    return Next.WAIT


@kernel
def ask_for_a_card(state: State, decision: int) -> int:
    return ask_player(state, decision, state.secrets[state.table.turn.seat].hand.kinds)


@kernel
def others(table: Table, rules: Rules) -> Mask:
    return rules.rivals_of[table.turn.seat]


@kernel
def gain_gold(state: State, event: int, seat: Seat, gold: int) -> int:
    """From the bank."""
    state.table.gold[seat] += gold
    note(state, event, (seat, gold))
    return Next.MOVE


@kernel
def move_gold(table: Table, payer: Seat, payee: Seat, gold: int) -> None:
    table.gold[payer] -= gold
    table.gold[payee] += gold


@kernel
def pay_player(state: State, payer: Seat, payee: Seat, gold: int) -> None:
    move_gold(state.table, payer, payee, gold)
    note(state, Event.PAY, (payer, payee, gold))


@kernel
def note_end_of_turn(state: State) -> None:
    table, seat = state.table, state.table.turn.seat
    note(state, Event.END_TURN, (seat, table.gold[seat], table.hand_size[seat], table.scores[seat]))


# Moving cards between the deck and the hands.


@kernel
def copies_among(pile: Pile, districts: Mask) -> int:
    copies = 0
    for district in members(pile.kinds & districts):
        copies += pile.copies[district]
    return copies


@kernel
def add_to_hand(state: State, seat: Seat, district: District) -> None:
    add(state.secrets[seat].hand, district)
    state.table.hand_size[seat] += 1


@kernel
def remove_from_hand(state: State, seat: Seat, district: District) -> None:
    """Face down, so that whoever saw this hand can no longer be sure of any card."""
    remove(state.secrets[seat].hand, district)
    state.table.hand_size[seat] -= 1
    forget_hand(state, seat)


@kernel
def play_from_hand(state: State, seat: Seat, district: District) -> None:
    """Face up."""
    remove(state.secrets[seat].hand, district)
    state.table.hand_size[seat] -= 1
    if rarely(state.table.watchers[seat] != 0):
        for watcher in members(state.table.watchers[seat]):
            if has(state.secrets[watcher].seen.kinds, district):
                remove(state.secrets[watcher].seen, district)


@kernel
def see_hand(state: State, seat: Seat, other: Seat) -> None:
    table, secret = state.table, state.secrets[seat]
    for earlier in members(secret.watching):
        table.watchers[earlier] &= ~bit(seat)
    table.watchers[other] |= bit(seat)
    secret.watching = bit(other)
    copy(secret.seen, state.secrets[other].hand)
    if state.log:
        for district in members(secret.seen.kinds):
            for _ in range(secret.seen.copies[district]):
                note(state, Event.SEE, (seat, other, district))


@kernel
def forget_hand(state: State, seat: Seat) -> None:
    if rarely(state.table.watchers[seat] != 0):
        for watcher in members(state.table.watchers[seat]):
            state.secrets[watcher].watching = 0
            clear(state.secrets[watcher].seen)
        state.table.watchers[seat] = 0


@kernel
def random_card(state: State, seat: Seat) -> District:
    """Of a hand that is not empty."""
    hand = state.secrets[seat].hand
    return nth_card(hand, draw_below(state.stream, hand.cards))


@kernel
def take_card(state: State, seat: Seat, other: Seat, district: District) -> None:
    remove_from_hand(state, other, district)
    add_to_hand(state, seat, district)
    note(state, Event.TAKE, (seat, other, district))


@kernel
def give_card(state: State, seat: Seat, other: Seat, district: District) -> None:
    remove_from_hand(state, seat, district)
    add_to_hand(state, other, district)
    note(state, Event.GIVE, (seat, other, district))


@kernel
def _around_ring(place: int) -> int:
    return place & (DECK_RING - 1)


@kernel
def take_top(state: State) -> District:
    district = state.deck[state.deck_top]
    state.deck_top = _around_ring(state.deck_top + 1)
    state.table.deck_size -= 1
    state.table.searcher = 0
    return district


@kernel
def _add_to_deck(state: State, district: District) -> None:
    state.deck[_around_ring(state.deck_top + state.table.deck_size)] = district
    state.table.deck_size += 1
    state.table.searcher = 0


@kernel
def put_under(state: State, district: District) -> None:
    _add_to_deck(state, district)
    note(state, Event.PUT_UNDER, (district,))


@kernel
def draw(state: State, seat: Seat, cards: int) -> None:
    """From a short deck, draw what is left."""
    for _ in range(min(cards, state.table.deck_size)):
        district = take_top(state)
        add_to_hand(state, seat, district)
        note(state, Event.DRAW, (seat, district))


# Cards that a player looks at, to keep some


@kernel
def look_at_top(state: State, seat: Seat, cards: int) -> None:
    secret = state.secrets[seat]
    secret.drawn_count = min(state.table.deck_size, cards)
    for place in range(secret.drawn_count):
        secret.drawn[place] = take_top(state)
        note(state, Event.LOOK, (seat, secret.drawn[place]))


@kernel
def drawn_kinds(secret: Secret) -> Mask:
    drawn = 0
    for place in range(secret.drawn_count):
        drawn |= bit(secret.drawn[place])
    return drawn


@kernel
def keep_drawn(state: State, seat: Seat, district: District) -> None:
    secret = state.secrets[seat]
    kept = lowest(places_of(secret.drawn, district))
    secret.drawn_count -= 1
    for place in range(secret.drawn_count):
        secret.drawn[place] = secret.drawn[place + (place >= kept)]
    add_to_hand(state, seat, district)
    note(state, Event.KEEP, (seat, district))


@kernel
def shuffle_drawn_back(state: State, seat: Seat) -> None:
    secret = state.secrets[seat]
    for place in range(secret.drawn_count):
        _add_to_deck(state, secret.drawn[place])
    secret.drawn_count = 0
    shuffle_deck(state)


@kernel
def shuffle_deck(state: State) -> None:
    deck = state.deck
    for place in range(1, state.table.deck_size):
        here = _around_ring(state.deck_top + place)
        there = _around_ring(state.deck_top + draw_below(state.stream, place + 1))
        deck[here], deck[there] = deck[there], deck[here]
    for place in range(state.table.deck_size):
        note(state, Event.SHUFFLE, (deck[_around_ring(state.deck_top + place)],))


@kernel
def see_deck(state: State, seat: Seat) -> None:
    searched = state.secrets[seat].searched
    clear(searched)
    for place in range(state.table.deck_size):
        add(searched, state.deck[_around_ring(state.deck_top + place)])
    state.table.searcher = state.secrets[seat].searcher = bit(seat)


@kernel
def take_from_deck(state: State, seat: Seat, district: District) -> None:
    """The top card takes its place, so shuffle the deck afterwards."""
    place = state.deck_top
    while state.deck[place] != district:
        place = _around_ring(place + 1)
    state.deck[place] = take_top(state)
    add_to_hand(state, seat, district)
    note(state, Event.KEEP, (seat, district))


@kernel
def take_from_seen_hand(state: State, seat: Seat, other: Seat, district: District) -> None:
    """Only those who did not see it go lose track of the hand."""
    table = state.table
    table.watchers[other] &= ~bit(seat)
    take_card(state, seat, other, district)
    table.watchers[other] |= bit(seat)
    remove(state.secrets[seat].seen, district)
