"""Features of the position."""

from citadels_sim.games.tower_of_doubt.features.common import FEATURES
from citadels_sim.games.tower_of_doubt.options import Rules
from citadels_sim.games.tower_of_doubt.rules.markers import rival_of
from citadels_sim.games.tower_of_doubt.state import Secret, Table
from citadels_sim.games.tower_of_doubt.words import SEATS, TOWERS
from citadels_sim.jit.bits import Mask, bit, count, lowest, members
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.memory import select
from citadels_sim.jit.records import Row

feature = FEATURES.of_position


@kernel
def _of_my_tower(table: Table, secret: Secret, beliefs: Row[float]) -> float:
    """Whoever decides owns one tower at most."""
    owned = table.now.owned[table.seat]
    return select(owned != 0, beliefs[secret.known[lowest(owned | bit(TOWERS - 1))]], 0.0)


@kernel
def _total(secret: Secret, beliefs: Row[float], towers: Mask) -> float:
    total = 0.0
    for tower in members(towers):
        total += beliefs[secret.known[tower]]
    return total


@feature
def starter(table: Table, secret: Secret, rules: Rules) -> bool:
    """You started this round."""
    return table.seat == table.starter


@feature
def placed(table: Table, secret: Secret, rules: Rules) -> int:
    """The markers that both players have placed this round."""
    return max(table.now.move_count - SEATS, 0)


@feature
def value_seen(table: Table, secret: Secret, rules: Rules) -> int:
    """The value of the tower that you looked at, or -1 before you look."""
    return secret.value_seen


@feature
def my_towers(table: Table, secret: Secret, rules: Rules) -> int:
    """The towers that you own: 0 or 1."""
    return count(table.now.owned[table.seat])


@feature
def my_expected(table: Table, secret: Secret, rules: Rules) -> float:
    """The expected value of the tower that you own, or 0."""
    return _of_my_tower(table, secret, rules.beliefs[secret.clue].expected)


@feature
def my_twos(table: Table, secret: Secret, rules: Rules) -> float:
    """The chance that you own a 2."""
    return _of_my_tower(table, secret, rules.beliefs[secret.clue].two_chance)


@feature
def rival_towers(table: Table, secret: Secret, rules: Rules) -> int:
    """The towers that your rival owns."""
    return count(table.now.owned[rival_of(table.seat)])


@feature
def rival_expected(table: Table, secret: Secret, rules: Rules) -> float:
    """The expected sum of your rival's towers."""
    return _total(secret, rules.beliefs[secret.clue].expected, table.now.owned[rival_of(table.seat)])


@feature
def rival_twos(table: Table, secret: Secret, rules: Rules) -> float:
    """The expected number of 2s that your rival owns."""
    return _total(secret, rules.beliefs[secret.clue].two_chance, table.now.owned[rival_of(table.seat)])


@feature
def twos_win(table: Table, secret: Secret, rules: Rules) -> bool:
    """Under these rules both 2s win a round."""
    return rules.twos_win


@feature
def chips(table: Table, secret: Secret, rules: Rules) -> int:
    """Your chips."""
    return table.scores[table.seat]


@feature
def rival_chips(table: Table, secret: Secret, rules: Rules) -> int:
    """Your rival's chips."""
    return table.scores[rival_of(table.seat)]
