"""The player whose turn it is: asking them, and the gold that comes and goes."""

from citadels_sim.engine.events import note
from citadels_sim.engine.machine import Seat, ask
from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.state import State, Table
from citadels_sim.games.citadels.words import Next
from citadels_sim.jit.bits import Mask
from citadels_sim.jit.kernels import kernel


@kernel
def ask_player(state: State, decision: int, legal: Mask) -> int:
    ask(state, state.table.turn.seat, decision, legal)
    return Next.WAIT


@kernel
def ask_for_a_card(state: State, decision: int) -> int:
    return ask_player(state, decision, state.secrets[state.table.turn.seat].hand.kinds)


@kernel
def others(table: Table, rules: Rules) -> Mask:
    return rules.rivals_of[table.turn.seat]


@kernel
def gain_gold(state: State, event: int, seat: Seat, gold: int) -> int:
    """From the bank."""
    state.table.gold[seat] += gold
    note(state, event, (seat, gold))
    return Next.MOVE


@kernel
def move_gold(table: Table, payer: Seat, payee: Seat, gold: int) -> None:
    table.gold[payer] -= gold
    table.gold[payee] += gold


@kernel
def pay_player(state: State, payer: Seat, payee: Seat, gold: int) -> None:
    move_gold(state.table, payer, payee, gold)
    note(state, Event.PAY, (payer, payee, gold))


@kernel
def note_end_of_turn(state: State) -> None:
    table, seat = state.table, state.table.turn.seat
    note(state, Event.END_TURN, (seat, table.gold[seat], table.hand_size[seat], table.scores[seat]))
