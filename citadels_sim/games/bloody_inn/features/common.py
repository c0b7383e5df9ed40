"""The list that the features join, and the sums that several of them need."""

from citadels_sim.engine.features import Features
from citadels_sim.games.bloody_inn.options import AMPLE_SPACE, FAR_OFF, Outlook, Rules
from citadels_sim.games.bloody_inn.rules.evening import guests_to_come
from citadels_sim.games.bloody_inn.state import Player, Table
from citadels_sim.games.bloody_inn.words import PEASANT
from citadels_sim.jit.bits import Mask, bit, highest, only_if
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.memory import select

FEATURES = Features()


@kernel
def me(table: Table) -> Player:
    return table.players[table.seat]


@kernel
def best_money(rules: Rules, cards: Mask) -> int:
    """The pocket money of the highest in rank, or 0 if there are no cards."""
    return only_if(cards != 0, rules.money[highest(cards | bit(PEASANT))])


@kernel
def may_be_last_round(table: Table, rules: Rules) -> bool:
    return guests_to_come(table) < rules.seats


@kernel
def rounds_to_come(table: Table, rules: Rules) -> int:
    """Until the reshuffle, this supposes that five in eight of the guests yet to arrive will come again."""
    returning = table.exit_stack.cards + (5 * table.entrance_size >> 3)  # quicker than a floor division
    return rules.rounds_from[table.entrance_size + select(table.is_reshuffled, 0, returning)]


@kernel
def outlook(table: Table, rules: Rules) -> Outlook:
    """What each annex promises the deciding seat now."""
    rounds, space = rounds_to_come(table, rules), table.space[table.seat]
    return rules.outlooks[min(rounds, FAR_OFF)][min(space, AMPLE_SPACE)]
