"""Moving cards between the deck and the hands."""

from citadels_sim.engine.bits import bit, only_if
from citadels_sim.engine.events import note
from citadels_sim.engine.kernels import kernel
from citadels_sim.engine.machine import Seat
from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import DECK_RING
from citadels_sim.games.citadels.state import Pile, State
from citadels_sim.games.citadels.words import District


@kernel
def add(pile: Pile, district: District) -> None:
    pile.copies[district] += 1
    pile.kinds |= bit(district)


@kernel
def remove(pile: Pile, district: District) -> None:
    pile.copies[district] -= 1
    pile.kinds &= ~only_if(pile.copies[district] == 0, bit(district))


@kernel
def add_to_hand(state: State, seat: Seat, district: District) -> None:
    add(state.secrets[seat].hand, district)
    state.table.hand_size[seat] += 1


@kernel
def remove_from_hand(state: State, seat: Seat, district: District) -> None:
    remove(state.secrets[seat].hand, district)
    state.table.hand_size[seat] -= 1


@kernel
def _around_ring(place: int) -> int:
    return place & (DECK_RING - 1)


@kernel
def take_top(state: State) -> District:
    district = state.deck[state.deck_top]
    state.deck_top = _around_ring(state.deck_top + 1)
    state.table.deck_size -= 1
    return district


@kernel
def put_under(state: State, district: District) -> None:
    state.deck[_around_ring(state.deck_top + state.table.deck_size)] = district
    state.table.deck_size += 1
    note(state, Event.PUT_UNDER, (district,))


@kernel
def draw(state: State, seat: Seat, cards: int) -> None:
    """From a short deck, draw what is left."""
    for _ in range(min(cards, state.table.deck_size)):
        district = take_top(state)
        add_to_hand(state, seat, district)
        note(state, Event.DRAW, (seat, district))
