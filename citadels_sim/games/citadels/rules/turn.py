"""A turn is a run of moves: gather once, then build, with abilities and powers at any point."""

from citadels_sim.engine.bits import Mask, bit, has, mask_of, only_if
from citadels_sim.engine.events import note
from citadels_sim.engine.kernels import kernel
from citadels_sim.engine.machine import Seat, ask
from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.building import buildable
from citadels_sim.games.citadels.rules.characters import (
    ask_assassin,
    ask_redraw,
    ask_swap,
    ask_thief,
    take_bonus,
    take_income,
)
from citadels_sim.games.citadels.rules.gathering import GATHERING, gather_cards, gather_gold
from citadels_sim.games.citadels.rules.powers import use_smithy
from citadels_sim.games.citadels.rules.warlord import open_cities
from citadels_sim.games.citadels.state import State
from citadels_sim.games.citadels.words import Decision, Move, Next

_OF_POWERS = mask_of([Move.LABORATORY, Move.SMITHY])
_NEEDING_A_CARD = mask_of([Move.REDRAW, Move.LABORATORY])
_SPECIAL = _OF_POWERS | mask_of([Move.REDRAW, Move.DESTROY])


@kernel
def begin_turn(state: State, rules: Rules, seat: Seat) -> int:
    table, turn = state.table, state.table.turn
    is_alive = table.called != table.killed
    turn.seat = seat
    turn.has_gathered = False
    turn.unused = GATHERING | only_if(is_alive, rules.abilities[table.called] | _OF_POWERS)
    turn.builds_left = only_if(is_alive, rules.build_limit[table.called])
    turn.income = table.income[seat][table.called]
    turn.built = turn.redrawn = 0
    return Next.MOVE


@kernel
def _legal_moves(state: State, rules: Rules) -> Mask:
    table, turn = state.table, state.table.turn
    seat = turn.seat
    moves = turn.unused & (~_OF_POWERS | table.cities[seat].moves)
    moves &= ~only_if(turn.income == 0, bit(Move.INCOME))
    if has(moves, Move.BUILD):
        moves &= ~only_if(buildable(table, state.secrets[seat], rules) == 0, bit(Move.BUILD))
    if moves & _SPECIAL:
        moves &= ~only_if(table.hand_size[seat] == 0, _NEEDING_A_CARD)
        moves &= ~only_if(table.gold[seat] < rules.smithy_price, bit(Move.SMITHY))
        moves &= ~only_if(open_cities(table, rules, table.gold[seat]) == 0, bit(Move.DESTROY))
    return moves


@kernel
def offer_moves(state: State, rules: Rules) -> None:
    ask(state, state.table.turn.seat, Decision.TURN, _legal_moves(state, rules))


@kernel
def make_move(state: State, rules: Rules, move: int) -> int:
    table, turn = state.table, state.table.turn
    secret = state.secrets[turn.seat]
    turn.unused &= ~bit(move)
    if move == Move.END:
        return Next.END_TURN
    if move == Move.GOLD:
        return gather_gold(state, rules)
    if move == Move.CARDS:
        return gather_cards(state, rules)
    if move == Move.INCOME:
        return take_income(state)
    if move == Move.BONUS:
        return take_bonus(state, rules)
    if move == Move.SMITHY:
        return use_smithy(state, rules)
    if move == Move.BUILD:
        ask(state, turn.seat, Decision.BUILD, buildable(table, secret, rules))
    elif move == Move.KILL:
        ask_assassin(state)
    elif move == Move.ROB:
        ask_thief(state)
    elif move == Move.SWAP:
        ask_swap(state, rules)
    elif move == Move.REDRAW:
        ask_redraw(state)
    elif move == Move.DESTROY:
        ask(state, turn.seat, Decision.ATTACK, open_cities(table, rules, table.gold[turn.seat]))
    else:
        ask(state, turn.seat, Decision.LABORATORY, secret.hand.kinds)
    return Next.WAIT


@kernel
def end_turn(state: State) -> int:
    table, seat = state.table, state.table.turn.seat
    note(state, Event.END_TURN, (seat, table.gold[seat], table.hand_size[seat], table.scores[seat]))
    return Next.CALL
