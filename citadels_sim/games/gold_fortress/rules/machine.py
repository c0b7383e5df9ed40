"""The step machine: the way from each choice to the next decision."""

from citadels_sim.engine.events import note
from citadels_sim.engine.machine import Status, ask, end_game
from citadels_sim.engine.rng import Key
from citadels_sim.games.gold_fortress.narration import Event
from citadels_sim.games.gold_fortress.options import Rules
from citadels_sim.games.gold_fortress.rules.assumed import (
    gainable,
    legal_moves,
    payments_for,
    refill_sanctum,
    set_up,
)
from citadels_sim.games.gold_fortress.rules.known import (
    columns_for,
    gain,
    is_perfect,
    is_won,
    welcomable,
    welcome,
)
from citadels_sim.games.gold_fortress.rules.places import draw_task
from citadels_sim.games.gold_fortress.state import PLAYER, State
from citadels_sim.games.gold_fortress.words import Decision, Move
from citadels_sim.jit.bits import bit
from citadels_sim.jit.kernels import entry, kernel


@entry
def start(state: State, rules: Rules, key: Key) -> None:
    set_up(state, rules, key)
    begin_turn(state, rules)


@kernel
def begin_turn(state: State, rules: Rules) -> None:
    table = state.table
    note(state, Event.TURN, (table.turns + 1, table.mana_left, table.gained))
    moves = legal_moves(table, rules)
    ask(state, PLAYER, Decision.TURN, moves)
    if moves == 0:
        note(state, Event.STUCK, (table.gained,))
        end_game(state, Status.FINISHED, 0)


@kernel
def apply(state: State, rules: Rules, action: int) -> None:
    table, decision = state.table, state.table.decision
    if decision == Decision.TURN:
        _begin_action(state, rules, action)
    elif decision == Decision.WELCOME:
        table.chosen = action
        ask(state, PLAYER, Decision.COLUMN, columns_for(table.stand, rules, action))
    elif decision == Decision.COLUMN:
        welcome(state, rules, table.chosen, action)
        refill_sanctum(state)
        _end_turn(state, rules, Move.WELCOME)
    elif decision == Decision.GAIN:
        table.chosen = action
        ask(state, PLAYER, Decision.PAY, payments_for(table.stand, rules, action))
    else:
        gain(state, rules, table.chosen, action)
        _end_turn(state, rules, Move.GAIN)


@kernel
def _begin_action(state: State, rules: Rules, move: int) -> None:
    if move == Move.WELCOME:
        ask(state, PLAYER, Decision.WELCOME, welcomable(state.table))
    elif move == Move.GAIN:
        ask(state, PLAYER, Decision.GAIN, gainable(state.table, rules))
    else:
        draw_task(state)
        _end_turn(state, rules, Move.REVEAL)


@kernel
def _end_turn(state: State, rules: Rules, move: int) -> None:
    table = state.table
    table.turns += 1
    table.just_revealed = move == Move.REVEAL
    if is_won(table, rules):
        note(state, Event.PERFECT_WIN if is_perfect(table, rules) else Event.WIN, (table.mana_left,))
        end_game(state, Status.FINISHED, bit(PLAYER))
    else:
        begin_turn(state, rules)
