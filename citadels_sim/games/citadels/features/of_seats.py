"""Features of another player."""

from citadels_sim.engine.bits import Mask, bit
from citadels_sim.engine.lanes import Lanes, lanes, larger, where
from citadels_sim.games.citadels.features.common import FEATURES, within_reach
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.state import OUT_OF_REACH, Secret, Table

feature = FEATURES.lanes_of("seat")


@FEATURES.set_of("seat")
def myself(table: Table, secret: Secret, rules: Rules) -> Mask:
    """It is your own seat."""
    return bit(table.seat)


@feature
def their_gold(table: Table, secret: Secret, rules: Rules) -> Lanes:
    """Their gold."""
    return lanes(table.gold)


@feature
def their_hand(table: Table, secret: Secret, rules: Rules) -> Lanes:
    """Cards in their hand."""
    return lanes(table.hand_size)


@feature
def their_score(table: Table, secret: Secret, rules: Rules) -> Lanes:
    """Their score so far, with a Haunted City at its best."""
    return lanes(table.scores)


@feature
def their_to_go(table: Table, secret: Secret, rules: Rules) -> Lanes:
    """Districts that their city lacks to be complete."""
    return larger(0, rules.districts_to_finish - lanes(table.districts))


@feature
def their_price(table: Table, secret: Secret, rules: Rules) -> Lanes:
    """The least that a Warlord with your gold would pay in their city, or 99 if he cannot hit it."""
    return where(within_reach(table, rules), lanes(table.least_price), OUT_OF_REACH)
