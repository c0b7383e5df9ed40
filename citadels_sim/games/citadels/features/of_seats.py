"""Features of another player."""

from citadels_sim.engine.bits import has
from citadels_sim.engine.machine import Seat
from citadels_sim.engine.memory import select
from citadels_sim.games.citadels.features.common import FEATURES, districts_to_go, within_reach
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.state import OUT_OF_REACH, Secret, Table

feature = FEATURES.of("seat")


@feature
def myself(table: Table, secret: Secret, rules: Rules, seat: Seat) -> bool:
    """It is your own seat."""
    return seat == table.seat


@feature
def their_gold(table: Table, secret: Secret, rules: Rules, seat: Seat) -> int:
    """Their gold."""
    return table.gold[seat]


@feature
def their_hand(table: Table, secret: Secret, rules: Rules, seat: Seat) -> int:
    """Cards in their hand."""
    return table.hand_size[seat]


@feature
def their_score(table: Table, secret: Secret, rules: Rules, seat: Seat) -> int:
    """Their score so far, with a Haunted City at its best."""
    return table.scores[seat]


@feature
def their_to_go(table: Table, secret: Secret, rules: Rules, seat: Seat) -> int:
    """Districts that their city lacks to be complete."""
    return districts_to_go(table, rules, seat)


@feature
def their_price(table: Table, secret: Secret, rules: Rules, seat: Seat) -> int:
    """The least that a Warlord with your gold would pay in their city, or 99 if he cannot hit it."""
    return select(has(within_reach(table, rules), seat), table.least_price[seat], OUT_OF_REACH)
