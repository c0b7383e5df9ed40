"""What a city is worth, what it earns, and what may be built in it."""

from citadels_sim.engine.bits import Mask, bit, count, has, only_if
from citadels_sim.engine.kernels import kernel
from citadels_sim.engine.machine import NOBODY, Seat
from citadels_sim.games.citadels.options import MAX_COST, Duplicates, Rules
from citadels_sim.games.citadels.rules.deck import add, remove
from citadels_sim.games.citadels.state import City, Pile, Table
from citadels_sim.games.citadels.words import COLOURS, Colour, District, Power


@kernel
def has_power(city: City, power: int) -> bool:
    """Two copies of a power do not stack."""
    return has(city.powers, power)


@kernel
def is_complete(table: Table, rules: Rules, seat: Seat) -> bool:
    return table.districts[seat] >= rules.districts_to_finish


@kernel
def income_of(table: Table, rules: Rules, seat: Seat, character: int) -> int:
    return table.income[rules.income_colour[character]][seat]


@kernel
def allowed_in(city: City, hand: Pile) -> Mask:
    """The cards of a hand that the rule against duplicates lets into this city."""
    return hand.kinds & ~city.barred


@kernel
def payable_with(rules: Rules, gold: int) -> Mask:
    return rules.costing_up_to[min(gold, MAX_COST)]


@kernel
def colours_shown(city: City, may_haunt: bool) -> int:
    """A Haunted City that takes a missing colour is no longer purple, so it helps only beside another purple."""
    if may_haunt and has_power(city, Power.HAUNTED_CITY) and city.of_colour[Colour.PURPLE] > 1:
        return min(COLOURS, count(city.colours) + 1)
    return count(city.colours)


@kernel
def update_score(table: Table, rules: Rules, seat: Seat, may_haunt: bool) -> None:
    city = table.cities[seat]
    table.scores[seat] = city.value + only_if(colours_shown(city, may_haunt) == COLOURS, rules.colour_bonus)
    if is_complete(table, rules, seat):
        table.scores[seat] += rules.first_bonus if table.first_finisher == seat else rules.finish_bonus


@kernel
def add_to_city(table: Table, rules: Rules, seat: Seat, district: District) -> None:
    city = table.cities[seat]
    if rules.power[district] == Power.HAUNTED_CITY and not has_power(city, Power.HAUNTED_CITY):
        city.haunted_since = table.round_number
    add(city.cards, district)
    _take_stock(table, rules, seat, district, 1)
    if is_complete(table, rules, seat) and table.first_finisher == NOBODY:
        table.first_finisher = seat
    update_score(table, rules, seat, True)


@kernel
def remove_from_city(table: Table, rules: Rules, seat: Seat, district: District) -> None:
    remove(table.cities[seat].cards, district)
    _take_stock(table, rules, seat, district, -1)
    update_score(table, rules, seat, True)


@kernel
def _take_stock(table: Table, rules: Rules, seat: Seat, district: District, change: int) -> None:
    """Bring up to date what follows from a city's cards, after one district came or went."""
    city, colour, power = table.cities[seat], rules.colour[district], rules.power[district]
    table.districts[seat] += change
    table.income[colour][seat] += change
    city.value += change * rules.value[district]
    city.of_colour[colour] += change
    city.colours = city.colours & ~bit(colour) | only_if(city.of_colour[colour] > 0, bit(colour))
    city.barred = only_if(rules.duplicates == Duplicates.FORBIDDEN, city.cards.kinds)
    if power != Power.NONE:
        stands = city.cards.kinds & rules.with_power[power] != 0
        city.powers = city.powers & ~bit(power) | only_if(stands, bit(power))
        for taxed in range(COLOURS):
            table.income[taxed][seat] = city.of_colour[taxed] + has_power(city, Power.SCHOOL_OF_MAGIC)
