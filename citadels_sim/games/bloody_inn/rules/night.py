"""Two actions for each player."""

from citadels_sim.engine.events import note
from citadels_sim.engine.machine import ask
from citadels_sim.games.bloody_inn.narration import Event
from citadels_sim.games.bloody_inn.options import Rules
from citadels_sim.games.bloody_inn.rules.money import exchanges
from citadels_sim.games.bloody_inn.rules.targets import most_rank, targets_of
from citadels_sim.games.bloody_inn.state import State, Table
from citadels_sim.games.bloody_inn.words import ACTIONS_A_NIGHT, Decision, Move, Next
from citadels_sim.jit.bits import bit, only_if
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.memory import clear


@kernel
def _if_possible(table: Table, rules: Rules, move: int) -> int:
    table.targets[move] = targets_of(table, rules, move)
    return only_if(table.targets[move] != 0, bit(move))


@kernel
def offer_actions(state: State, rules: Rules) -> int:
    table = state.table
    table.seat = rules.actor[table.first_player][table.actions_taken]
    moves = (
        _if_possible(table, rules, Move.BRIBE)
        | _if_possible(table, rules, Move.BUILD)
        | _if_possible(table, rules, Move.KILL)
        | _if_possible(table, rules, Move.BURY)
        | only_if(exchanges(table.players[table.seat], rules) != 0, bit(Move.LAUNDER))
        | bit(Move.PASS)
    )
    ask(state, table.seat, Decision.ACTION, moves)
    return Next.WAIT


@kernel
def begin_action(state: State, rules: Rules, move: int) -> int:
    table, seat = state.table, state.table.seat
    if move == Move.PASS:
        note(state, Event.PASS, (seat,))
        return Next.END_ACTION
    if move == Move.LAUNDER:
        ask(state, seat, Decision.LAUNDER, exchanges(table.players[seat], rules))
        return Next.WAIT
    action, player = table.action, table.players[seat]
    clear(action)
    action.move, action.most_rank, action.playable = move, most_rank(player, move), player.hand.kinds
    ask(state, seat, Decision.BRIBE + move, table.targets[move])  # they are in the moves' order
    return Next.WAIT


@kernel
def end_action(state: State, rules: Rules) -> int:
    state.table.actions_taken += 1
    return Next.ACTION if state.table.actions_taken < ACTIONS_A_NIGHT * rules.seats else Next.MORNING
