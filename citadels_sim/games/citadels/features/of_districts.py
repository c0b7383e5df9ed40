"""Features of a district. All are 0 for the action `none`."""

from citadels_sim.games.citadels.characters.rank_8 import offers_for
from citadels_sim.games.citadels.decisions import Decision
from citadels_sim.games.citadels.features.common import FEATURES, may_repeat, my_city, within_means
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.building import affordable
from citadels_sim.games.citadels.rules.city import colours_shown, has_power
from citadels_sim.games.citadels.rules.prices import destroy_price
from citadels_sim.games.citadels.state import Secret, Table
from citadels_sim.games.citadels.words import COLOURS, Character, Colour, District, Power
from citadels_sim.jit.bits import Mask, bit, has, lowest, mask_of, members, only_if
from citadels_sim.jit.memory import rarely, select

feature = FEATURES.of("district")


_FROM_THE_HAND = mask_of(
    [
        Decision.BUILD,
        Decision.BUILD_NOW,
        Decision.REDRAW,
        Decision.LABORATORY,
        Decision.GIVE,
        Decision.SPEND,
        Decision.MUSEUM,
    ]
)
_FROM_A_RIVAL = mask_of([Decision.DESTROY, Decision.ACQUIRE, Decision.DEMOLISH])
_WORTH_A_SACRIFICE = 2  # points


@feature
def cost(table: Table, secret: Secret, rules: Rules, district: District) -> int:
    """Gold to build it."""
    return rules.cost[district]


@feature
def value(table: Table, secret: Secret, rules: Rules, district: District) -> int:
    """Its points."""
    return rules.value[district]


@feature
def has_a_power(table: Table, secret: Secret, rules: Rules, district: District) -> bool:
    """It does something besides scoring."""
    return has(rules.special, district)


@feature
def same_colour(table: Table, secret: Secret, rules: Rules, district: District) -> int:
    """Districts of its colour in your city."""
    return my_city(table).of_colour[rules.colour[district]]


@FEATURES.set_of("district")
def new_colour(table: Table, secret: Secret, rules: Rules) -> Mask:
    """Building it would raise your `colours`."""
    city = my_city(table)
    frees_haunting = only_if(city.of_colour[Colour.PURPLE] == 1, rules.of_colour[Colour.PURPLE])
    adds_haunting = rules.with_power[Power.HAUNTED_CITY]
    by_haunting = select(has_power(city, Power.HAUNTED_CITY), frees_haunting, adds_haunting)
    return only_if(colours_shown(city, True) < COLOURS, rules.not_of_colours[city.colours] | by_haunting)


@feature
def dead(table: Table, secret: Secret, rules: Rules, district: District) -> bool:
    """This copy can never be built: a forbidden duplicate, of a district in your city or of another card in
    your hand, or a Monument that comes too late."""
    is_spare = secret.hand.copies[district] > has(_FROM_THE_HAND, table.decision)
    is_barred = has(my_city(table).barred & ~rules.with_power[Power.SECRET_VAULT], district)
    return is_barred | (is_spare & (not may_repeat(table, rules)))


@feature
def price(table: Table, secret: Secret, rules: Rules, district: District) -> int:
    """In `destroy`, what the Warlord pays for it. Otherwise 0."""
    city = table.cities[table.turn.victim]
    return only_if(table.decision == Decision.DESTROY, destroy_price(city, rules, district))


@feature
def prize(table: Table, secret: Secret, rules: Rules, district: District) -> int:
    """In `acquire`, its points, less those of the cheapest district that the Diplomat can give for it.
    Otherwise 0."""
    if table.decision != Decision.ACQUIRE or not has(secret.legal, district):
        return 0
    if table.turn.character != Character.DIPLOMAT:
        return rules.value[district]
    return rules.value[district] - rules.value[lowest(offers_for(table, rules, district))]


@feature
def last_of_colour(table: Table, secret: Secret, rules: Rules, district: District) -> bool:
    """In `destroy`, `acquire` and `demolish`, it is its owner's only district of its colour."""
    city = table.cities[table.turn.victim]
    return has(_FROM_A_RIVAL, table.decision) & (city.of_colour[rules.colour[district]] == 1)


@FEATURES.set_of("district")
def wasteful(table: Table, secret: Secret, rules: Rules) -> Mask:
    """It is in your hand, you can pay for it only by giving up a district, and that gains under 2 points."""
    city, found = my_city(table), 0
    holds_necropolis = secret.hand.kinds & rules.with_power[Power.NECROPOLIS] != 0
    if not rarely(has_power(city, Power.FRAMEWORK) | holds_necropolis):
        return 0
    by_sacrifice = affordable(table, rules, table.seat, secret.hand.kinds) & ~within_means(
        table, secret, rules
    )
    for district in members(secret.hand.kinds & by_sacrifice):
        is_necropolis = has(rules.powers[district], Power.NECROPOLIS)
        frameworks = city.cards.kinds & rules.with_power[Power.FRAMEWORK]
        lost = lowest(city.cards.kinds if is_necropolis else frameworks)
        found |= only_if(rules.value[district] - rules.value[lost] < _WORTH_A_SACRIFICE, bit(district))
    return found
