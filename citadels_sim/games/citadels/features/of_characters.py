"""Features of a character, with the draft's deductions."""

from citadels_sim.games.citadels.deductions import chances_held
from citadels_sim.games.citadels.features.common import FEATURES, leading_rivals, nearest_rivals, rivals
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.state import Secret, Table
from citadels_sim.jit.bits import Mask, count, members
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.vectors import LANES, VectorPair, larger, vector

feature = FEATURES.vector_of("character")

_RANKS = tuple(range(1, LANES + 1))


@kernel
def _average_chances(table: Table, secret: Secret, rules: Rules, seats: Mask) -> VectorPair:
    low, high = chances_held(table, secret, rules, seats, False)
    return low / count(seats), high / count(seats)


@feature
def rank(table: Table, secret: Secret, rules: Rules) -> VectorPair:
    """Its place in the order of calls, from 1."""
    return vector(_RANKS), vector(_RANKS) + LANES


@feature
def earns(table: Table, secret: Secret, rules: Rules) -> VectorPair:
    """The income that it would bring you."""
    return vector(table.income[table.seat]), vector(0)  # rank 9 has no income


@feature
def rival_earns(table: Table, secret: Secret, rules: Rules) -> VectorPair:
    """The most income that it would bring any rival."""
    most = vector(0)
    for seat in members(rivals(table, rules)):
        most = larger(vector(table.income[seat]), most)
    return most, vector(0)


@FEATURES.set_of("character")
def mine(table: Table, secret: Secret, rules: Rules) -> Mask:
    """You hold it."""
    return secret.characters


@feature
def held_chance(table: Table, secret: Secret, rules: Rules) -> VectorPair:
    """The chance that a rival holds it this round, from what you saw in the draft and if rivals pick at
    random. For a character on offer, the chance if you pass it on."""
    return chances_held(table, secret, rules, rivals(table, rules), False)


@feature
def leader_chance(table: Table, secret: Secret, rules: Rules) -> VectorPair:
    """The same chance, for the rival with the best score. Averaged over rivals who tie."""
    return _average_chances(table, secret, rules, leading_rivals(table, rules))


@feature
def finisher_chance(table: Table, secret: Secret, rules: Rules) -> VectorPair:
    """The same chance, for the rival nearest to finishing. Averaged over rivals who tie."""
    return _average_chances(table, secret, rules, nearest_rivals(table, rules))


@feature
def holder_gold(table: Table, secret: Secret, rules: Rules) -> VectorPair:
    """The gold that you can expect a rival who holds it to have, times the chance that one does."""
    return chances_held(table, secret, rules, rivals(table, rules), True)
