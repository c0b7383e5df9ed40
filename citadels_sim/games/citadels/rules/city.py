"""What a city is worth, what it earns, and what may be built in it."""

from citadels_sim.engine.components.piles import Pile, add, remove
from citadels_sim.engine.machine import NOBODY, Seat
from citadels_sim.games.citadels.districts.bonuses import SCORING_POWERS, best_bonuses
from citadels_sim.games.citadels.options import Duplicates, Rules
from citadels_sim.games.citadels.rules.prices import least_price
from citadels_sim.games.citadels.rules.triggers import actions_of
from citadels_sim.games.citadels.state import City, Table
from citadels_sim.games.citadels.words import COLOURS, Colour, District, Move, Power
from citadels_sim.jit.bits import Mask, bit, count, has, members, only_if
from citadels_sim.jit.kernels import cold_kernel, kernel
from citadels_sim.jit.memory import rarely

_TOO_MANY_FOR_A_MONUMENT = 5


@kernel
def has_power(city: City, power: int) -> bool:
    """Two copies of a power do not stack."""
    return has(city.powers, power)


@kernel
def cards_in(table: Table, seat: Seat) -> int:
    """A city's districts, with a Monument as one."""
    return table.districts[seat] - has_power(table.cities[seat], Power.MONUMENT)


@kernel
def names_taken(city: City, rules: Rules) -> Mask:
    """What the rule against duplicates keeps out of a city. A Quarry lifts that only for building."""
    return only_if(rules.duplicates == Duplicates.FORBIDDEN, city.cards.kinds)


@kernel
def unbuildable(table: Table, rules: Rules, seat: Seat) -> Mask:
    is_too_large = cards_in(table, seat) >= _TOO_MANY_FOR_A_MONUMENT
    return rules.with_power[Power.SECRET_VAULT] | only_if(is_too_large, rules.with_power[Power.MONUMENT])


@kernel
def allowed_in(city: City, hand: Pile) -> Mask:
    """The cards of a hand that may be built in this city."""
    return hand.kinds & ~city.barred


@kernel
def colours_shown(city: City, may_haunt: bool) -> int:
    """A Haunted City that changes colour is no longer purple, so it helps only beside another purple."""
    if rarely(may_haunt & has_power(city, Power.HAUNTED_CITY)) and city.of_colour[Colour.PURPLE] > 1:
        return min(COLOURS, count(city.colours) + 1)
    return count(city.colours)


@kernel
def update_score(table: Table, rules: Rules, seat: Seat, may_haunt: bool) -> None:
    """Effects may take points away, but no score is below 0."""
    city = table.cities[seat]
    bonuses = only_if(colours_shown(city, may_haunt) == COLOURS, rules.colour_bonus)
    if rarely(city.powers & SCORING_POWERS != 0):
        bonuses = best_bonuses(table, rules, city, may_haunt)
    if has(table.completed, seat):
        bonuses += rules.first_bonus if table.first_finisher == seat else rules.finish_bonus
    table.scores[seat] = max(city.value + city.points + bonuses, 0)


@kernel
def add_to_city(table: Table, rules: Rules, seat: Seat, district: District) -> None:
    city = table.cities[seat]
    add(city.cards, district)
    city.dearer &= ~bit(district)
    _take_stock(table, rules, seat, district, 1)
    city.colours |= bit(rules.colour[district])
    if not has(rules.special, district):
        price = rules.base_price[district] + has_power(city, Power.GREAT_WALL)
        table.least_price[seat] = min(table.least_price[seat], price)
    else:
        if has(rules.powers[district], Power.HAUNTED_CITY) and not has_power(city, Power.HAUNTED_CITY):
            city.haunted_since = table.round_number
        _review_powers(table, rules, seat, district)
    if rarely(table.districts[seat] >= rules.city_size):
        table.completed |= bit(seat)
        if table.first_finisher == NOBODY:
            table.first_finisher = seat
    update_barred(table, rules, seat)
    update_score(table, rules, seat, True)


@cold_kernel
def add_artists_gold(table: Table, rules: Rules, seat: Seat, district: District) -> None:
    city = table.cities[seat]
    add(city.beautified, district)
    city.value += 1
    _review_artists_gold(city, district)
    table.least_price[seat] = least_price(city, rules)
    update_score(table, rules, seat, True)


@kernel
def _review_artists_gold(city: City, district: District) -> None:
    is_on_all = 0 < city.beautified.copies[district] == city.cards.copies[district]
    city.dearer = city.dearer & ~bit(district) | only_if(is_on_all, bit(district))


@kernel
def update_barred(table: Table, rules: Rules, seat: Seat) -> None:
    city = table.cities[seat]
    city.barred = names_taken(city, rules)
    if rarely(rules.is_extended):
        duplicates = only_if(not has_power(city, Power.QUARRY), city.barred)
        city.barred = duplicates | unbuildable(table, rules, seat)


@kernel
def remove_from_city(table: Table, rules: Rules, seat: Seat, district: District) -> None:
    city, colour = table.cities[seat], rules.colour[district]
    remove(city.cards, district)
    if rarely(has(city.beautified.kinds, district)):
        if has(city.dearer, district):
            remove(city.beautified, district)
            city.value -= 1
        _review_artists_gold(city, district)
    _take_stock(table, rules, seat, district, -1)
    city.colours &= ~only_if(city.of_colour[colour] == 0, bit(colour))
    _review_powers(table, rules, seat, district)
    update_barred(table, rules, seat)
    update_score(table, rules, seat, True)


@kernel
def _take_stock(table: Table, rules: Rules, seat: Seat, district: District, change: int) -> None:
    """Bring a city's counts up to date, after one district came or went."""
    city, colour = table.cities[seat], rules.colour[district]
    table.districts[seat] += change
    table.income[seat][rules.taxed_by[colour]] += change
    city.value += change * rules.value[district]
    city.of_colour[colour] += change


@kernel
def _review_powers(table: Table, rules: Rules, seat: Seat, district: District) -> None:
    """Work out afresh all that a district's powers bear on, after it came or went."""
    city = table.cities[seat]
    for power in members(rules.powers[district] & ~bit(Power.NONE)):
        stands = city.cards.kinds & rules.with_power[power] != 0
        if power == Power.MONUMENT:
            table.districts[seat] += int(stands) - int(has_power(city, Power.MONUMENT))
        city.powers = city.powers & ~bit(power) | only_if(stands, bit(power))
        if power == Power.SCHOOL_OF_MAGIC:
            for taxed in range(Colour.PURPLE):
                table.income[seat][rules.taxed_by[taxed]] = city.of_colour[taxed] + stands
    city.moves = only_if(has_power(city, Power.LABORATORY), bit(Move.LABORATORY))
    city.moves |= only_if(has_power(city, Power.SMITHY), bit(Move.SMITHY))
    city.moves |= only_if(has_power(city, Power.ARMORY), bit(Move.ARMORY))
    city.moves |= only_if(has_power(city, Power.MUSEUM), bit(Move.MUSEUM))
    city.moves |= actions_of(city, rules)
    table.least_price[seat] = least_price(city, rules)
