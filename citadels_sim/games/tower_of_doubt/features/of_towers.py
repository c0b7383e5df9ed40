"""Features of a tower."""

from citadels_sim.games.tower_of_doubt.features.common import FEATURES
from citadels_sim.games.tower_of_doubt.options import Rules
from citadels_sim.games.tower_of_doubt.rules.markers import marked, rival_of
from citadels_sim.games.tower_of_doubt.state import Secret, Table
from citadels_sim.games.tower_of_doubt.words import NO_TOWER, TOWERS, UNSEEN
from citadels_sim.jit.bits import Mask, bit, only_if
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.memory import places_of
from citadels_sim.jit.vectors import SimdVector, looked_up, vector, where

number, truth = FEATURES.vector_of("tower"), FEATURES.set_of("tower")

_POSITIONS = tuple(range(1, TOWERS + 1))


@kernel
def _if_any(tower: int) -> Mask:
    return only_if(tower != NO_TOWER, bit(max(tower, 0)))


@number
def expected(table: Table, secret: Secret, rules: Rules) -> SimdVector:
    """Its expected value, given all the faces and the value that you have seen."""
    return looked_up(rules.beliefs[secret.clue].expected, secret.known)


@number
def two_chance(table: Table, secret: Secret, rules: Rules) -> SimdVector:
    """The chance that it is a 2, given the same."""
    return looked_up(rules.beliefs[secret.clue].two_chance, secret.known)


@number
def diamonds(table: Table, secret: Secret, rules: Rules) -> SimdVector:
    """The diamonds that you see on it, or -1 if it has vanished."""
    return where(places_of(secret.sight, UNSEEN), -1, vector(secret.sight))


@truth
def vanished(table: Table, secret: Secret, rules: Rules) -> Mask:
    """It is the vanished tower."""
    return _if_any(table.now.vanished)


@truth
def i_looked(table: Table, secret: Secret, rules: Rules) -> Mask:
    """You looked at it."""
    return _if_any(table.now.looked[table.seat])


@truth
def rival_looked(table: Table, secret: Secret, rules: Rules) -> Mask:
    """Your rival looked at it."""
    return _if_any(table.now.looked[rival_of(table.seat)])


@number
def markers(table: Table, secret: Secret, rules: Rules) -> SimdVector:
    """The markers on it."""
    return where(table.now.full, 2, where(marked(table.now), 1, 0))


@truth
def mine(table: Table, secret: Secret, rules: Rules) -> Mask:
    """You own it, so another marker would lock it."""
    return table.now.owned[table.seat]


@truth
def theirs(table: Table, secret: Secret, rules: Rules) -> Mask:
    """Your rival owns it, so a marker would steal it."""
    return table.now.owned[rival_of(table.seat)]


@number
def position(table: Table, secret: Secret, rules: Rules) -> SimdVector:
    """Its place in the row, from 1."""
    return vector(_POSITIONS)
