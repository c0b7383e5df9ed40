"""What a city is worth, what it earns, and what may be built in it."""

from citadels_sim.engine.bits import Mask, bit, count, has, only_if
from citadels_sim.engine.kernels import kernel
from citadels_sim.engine.machine import NOBODY, Seat
from citadels_sim.engine.memory import select
from citadels_sim.games.citadels.options import MAX_COST, Duplicates, Rules
from citadels_sim.games.citadels.rules.deck import add, remove
from citadels_sim.games.citadels.state import Pile, Player, Table
from citadels_sim.games.citadels.words import COLOURS, Colour, District, Power


@kernel
def has_power(player: Player, power: int) -> bool:
    """Two copies of a power do not stack."""
    return has(player.powers, power)


@kernel
def is_complete(player: Player, rules: Rules) -> bool:
    return player.city.cards >= rules.districts_to_finish


@kernel
def income_of(player: Player, rules: Rules, character: int) -> int:
    return player.income[rules.income_colour[character]]


@kernel
def allowed_in(player: Player, rules: Rules, hand: Pile) -> Mask:
    """The cards of a hand that the rule against duplicates lets into this city."""
    return hand.kinds & ~only_if(rules.duplicates == Duplicates.FORBIDDEN, player.city.kinds)


@kernel
def payable_with(rules: Rules, gold: int) -> Mask:
    return rules.costing_up_to[min(gold, MAX_COST)]


@kernel
def colours_shown(player: Player, rules: Rules, may_haunt: bool) -> int:
    """A Haunted City that takes a missing colour is no longer purple, so it helps only beside another purple."""
    can_spare_it = has_power(player, Power.HAUNTED_CITY) & (player.of_colour[Colour.PURPLE] > 1)
    return min(COLOURS, count(player.colours) + (may_haunt & can_spare_it))


@kernel
def update_score(table: Table, rules: Rules, seat: Seat, may_haunt: bool) -> None:
    player = table.players[seat]
    finish_bonus = select(table.first_finisher == seat, rules.first_bonus, rules.finish_bonus)
    table.scores[seat] = (
        player.value
        + select(is_complete(player, rules), finish_bonus, 0)
        + select(colours_shown(player, rules, may_haunt) == COLOURS, rules.colour_bonus, 0)
    )


@kernel
def add_to_city(table: Table, rules: Rules, seat: Seat, district: District) -> None:
    player = table.players[seat]
    if rules.power[district] == Power.HAUNTED_CITY and not has_power(player, Power.HAUNTED_CITY):
        player.haunted_since = table.round_number
    add(player.city, district)
    _take_stock(player, rules, district, 1)
    if is_complete(player, rules) and table.first_finisher == NOBODY:
        table.first_finisher = seat
    update_score(table, rules, seat, True)


@kernel
def remove_from_city(table: Table, rules: Rules, seat: Seat, district: District) -> None:
    remove(table.players[seat].city, district)
    _take_stock(table.players[seat], rules, district, -1)
    update_score(table, rules, seat, True)


@kernel
def _take_stock(player: Player, rules: Rules, district: District, change: int) -> None:
    """Bring up to date what follows from the city, after one district came or went."""
    colour, power = rules.colour[district], rules.power[district]
    player.value += change * rules.value[district]
    player.of_colour[colour] += change
    player.income[colour] += change
    player.colours = player.colours & ~bit(colour) | only_if(player.of_colour[colour] > 0, bit(colour))
    if power != Power.NONE:
        stands = player.city.kinds & rules.with_power[power] != 0
        player.powers = player.powers & ~bit(power) | only_if(stands, bit(power))
        for taxed in range(COLOURS):
            player.income[taxed] = player.of_colour[taxed] + has_power(player, Power.SCHOOL_OF_MAGIC)
