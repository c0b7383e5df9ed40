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
from citadels_sim.games.citadels.rules.city import income_of
from citadels_sim.games.citadels.rules.gathering import GATHERING, gather_cards, gather_gold
from citadels_sim.games.citadels.rules.powers import use_smithy
from citadels_sim.games.citadels.rules.warlord import can_destroy, open_cities
from citadels_sim.games.citadels.state import State
from citadels_sim.games.citadels.words import Decision, Move, Next, Power

_USABLE_POWERS = mask_of([Power.LABORATORY, Power.SMITHY])


@kernel
def begin_turn(state: State, rules: Rules, seat: Seat) -> int:
    table, turn = state.table, state.table.turn
    is_alive = table.called != table.killed
    turn.seat = seat
    turn.has_gathered = False
    turn.unused = GATHERING | only_if(is_alive, rules.abilities[table.called])
    turn.unused_powers = only_if(is_alive, _USABLE_POWERS)
    turn.builds_left = only_if(is_alive, rules.build_limit[table.called])
    turn.income = income_of(table, rules, seat, table.called)
    turn.built = turn.redrawn = 0
    return Next.MOVE


@kernel
def _legal_moves(state: State, rules: Rules) -> Mask:
    table, turn = state.table, state.table.turn
    seat, moves = turn.seat, turn.unused
    moves &= ~only_if(turn.income == 0, bit(Move.INCOME))
    if has(moves, Move.BUILD):
        moves &= ~only_if(buildable(table, state.secrets[seat], rules) == 0, bit(Move.BUILD))
    if has(moves, Move.REDRAW) and table.hand_size[seat] == 0:
        moves &= ~bit(Move.REDRAW)
    if has(moves, Move.DESTROY) and not can_destroy(table, rules):
        moves &= ~bit(Move.DESTROY)
    powers = table.cities[seat].powers & turn.unused_powers
    if powers:
        moves |= only_if(has(powers, Power.LABORATORY) and table.hand_size[seat] > 0, bit(Move.LABORATORY))
        moves |= only_if(
            has(powers, Power.SMITHY) and table.gold[seat] >= rules.smithy_price, bit(Move.SMITHY)
        )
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
        ask(state, turn.seat, Decision.ATTACK, open_cities(table, rules))
    else:
        ask(state, turn.seat, Decision.LABORATORY, secret.hand.kinds)
    return Next.WAIT


@kernel
def end_turn(state: State) -> int:
    table, seat = state.table, state.table.turn.seat
    note(state, Event.END_TURN, (seat, table.gold[seat], table.hand_size[seat], table.scores[seat]))
    return Next.CALL
