"""Features of a tower."""

from citadels_sim.engine.bits import has
from citadels_sim.engine.memory import select
from citadels_sim.games.tower_of_doubt.features.common import FEATURES
from citadels_sim.games.tower_of_doubt.options import Rules
from citadels_sim.games.tower_of_doubt.rules.markers import marked, rival_of
from citadels_sim.games.tower_of_doubt.state import Secret, Table
from citadels_sim.games.tower_of_doubt.words import UNSEEN

feature = FEATURES.of("tower")


@feature
def expected(table: Table, secret: Secret, rules: Rules, tower: int) -> float:
    """Its expected value, given all the faces and the value that you have seen."""
    return rules.beliefs[secret.clue].expected[secret.known[tower]]


@feature
def two_chance(table: Table, secret: Secret, rules: Rules, tower: int) -> float:
    """The chance that it is a 2, given the same."""
    return rules.beliefs[secret.clue].two_chance[secret.known[tower]]


@feature
def diamonds(table: Table, secret: Secret, rules: Rules, tower: int) -> int:
    """The diamonds that you see on it, or -1 if it has vanished."""
    return select(secret.sight[tower] == UNSEEN, -1, secret.sight[tower])


@feature
def vanished(table: Table, secret: Secret, rules: Rules, tower: int) -> bool:
    """It is the vanished tower."""
    return tower == table.now.vanished


@feature
def i_looked(table: Table, secret: Secret, rules: Rules, tower: int) -> bool:
    """You looked at it."""
    return tower == table.now.looked[table.seat]


@feature
def rival_looked(table: Table, secret: Secret, rules: Rules, tower: int) -> bool:
    """Your rival looked at it."""
    return tower == table.now.looked[rival_of(table.seat)]


@feature
def markers(table: Table, secret: Secret, rules: Rules, tower: int) -> int:
    """The markers on it."""
    return has(marked(table.now), tower) + has(table.now.full, tower)


@feature
def mine(table: Table, secret: Secret, rules: Rules, tower: int) -> bool:
    """You own it, so another marker would lock it."""
    return has(table.now.owned[table.seat], tower)


@feature
def theirs(table: Table, secret: Secret, rules: Rules, tower: int) -> bool:
    """Your rival owns it, so a marker would steal it."""
    return has(table.now.owned[rival_of(table.seat)], tower)


@feature
def position(table: Table, secret: Secret, rules: Rules, tower: int) -> int:
    """Its place in the row, from 1."""
    return tower + 1
