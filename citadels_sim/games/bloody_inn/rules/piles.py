"""Moving cards about."""

from citadels_sim.engine.components.piles import Pile, add, remove
from citadels_sim.games.bloody_inn.options import Rules
from citadels_sim.games.bloody_inn.state import Player, Table
from citadels_sim.games.bloody_inn.words import PEASANT, Kind
from citadels_sim.jit.bits import members
from citadels_sim.jit.kernels import kernel


@kernel
def of_same_colour(pile: Pile, rules: Rules, card: Kind) -> int:
    """How many of a pile's cards have this card's colour."""
    return count_of_colour(pile, rules, rules.colour[card])


@kernel
def count_of_colour(pile: Pile, rules: Rules, colour: int) -> int:
    total = 0
    for kind in members(pile.kinds & rules.of_colour[colour]):
        total += pile.copies[kind]
    return total


@kernel
def join_hand(player: Player, rules: Rules, card: Kind) -> None:
    add(player.hand, card)
    player.crew[rules.colour[card]] += 1


@kernel
def leave_hand(player: Player, rules: Rules, card: Kind) -> None:
    remove(player.hand, card)
    player.crew[rules.colour[card]] -= 1


@kernel
def send_away(table: Table, rules: Rules, card: Kind) -> None:
    """An accomplice leaves the deciding seat's hand."""
    leave_hand(table.players[table.seat], rules, card)
    if card == PEASANT:
        table.bistro += 1
    else:
        add(table.exit_stack, card)
