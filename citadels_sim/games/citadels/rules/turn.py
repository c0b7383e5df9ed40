"""A turn is a run of moves: gather once, then build, with abilities and powers at any point."""

from citadels_sim.engine.machine import Seat
from citadels_sim.games.citadels.characters.income import take_income
from citadels_sim.games.citadels.characters.rank_1 import ask_assassin, ask_witch, resume_as_victim
from citadels_sim.games.citadels.characters.rank_2 import ask_thief, is_own_threat
from citadels_sim.games.citadels.characters.rank_3 import ask_redraw, ask_swap
from citadels_sim.games.citadels.characters.rank_5 import protect_if_bishop
from citadels_sim.games.citadels.characters.rank_6 import refund_alchemist
from citadels_sim.games.citadels.characters.warlord import open_cities
from citadels_sim.games.citadels.decisions import Decision
from citadels_sim.games.citadels.districts.powers import use_park, use_poor_house, use_smithy
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.building import buildable
from citadels_sim.games.citadels.rules.gathering import (
    GATHERING,
    finish_gathering,
    gather_cards,
    gather_gold,
    take_bonus,
)
from citadels_sim.games.citadels.rules.of_2016 import is_possible, make_move_of_2016
from citadels_sim.games.citadels.rules.player import ask_for_a_card, ask_player, note_end_of_turn
from citadels_sim.games.citadels.rules.triggers import act, can_act, in_turn
from citadels_sim.games.citadels.state import State
from citadels_sim.games.citadels.words import (
    FIRST_ACTION,
    FIRST_RANKS_ACTION,
    YES_OR_NO,
    Character,
    Move,
    Next,
    Trigger,
)
from citadels_sim.jit.bits import Mask, below, bit, has, mask_of, members, only_if
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.memory import rarely

_OF_POWERS = mask_of(
    [Move.LABORATORY, Move.SMITHY, Move.ARMORY, Move.MUSEUM, *range(FIRST_ACTION, FIRST_RANKS_ACTION)]
)
_NEEDING_A_CARD = mask_of([Move.REDRAW, Move.LABORATORY, Move.MUSEUM])
_SPECIAL = _NEEDING_A_CARD | mask_of([Move.SMITHY, Move.DESTROY])
_UNUSUAL = ~below(Move.END + 1)  # those of 2016, and of effects


@kernel
def begin_turn(state: State, rules: Rules, seat: Seat) -> int:
    table, turn = state.table, state.table.turn
    turn.seat, turn.character = seat, rules.character[table.called]
    turn.has_gathered = turn.has_paid = False
    turn.built = turn.redrawn = turn.paid = turn.beautified = turn.extra_builds = 0
    if rarely(has(table.held_up, table.called) | (table.called == table.killed)) and not is_own_threat(table):
        turn.is_held_up, turn.unused = True, GATHERING
        turn.builds_left = turn.income = 0
    else:
        _open_turn(state, rules)
    return Next.MOVE


@kernel
def _open_turn(state: State, rules: Rules) -> None:
    table, turn = state.table, state.table.turn
    turn.is_held_up = False
    turn.unused = GATHERING | rules.abilities[table.called] | _OF_POWERS
    turn.builds_left = rules.build_limit[table.called]
    turn.income = table.income[turn.seat][table.called]
    protect_if_bishop(table)
    in_turn(state, rules, Trigger.TURN)


@kernel
def hold_up(state: State, rules: Rules) -> int:
    """What follows gathering, in a turn that could do nothing else."""
    table = state.table
    if table.called == table.killed:
        table.turn.unused = bit(Move.END)
        return Next.MOVE
    if table.called == table.bewitched:
        return resume_as_victim(state)
    if table.turn.character == Character.WITCH:
        return ask_witch(state, rules)
    return ask_player(state, Decision.BRIBE, YES_OR_NO)


@kernel
def release(state: State, rules: Rules) -> int:
    _open_turn(state, rules)
    return finish_gathering(state, rules)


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
        moves &= ~only_if(open_cities(table, table.gold[seat]) == 0, bit(Move.DESTROY))
    if rarely(moves & _UNUSUAL != 0):
        for move in members(moves & _UNUSUAL):
            is_open = can_act(table, rules, move) if move >= FIRST_ACTION else is_possible(table, rules, move)
            moves &= ~only_if(not is_open, bit(move))
        moves &= ~only_if(has(moves, Move.CROWN), bit(Move.END))  # the Emperor must
    return moves


@kernel
def offer_moves(state: State, rules: Rules) -> None:
    ask_player(state, Decision.TURN, _legal_moves(state, rules))


@kernel
def make_move(state: State, rules: Rules, move: int) -> int:
    table, turn = state.table, state.table.turn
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
    if move == Move.BUILD:
        return ask_player(state, Decision.BUILD, buildable(table, state.secrets[turn.seat], rules))
    if move == Move.KILL:
        return ask_assassin(state, rules)
    if move == Move.ROB:
        return ask_thief(state, rules)
    if move == Move.SWAP:
        return ask_swap(state, rules)
    if move == Move.REDRAW:
        return ask_redraw(state)
    if move == Move.DESTROY:
        return ask_player(state, Decision.ATTACK, open_cities(table, table.gold[turn.seat]))
    if rarely(move > Move.END):
        if move < FIRST_ACTION:
            return make_move_of_2016(state, rules, move)
        act(state, rules, move)
        return Next.MOVE
    return use_smithy(state, rules) if move == Move.SMITHY else ask_for_a_card(state, Decision.LABORATORY)


@kernel
def end_turn(state: State, rules: Rules) -> int:
    if rarely(rules.is_extended | has(rules.triggers, Trigger.TURN_END)) and not state.table.turn.is_held_up:
        use_poor_house(state)
        use_park(state)
        in_turn(state, rules, Trigger.TURN_END)
        refund_alchemist(state)
    state.table.turn.built = 0
    note_end_of_turn(state)
    return Next.CALL
