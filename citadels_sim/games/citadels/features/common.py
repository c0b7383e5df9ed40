"""The list that the features join, and the sums that several of them need."""

from citadels_sim.engine.features import Features
from citadels_sim.engine.machine import Seat
from citadels_sim.games.citadels.characters.warlord import open_cities
from citadels_sim.games.citadels.options import Duplicates, Rules
from citadels_sim.games.citadels.rules.building import affordable_outright, pays_as_printed
from citadels_sim.games.citadels.rules.city import allowed_in, has_power
from citadels_sim.games.citadels.rules.prices import payable_with
from citadels_sim.games.citadels.rules.scoring import top_scorers
from citadels_sim.games.citadels.state import DRAFTING, City, Secret, Table
from citadels_sim.games.citadels.words import Power
from citadels_sim.jit.bits import Mask
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.memory import largest, places_of

FEATURES = Features()


@kernel
def my_city(table: Table) -> City:
    return table.cities[table.seat]


@kernel
def rivals(table: Table, rules: Rules) -> Mask:
    return rules.rivals_of[table.seat]


@kernel
def leading_rivals(table: Table, rules: Rules) -> Mask:
    """All who tie for it, so that no seat number breaks the tie."""
    return top_scorers(table, rivals(table, rules))


@kernel
def nearest_rivals(table: Table, rules: Rules) -> Mask:
    """Those with the most districts."""
    return rivals(table, rules) & places_of(table.districts, largest(table.districts, rivals(table, rules)))


@kernel
def districts_to_go(table: Table, rules: Rules, seat: Seat) -> int:
    return max(0, rules.city_size - table.districts[seat])


@kernel
def playable_kinds(table: Table, secret: Secret) -> Mask:
    return allowed_in(my_city(table), secret.hand)


@kernel
def within_reach(table: Table) -> Mask:
    """The cities in which a Warlord with the deciding seat's gold could destroy something."""
    return open_cities(table, table.gold[table.seat])


@kernel
def is_my_turn(table: Table) -> bool:
    return (table.called != DRAFTING) & (table.turn.seat == table.seat)


@kernel
def within_means(table: Table, secret: Secret, rules: Rules) -> Mask:
    """The districts that the deciding seat can pay for without giving one up."""
    if not pays_as_printed(table, rules, table.seat):
        return affordable_outright(table, rules, table.seat, secret.hand.kinds)
    return payable_with(rules, table.gold[table.seat])


@kernel
def may_repeat(table: Table, rules: Rules) -> bool:
    """The deciding seat may build duplicates."""
    return (rules.duplicates == Duplicates.ALLOWED) | has_power(my_city(table), Power.QUARRY)
