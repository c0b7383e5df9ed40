"""A turn is a run of moves: gather once, then build, with abilities and powers at any point."""

from citadels_sim.engine.bits import Mask, bit, has, mask_of, only_if
from citadels_sim.engine.events import note
from citadels_sim.engine.kernels import kernel
from citadels_sim.engine.machine import Seat, ask
from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import AbilityTiming, Rules
from citadels_sim.games.citadels.rules.building import buildable
from citadels_sim.games.citadels.rules.characters import (
    ask_assassin,
    ask_redraw,
    ask_swap,
    ask_thief,
    income_due,
    take_bonus,
    take_income,
)
from citadels_sim.games.citadels.rules.city import has_power
from citadels_sim.games.citadels.rules.gathering import gather_cards, gather_gold
from citadels_sim.games.citadels.rules.powers import use_smithy
from citadels_sim.games.citadels.rules.warlord import open_cities
from citadels_sim.games.citadels.state import State
from citadels_sim.games.citadels.words import Decision, Move, Next, Power

_GATHERING = mask_of([Move.GOLD, Move.CARDS])
_POWERS = mask_of([Move.LABORATORY, Move.SMITHY])
_MAGIC = mask_of([Move.SWAP, Move.REDRAW])
_UNCONDITIONAL = mask_of([Move.KILL, Move.ROB, Move.SWAP])


@kernel
def begin_turn(state: State, rules: Rules, seat: Seat) -> int:
    table, turn = state.table, state.table.turn
    is_alive = table.called != table.killed
    turn.seat = seat
    turn.has_gathered = False
    turn.unused = only_if(is_alive, rules.abilities[table.called] | _POWERS)
    turn.builds_left = rules.build_limit[table.called] if is_alive else 0
    turn.built = turn.fresh_income = turn.redrawn = 0
    return Next.MOVE


@kernel
def _legal_moves(state: State, rules: Rules) -> Mask:
    table, turn = state.table, state.table.turn
    player = table.players[turn.seat]
    has_cards, any_time = player.hand_size > 0, rules.ability_timing == AbilityTiming.ANY_TIME
    possible = (
        _UNCONDITIONAL
        | only_if(any_time, bit(Move.BONUS))
        | only_if(income_due(table, rules) > 0, bit(Move.INCOME))
        | only_if(has_cards, bit(Move.REDRAW))
        | only_if(has_cards & has_power(player, rules, Power.LABORATORY), bit(Move.LABORATORY))
        | only_if(
            (player.gold >= rules.smithy_price) & has_power(player, rules, Power.SMITHY), bit(Move.SMITHY)
        )
    )
    # Where destroying ends the turn, the gathering that every turn needs must come first.
    if has(turn.unused, Move.DESTROY) and (any_time or turn.has_gathered):
        possible |= only_if(open_cities(table, rules) != 0, bit(Move.DESTROY))
    can_build = (turn.builds_left > 0) & (buildable(table, state.secrets[turn.seat], rules) != 0)
    return (
        (possible & turn.unused)
        | only_if(not turn.has_gathered, _GATHERING)
        | only_if(turn.has_gathered, bit(Move.END) | only_if(can_build, bit(Move.BUILD)))
    )


@kernel
def offer_moves(state: State, rules: Rules) -> None:
    ask(state, state.table.turn.seat, Decision.TURN, _legal_moves(state, rules))


@kernel
def make_move(state: State, rules: Rules, move: int) -> int:
    table, turn = state.table, state.table.turn
    secret = state.secrets[turn.seat]
    turn.unused &= ~(bit(move) | only_if(has(_MAGIC, move), _MAGIC))
    if move == Move.END:
        return Next.END_TURN
    if move == Move.GOLD:
        return gather_gold(state, rules)
    if move == Move.CARDS:
        return gather_cards(state, rules)
    if move == Move.INCOME:
        return take_income(state, rules)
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
    seat = state.table.turn.seat
    player = state.table.players[seat]
    note(state, Event.END_TURN, (seat, player.gold, player.hand_size, state.table.scores[seat]))
    return Next.CALL
