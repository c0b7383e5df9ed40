"""Features of another player."""

from citadels_sim.engine.components.seats import places_after
from citadels_sim.engine.machine import Seat
from citadels_sim.games.citadels.characters.rank_8 import exchangeable, giveable, seizable
from citadels_sim.games.citadels.features.common import FEATURES, within_reach
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.prices import dearest_of, payable_with
from citadels_sim.games.citadels.state import OUT_OF_REACH, Secret, Table
from citadels_sim.games.citadels.words import Character
from citadels_sim.jit.bits import Mask, bit, has
from citadels_sim.jit.vectors import SimdVector, larger, vector, where

feature = FEATURES.vector_of("seat")


@FEATURES.set_of("seat")
def myself(table: Table, secret: Secret, rules: Rules) -> Mask:
    """It is your own seat."""
    return bit(table.seat)


@feature
def their_gold(table: Table, secret: Secret, rules: Rules) -> SimdVector:
    """Their gold."""
    return vector(table.gold)


@feature
def their_hand(table: Table, secret: Secret, rules: Rules) -> SimdVector:
    """Cards in their hand."""
    return vector(table.hand_size)


@feature
def their_score(table: Table, secret: Secret, rules: Rules) -> SimdVector:
    """Their score so far, with a Haunted City at its best."""
    return vector(table.scores)


@feature
def their_to_go(table: Table, secret: Secret, rules: Rules) -> SimdVector:
    """Districts that their city lacks to be complete."""
    return larger(0, rules.city_size - vector(table.districts))


@feature
def their_price(table: Table, secret: Secret, rules: Rules) -> SimdVector:
    """The least that a Warlord with your gold would pay in their city, or 99 if he cannot hit it."""
    return where(within_reach(table), vector(table.least_price), OUT_OF_REACH)


@FEATURES.of("seat")
def their_prize(table: Table, secret: Secret, rules: Rules, seat: Seat) -> int:
    """About the most points that the cast's Marshal or Diplomat could take from them with your gold and city."""
    if has(rules.in_cast, Character.MARSHAL):
        return dearest_of(rules, seizable(table, rules, table.seat, seat))
    if not has(rules.in_cast, Character.DIPLOMAT):
        return 0
    wanted, own = exchangeable(table, rules, table.seat, seat), giveable(table, rules, table.seat, seat)
    cheapest_own = dearest_of(rules, own & -own)
    payable = wanted & payable_with(rules, cheapest_own + table.gold[table.seat])
    return max(0, dearest_of(rules, payable) - cheapest_own)


@FEATURES.of("seat")
def their_place(table: Table, secret: Secret, rules: Rules, seat: Seat) -> int:
    """How many seats clockwise from you they sit."""
    return places_after(rules, table.seat, seat)
