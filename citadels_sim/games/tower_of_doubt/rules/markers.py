"""Placing markers."""

from citadels_sim.engine.events import note
from citadels_sim.engine.machine import Seat
from citadels_sim.games.tower_of_doubt.narration import Event
from citadels_sim.games.tower_of_doubt.state import Round, State
from citadels_sim.games.tower_of_doubt.words import ALL_TOWERS
from citadels_sim.jit.bits import Mask, bit, has, several
from citadels_sim.jit.kernels import kernel


@kernel
def rival_of(seat: Seat) -> Seat:
    return 1 - seat


@kernel
def marked(now: Round) -> Mask:
    return now.owned[0] | now.owned[1]


@kernel
def open_towers(now: Round) -> Mask:
    return ALL_TOWERS & ~now.full


@kernel
def owns_two(now: Round, seat: Seat) -> bool:
    return several(now.owned[seat])


@kernel
def place(state: State, seat: Seat, tower: int) -> None:
    """The top marker owns a tower, and a second marker is its last."""
    now, rival = state.table.now, rival_of(seat)
    if state.log:
        cover = Event.LOCK if has(now.owned[seat], tower) else Event.STEAL
        note(state, cover if has(marked(now), tower) else Event.CLAIM, (seat, tower))
    now.full |= bit(tower) & marked(now)
    now.claimed[seat] |= bit(tower) & ~marked(now)
    now.owned[seat] |= bit(tower)
    now.owned[rival] &= ~bit(tower)
    state.table.tally.placements += 1
