"""What districts cost, and what rank 8 may touch and pays, with the Keep, Great Wall and Artist's gold."""

from citadels_sim.games.citadels.options import MAX_COST, Rules
from citadels_sim.games.citadels.state import OUT_OF_REACH, City, Table
from citadels_sim.games.citadels.words import District, Power
from citadels_sim.jit.bits import Mask, count, has, highest, lowest, members, only_if
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.memory import rarely, smallest


@kernel
def safe_from_rank_8(table: Table) -> Mask:
    return table.completed | table.protected


@kernel
def dearest_of(rules: Rules, districts: Mask) -> int:
    """The highest cost, or 0 if there are none."""
    return only_if(districts != 0, rules.cost[highest(districts | 1)])


@kernel
def payable_with(rules: Rules, gold: int) -> Mask:
    return rules.costing_up_to[min(gold, MAX_COST)]


@kernel
def cost_in(city: City, rules: Rules, district: District) -> int:
    return rules.cost[district] + has(city.dearer, district)


@kernel
def costing_at_most(city: City, rules: Rules, gold: int) -> Mask:
    """With the Artist's gold. The limit may be negative."""
    plain = only_if(gold >= 0, payable_with(rules, max(gold, 0)))
    dearer = only_if(gold >= 1, payable_with(rules, max(gold - 1, 0)))
    return plain & ~city.dearer | dearer & city.dearer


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
    price = rules.beautified_price[district] if has(city.dearer, district) else rules.base_price[district]
    return price + has(walled_in(city, rules), district)


@kernel
def least_price(city: City, rules: Rules) -> int:
    raised = city.dearer | walled_in(city, rules)
    if not rarely(raised != 0):
        return min(smallest(rules.base_price, targets_in(city, rules)), OUT_OF_REACH)
    least = OUT_OF_REACH
    for district in members(targets_in(city, rules)):
        least = min(least, destroy_price(city, rules, district))
    return least
