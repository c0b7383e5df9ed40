"""The districts of 2016 that score extra points."""

from citadels_sim.engine.components.piles import Pile
from citadels_sim.engine.machine import Seat
from citadels_sim.games.citadels.options import MAX_CARDS, Rules
from citadels_sim.games.citadels.state import City, State, Table
from citadels_sim.games.citadels.words import COLOURS, Colour, Power
from citadels_sim.jit.bits import has, lowest, mask_of, members, only_if
from citadels_sim.jit.kernels import cold_kernel, kernel

SCORING_POWERS = mask_of([Power.BASILICA, Power.CAPITOL, Power.IVORY_TOWER, Power.MUSEUM, Power.WISHING_WELL])
_CAPITOL_DISTRICTS, _CAPITOL_POINTS = 3, 3
_IVORY_TOWER_POINTS = 5
_STATUE_POINTS = 5


@cold_kernel
def best_bonuses(table: Table, rules: Rules, city: City, may_haunt: bool) -> int:
    """Those that depend on the city alone, with the bonus for colours, and any Haunted Quarter at its best."""
    best = _for_colours(city, rules, Colour.PURPLE)
    if may_haunt and has(city.powers, Power.HAUNTED_CITY):
        for colour in range(Colour.PURPLE):
            best = max(best, _for_colours(city, rules, colour))
    museum = only_if(has(city.powers, Power.MUSEUM), table.exhibits)
    return best + museum + (_odd_costs(city, rules) if has(city.powers, Power.BASILICA) else 0)


@kernel
def _for_colours(city: City, rules: Rules, haunting: int) -> int:
    """With one purple district counted in the colour `haunting`."""
    fewest, most = MAX_CARDS, 0
    purples = city.of_colour[Colour.PURPLE] - (haunting != Colour.PURPLE)
    for colour in range(COLOURS):
        districts = purples if colour == Colour.PURPLE else city.of_colour[colour] + (colour == haunting)
        fewest, most = min(fewest, districts), max(most, districts)
    return (
        only_if(fewest > 0, rules.colour_bonus)
        + only_if(has(city.powers, Power.CAPITOL) and most >= _CAPITOL_DISTRICTS, _CAPITOL_POINTS)
        + only_if(has(city.powers, Power.IVORY_TOWER) and purples == 1, _IVORY_TOWER_POINTS)
        + only_if(has(city.powers, Power.WISHING_WELL), purples)
    )


@kernel
def _odd_costs(city: City, rules: Rules) -> int:
    odd = 0
    for district in members(city.cards.kinds):
        beautified = city.beautified.copies[district]
        odd += city.cards.copies[district] - beautified if rules.cost[district] & 1 else beautified
    return odd


@kernel
def _vault_points(hand: Pile, rules: Rules) -> int:
    vaults = hand.kinds & rules.with_power[Power.SECRET_VAULT]
    if vaults and not rules.vaults_stack:
        return rules.value[lowest(vaults)]
    points = 0
    for vault in members(vaults):
        points += int(rules.value[vault]) * hand.copies[vault]
    return points


@kernel
def final_bonuses(state: State, rules: Rules, seat: Seat) -> int:
    """Those that depend on the purse, the hand and the crown."""
    table, powers = state.table, state.table.cities[seat].powers
    return (
        only_if(has(powers, Power.IMPERIAL_TREASURY), table.gold[seat])
        + only_if(has(powers, Power.MAP_ROOM), table.hand_size[seat])
        + only_if(has(powers, Power.STATUE) and table.crown == seat, _STATUE_POINTS)
        + _vault_points(state.secrets[seat].hand, rules)
    )
