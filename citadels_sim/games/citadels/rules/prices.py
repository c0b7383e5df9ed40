"""What rank 8 may touch, and what the Warlord pays, with the Keep, the Great Wall and the Artist's gold."""

from citadels_sim.engine.bits import Mask, count, has, lowest, members, only_if
from citadels_sim.engine.kernels import kernel
from citadels_sim.engine.memory import rarely
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.state import OUT_OF_REACH, City, Table
from citadels_sim.games.citadels.words import District, Power


@kernel
def safe_from_rank_8(table: Table) -> Mask:
    return table.completed | table.protected


@kernel
def is_beautified(city: City, district: District) -> bool:
    """Of the copy that would leave the city first, which is a plain one if there is one."""
    return rarely(has(city.beautified.kinds, district)) and (
        city.beautified.copies[district] == city.cards.copies[district]
    )


@kernel
def cost_in(city: City, rules: Rules, district: District) -> int:
    return rules.cost[district] + is_beautified(city, district)


@kernel
def targets_in(city: City, rules: Rules) -> Mask:
    return city.cards.kinds & ~rules.with_power[Power.KEEP]


@kernel
def walled_in(city: City, rules: Rules) -> Mask:
    """The districts that a Great Wall makes dearer: all but itself, unless there is a second."""
    walls = city.cards.kinds & rules.with_power[Power.GREAT_WALL]
    if not walls:
        return 0
    stands_alone = count(walls) == 1 and city.cards.copies[lowest(walls)] == 1
    return city.cards.kinds & ~only_if(stands_alone, walls)


@kernel
def destroy_price(city: City, rules: Rules, district: District) -> int:
    price = rules.beautified_price[district] if is_beautified(city, district) else rules.base_price[district]
    return price + has(walled_in(city, rules), district)


@kernel
def least_price(city: City, rules: Rules) -> int:
    least = OUT_OF_REACH
    for district in members(targets_in(city, rules)):
        least = min(least, destroy_price(city, rules, district))
    return least
