"""Features of a task that can be gained, and of a way to pay for it."""

from citadels_sim.games.gold_fortress.features.common import FEATURES
from citadels_sim.games.gold_fortress.options import Rules
from citadels_sim.games.gold_fortress.rules.assumed import has_glow_of_power
from citadels_sim.games.gold_fortress.state import Secret, Table
from citadels_sim.games.gold_fortress.symbols import total
from citadels_sim.games.gold_fortress.words import Payment, Treasure
from citadels_sim.jit.bits import count, members

of_treasure, of_payment = FEATURES.of("treasure"), FEATURES.of("payment")


@of_treasure
def asks(table: Table, secret: Secret, rules: Rules, task: Treasure) -> int:
    """The symbols that it asks for."""
    return total(rules.treasures.symbols[task])


@of_treasure
def asks_for_glow(table: Table, secret: Secret, rules: Rules, task: Treasure) -> bool:
    """Any tops that cover it also show the glow of power."""
    return has_glow_of_power(rules, rules.treasures.symbols[task])


@of_payment
def cards_paid(table: Table, secret: Secret, rules: Rules, payment: Payment) -> int:
    """How many cards it takes."""
    return count(payment)


@of_payment
def heights(table: Table, secret: Secret, rules: Rules, payment: Payment) -> int:
    """Cards in the columns that it takes from."""
    cards = 0
    for column in members(payment):
        cards += table.stand.height[column]
    return cards
