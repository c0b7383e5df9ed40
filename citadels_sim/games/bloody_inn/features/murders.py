"""Planning a kill together with its burial."""

from citadels_sim.games.bloody_inn.features.common import may_be_last_round, me
from citadels_sim.games.bloody_inn.options import Rules
from citadels_sim.games.bloody_inn.rules.targets import peasant_limit, seats_with_space
from citadels_sim.games.bloody_inn.state import Table
from citadels_sim.games.bloody_inn.words import PEASANT, Colour, Move
from citadels_sim.jit.bits import Mask, has, only_if
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.memory import select

_OVERNIGHT_WAGES = 2  # for those who stay on to help with the burial


@kernel
def has_another_action(table: Table, rules: Rules) -> bool:
    return has(rules.first_actions, table.actions_taken)


@kernel
def _within_means(table: Table, rules: Rules, hired: int) -> Mask:
    """Guests whom the hand can kill and, with this many more peasants, bury. Police do both jobs."""
    player = me(table)
    hand = player.hand
    for_both = hand.cards + player.crew[Colour.POLICE] + player.discount[Move.BURY] + hired
    return table.lodgers & rules.up_to_rank[min(hand.cards, for_both // 2)]


@kernel
def quick_victims(table: Table, rules: Rules) -> Mask:
    """Those who could be killed now and buried with tonight's other action."""
    can_bury = has_another_action(table, rules) & (seats_with_space(table, rules) != 0)
    return only_if(can_bury, _within_means(table, rules, 0))


@kernel
def _unwatched(table: Table, rules: Rules) -> Mask:
    """The guests whose death would leave no police in the rooms."""
    police = table.lodgers & rules.of_colour[Colour.POLICE]
    return select(police == 0, table.lodgers, only_if(table.police == 1, police))


@kernel
def slow_victims(table: Table, rules: Rules) -> Mask:
    """Those who could lie unburied until tomorrow night, and be buried then after a visit to the bistro."""
    player = me(table)
    hired = min(peasant_limit(player), table.bistro + player.hand.copies[PEASANT])
    is_solvent = player.cash + player.unwaged >= _OVERNIGHT_WAGES
    can_wait = is_solvent & (table.space[table.seat] > 0) & (not may_be_last_round(table, rules))
    return only_if(can_wait, _within_means(table, rules, hired) & _unwatched(table, rules))
