"""Paying for an action."""

from citadels_sim.engine.events import note
from citadels_sim.engine.machine import ask
from citadels_sim.games.bloody_inn.narration import Event
from citadels_sim.games.bloody_inn.options import Rules
from citadels_sim.games.bloody_inn.rules.annexes import raise_annex
from citadels_sim.games.bloody_inn.rules.piles import send_away
from citadels_sim.games.bloody_inn.state import Player, State
from citadels_sim.games.bloody_inn.words import NO_CARD, Decision, Kind, Move, Next, Power
from citadels_sim.jit.bits import Mask, below, bit, has, lowest, only_if, several
from citadels_sim.jit.kernels import kernel


@kernel
def stayers(player: Player, rules: Rules, move: int) -> Mask:
    """The accomplices who return to the hand after this move."""
    everyone_stays = (move == Move.BURY) & has(player.powers, Power.CHAPEL)
    return rules.of_colour[move] | only_if(everyone_stays, below(NO_CARD))


@kernel
def call_accomplices(state: State, rules: Rules) -> int:
    """As many as the targets' rank. The player may stop short of that by up to the discount."""
    table, action = state.table, state.table.action
    least = action.rank - table.players[table.seat].discount[action.move]
    while action.played < action.rank:
        actions = action.playable | only_if(action.played >= least, bit(NO_CARD))
        if several(actions):
            ask(state, table.seat, Decision.PAY, actions)
            return Next.WAIT
        if actions == bit(NO_CARD):
            break
        _play(state, rules, lowest(actions))
    return Next.PAID


@kernel
def play_accomplice(state: State, rules: Rules, card: Kind) -> int:
    if card == NO_CARD:
        return Next.PAID
    _play(state, rules, card)
    return Next.PAY


@kernel
def _play(state: State, rules: Rules, card: Kind) -> None:
    table, action, player = state.table, state.table.action, state.table.players[state.table.seat]
    if has(stayers(player, rules, action.move), card):
        action.used[card] += 1  # accomplices are played together, so each counts once
        note(state, Event.PLAY, (table.seat, card))
    else:
        send_away(table, rules, card)
        note(state, Event.SPEND, (table.seat, card))
    action.played += 1
    action.playable &= ~only_if(action.used[card] == player.hand.copies[card], bit(card))


@kernel
def finish_paying(state: State, rules: Rules) -> int:
    return raise_annex(state, rules) if state.table.action.move == Move.BUILD else Next.END_ACTION
