"""The step machine: set-up, and the way from each choice to the next decision."""

from citadels_sim.engine.components.seats import is_solo
from citadels_sim.engine.machine import NOBODY
from citadels_sim.engine.rng import Key
from citadels_sim.games.bloody_inn.options import Rules
from citadels_sim.games.bloody_inn.rules.accomplices import call_accomplices, finish_paying, play_accomplice
from citadels_sim.games.bloody_inn.rules.annexes import name_builder, serve, take_key
from citadels_sim.games.bloody_inn.rules.evening import begin_round, deal_entrance, lodge, welcome_guests
from citadels_sim.games.bloody_inn.rules.money import launder
from citadels_sim.games.bloody_inn.rules.morning import (
    begin_morning,
    begin_payday,
    choose_payment,
    collect_fines,
    dismiss,
    settle_wages,
)
from citadels_sim.games.bloody_inn.rules.night import begin_action, end_action, offer_actions
from citadels_sim.games.bloody_inn.rules.piles import join_hand
from citadels_sim.games.bloody_inn.rules.scoring import score_game
from citadels_sim.games.bloody_inn.rules.targets import bury, name_corpse, name_victim, take_from_room
from citadels_sim.games.bloody_inn.state import State
from citadels_sim.games.bloody_inn.words import NO_CARD, PEASANT, ROOMS, Decision, Next
from citadels_sim.jit.bits import below, bit
from citadels_sim.jit.kernels import entry, kernel

STARTING_CHECKS, STARTING_PEASANTS = 1, 2
BARN_SPACE = 1
SOLO_BISTRO = 2


@entry
def start(state: State, rules: Rules, key: Key) -> None:
    table = state.table
    state.key = key
    for seat in range(rules.seats):
        player = table.players[seat]
        player.cash, player.checks, player.rooms = rules.starting_cash[seat], STARTING_CHECKS, bit(seat)
        table.space[seat] = BARN_SPACE
        for _ in range(STARTING_PEASANTS):
            join_hand(player, rules, PEASANT)
    for room in range(ROOMS):
        table.guest_in[room], table.served_by[room] = NO_CARD, NOBODY
    table.vacant_rooms, table.white_rooms = rules.open_rooms, rules.open_rooms & ~below(rules.seats)
    table.bistro = SOLO_BISTRO if is_solo(rules) else 0
    deal_entrance(state, rules)
    begin_round(state, rules)
    if welcome_guests(state, rules) == Next.ACTION:
        offer_actions(state, rules)


@kernel
def apply(state: State, rules: Rules, action: int) -> None:
    run_on(state, rules, _carry_out(state, rules, action))


@kernel
def run_on(state: State, rules: Rules, step: int) -> None:
    """Steps come in this order, and each may skip ahead."""
    if step == Next.PAY:
        step = call_accomplices(state, rules)
    if step == Next.PAID:
        step = finish_paying(state, rules)
    if step == Next.END_ACTION:
        step = end_action(state, rules)
    if step == Next.MORNING:
        step = begin_morning(state, rules)
    if step == Next.FINES:
        step = collect_fines(state, rules, Next.PAYDAY)
    if step == Next.PAYDAY:
        step = begin_payday(state, rules)
    while step == Next.WAGES:
        step = settle_wages(state, rules)
    if step == Next.EVENING:
        step = begin_round(state, rules)
    if step == Next.ARRIVALS:
        step = welcome_guests(state, rules)
    if step == Next.ACTION:
        step = offer_actions(state, rules)
    if step == Next.FINAL_FINES:
        step = collect_fines(state, rules, Next.SCORING)
    if step == Next.SCORING:
        score_game(state, rules)


@kernel
def _carry_out(state: State, rules: Rules, action: int) -> int:
    decision = state.table.decision
    if decision == Decision.LODGE:
        return lodge(state, rules, action)
    if decision == Decision.ACTION:
        return begin_action(state, rules, action)
    if decision == Decision.BRIBE or decision == Decision.KILL:
        return name_victim(state, rules, action)
    if decision == Decision.PAY:
        return play_accomplice(state, rules, action)
    if decision == Decision.DISMISS:
        return dismiss(state, rules, action)
    if decision == Decision.BUILD:
        return name_builder(state, rules, action)
    if decision == Decision.BURY:
        return name_corpse(state, rules, action)
    if decision == Decision.ROOM:
        return take_from_room(state, rules, action)
    if decision == Decision.SITE:
        return bury(state, rules, action)
    if decision == Decision.LAUNDER:
        return launder(state, rules, action)
    if decision == Decision.FINE:
        return choose_payment(state, action)
    if decision == Decision.KEY:
        return take_key(state, rules, action)
    return serve(state, action)
