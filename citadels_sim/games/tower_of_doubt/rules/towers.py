"""Setting the towers up, and looking at them."""

from itertools import permutations

import numpy as np

from citadels_sim.engine.events import note
from citadels_sim.engine.machine import Seat
from citadels_sim.engine.rng import Stream, draw_below
from citadels_sim.games.tower_of_doubt.narration import Event
from citadels_sim.games.tower_of_doubt.options import CLUE_OF_LOOK, CLUE_OF_SIGHT, Rules
from citadels_sim.games.tower_of_doubt.state import Secret, State
from citadels_sim.games.tower_of_doubt.words import (
    ALL_TOWERS,
    FRONT,
    LOOKED_AT,
    NO_TOWER,
    NO_VALUE,
    SEATS,
    SIDES,
    TOWERS,
    UNSEEN,
    UNTURNED,
    VALUES,
    turned,
)
from citadels_sim.jit.bits import Mask, bit, count
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.memory import clear, select

_ORDERS = np.array(list(permutations(range(TOWERS))), np.uint8)
_TURNED = np.array([[turned(faces, quarters) for quarters in range(SIDES)] for faces in UNTURNED], np.int8)
_ORDER_COUNT = len(_ORDERS)
_CLUE_OF_SIGHT = np.array(CLUE_OF_SIGHT)


@kernel
def shuffle_towers(state: State, stream: Stream) -> None:
    """Put them in a random order, each turned at random."""
    order, turns = draw_below(stream, _ORDER_COUNT), draw_below(stream, SIDES**TOWERS)
    for place in range(TOWERS):
        state.faces[place] = _TURNED[_ORDERS[order, place], turns >> 2 * place & 3]


@kernel
def show_towers(state: State, vanished: int) -> None:
    """Clear the markers, and let each player see the new row."""
    now = state.table.now
    clear(now)
    now.vanished = vanished
    for seat in range(SEATS):
        now.looked[seat] = NO_TOWER
        see_row(state, seat, vanished)


@kernel
def sight_at(state: State, seat: Seat, vanished: int, tower: int) -> int:
    return select(tower == vanished, UNSEEN, count(state.faces[tower] >> 2 * seat & FRONT))


@kernel
def clue_of_row(state: State, seat: Seat, vanished: int) -> int:
    clue = 0
    for tower in range(TOWERS):
        clue += _CLUE_OF_SIGHT[sight_at(state, seat, vanished, tower)]
    return clue


@kernel
def see_row(state: State, seat: Seat, vanished: int) -> None:
    secret = state.secrets[seat]
    for tower in range(TOWERS):
        secret.sight[tower] = secret.known[tower] = sight_at(state, seat, vanished, tower)
    secret.clue, secret.value_seen = clue_of_row(state, seat, vanished), NO_VALUE


@kernel
def value_of(state: State, tower: int) -> int:
    return count(state.faces[tower])


@kernel
def towers_to_look_at(state: State, rules: Rules) -> Mask:
    vanished = state.table.now.vanished
    return ALL_TOWERS if vanished == NO_TOWER or rules.peek_vanished else ALL_TOWERS & ~bit(vanished)


@kernel
def look(state: State, seat: Seat, tower: int) -> None:
    state.table.now.looked[seat] = tower
    learn_value(state.secrets[seat], tower, value_of(state, tower))
    note(state, Event.LOOK, (seat, tower, value_of(state, tower)))


@kernel
def learn_value(secret: Secret, tower: int, value: int) -> None:
    secret.value_seen, secret.known[tower] = value, LOOKED_AT
    secret.clue += CLUE_OF_LOOK * (1 + secret.sight[tower] * VALUES + value)
