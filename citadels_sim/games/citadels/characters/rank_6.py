"""The Merchant, the Alchemist and the Trader."""

from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.player import gain_gold
from citadels_sim.games.citadels.state import State, Turn
from citadels_sim.games.citadels.words import Character, Colour
from citadels_sim.jit.bits import Mask, only_if
from citadels_sim.jit.kernels import kernel


@kernel
def take_merchants_gold(state: State, rules: Rules) -> int:
    return gain_gold(state, Event.BONUS, state.table.turn.seat, rules.merchant_gold)


@kernel
def refund_alchemist(state: State) -> None:
    """At the end of the turn."""
    turn = state.table.turn
    if turn.character == Character.ALCHEMIST and turn.paid > 0:
        gain_gold(state, Event.REFUND, turn.seat, turn.paid)


@kernel
def free_for_trader(turn: Turn, rules: Rules) -> Mask:
    """The districts that use none of his builds."""
    return only_if(turn.character == Character.TRADER, rules.of_colour[Colour.GREEN])
