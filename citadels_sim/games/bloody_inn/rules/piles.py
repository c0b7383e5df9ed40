"""Moving cards about."""

from typing import Any

from citadels_sim.engine.bits import Mask, bit, members, only_if
from citadels_sim.engine.kernels import kernel
from citadels_sim.games.bloody_inn.options import Rules
from citadels_sim.games.bloody_inn.state import Pile, Table
from citadels_sim.games.bloody_inn.words import MAX_RANK, PEASANT, Kind


@kernel
def add(pile: Pile, rules: Rules, card: Kind) -> None:
    pile.cards += 1
    pile.of_colour[rules.colour[card]] += 1
    pile.copies[card] += 1
    pile.kinds |= bit(card)


@kernel
def remove(pile: Pile, rules: Rules, card: Kind) -> None:
    pile.cards -= 1
    pile.of_colour[rules.colour[card]] -= 1
    pile.copies[card] -= 1
    pile.kinds &= ~only_if(pile.copies[card] == 0, bit(card))


@kernel
def lay_out(pile: Pile, stack: Any) -> None:
    """Put a pile's cards in a row, to be shuffled."""
    place = 0
    for card in members(pile.kinds):
        for _ in range(pile.copies[card]):
            stack[place] = card
            place += 1


@kernel
def send_away(table: Table, rules: Rules, card: Kind) -> None:
    """An accomplice leaves the deciding seat's hand."""
    remove(table.players[table.seat].hand, rules, card)
    if card == PEASANT:
        table.bistro += 1
    else:
        add(table.exit_stack, rules, card)
