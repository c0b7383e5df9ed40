"""The step machine: set-up, and the way from each choice to the next decision."""

from citadels_sim.engine.events import BREAK, note
from citadels_sim.engine.machine import MAX_SEATS, NOBODY
from citadels_sim.engine.rng import Key, branch, restart, shuffle
from citadels_sim.games.citadels.characters.rank_1 import kill
from citadels_sim.games.citadels.characters.rank_2 import rob
from citadels_sim.games.citadels.characters.rank_3 import redraw, swap_hands
from citadels_sim.games.citadels.characters.rank_7 import keep_studied
from citadels_sim.games.citadels.characters.warlord import attack, destroy, rescue
from citadels_sim.games.citadels.decisions import Decision
from citadels_sim.games.citadels.districts.powers import use_laboratory
from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.building import build
from citadels_sim.games.citadels.rules.calls import call_next, close_round, end_round
from citadels_sim.games.citadels.rules.city import update_barred
from citadels_sim.games.citadels.rules.deck import draw
from citadels_sim.games.citadels.rules.draft import begin_round, offer_characters, take_character
from citadels_sim.games.citadels.rules.gathering import keep_card
from citadels_sim.games.citadels.rules.of_2016 import carry_out_of_2016
from citadels_sim.games.citadels.rules.paying import finish_build, offer_payments, pay_gold
from citadels_sim.games.citadels.rules.turn import end_turn, hold_up, make_move, offer_moves, release
from citadels_sim.games.citadels.state import OUT_OF_REACH, State
from citadels_sim.games.citadels.words import NO_CARD, NOT_NAMED, Next
from citadels_sim.jit.kernels import entry, kernel
from citadels_sim.jit.memory import copy, rarely

_DECK_KEY = 0  # each round's key is the branch with its number


@entry
def start(state: State, rules: Rules, key: Key) -> None:
    state.key = key
    state.table.first_finisher = state.tally.halfway_leader = NOBODY
    state.table.bewitched, state.table.turn.site = NOT_NAMED, NO_CARD
    state.table.deck_size = rules.deck_size
    copy(state.deck, rules.deck)
    restart(state.stream, branch(key, _DECK_KEY))
    shuffle(state.stream, state.deck, rules.deck_size)
    for place in range(rules.deck_size):
        note(state, Event.SHUFFLE, (state.deck[place],))
    for seat in range(MAX_SEATS):
        state.table.least_price[seat] = OUT_OF_REACH
    for seat in range(rules.seats):
        state.table.gold[seat] = rules.starting_gold + rules.extra_gold[seat]
        update_barred(state.table, rules, seat)
        draw(state, seat, rules.starting_cards)
    note(state, BREAK, (0,))
    # These come last, so that every other card is dealt as it would have been.
    for seat in range(rules.seats):
        draw(state, seat, rules.extra_cards[seat])
    begin_round(state, rules)
    offer_characters(state, rules)


@kernel
def apply(state: State, rules: Rules, action: int) -> None:
    run_on(state, rules, _carry_out(state, rules, action))


@kernel
def run_on(state: State, rules: Rules, step: int) -> None:
    if step == Next.PAY:
        step = offer_payments(state, rules)
    if step == Next.PAY_GOLD:
        step = pay_gold(state, rules)
    if step == Next.FINISH_BUILD:
        step = finish_build(state, rules)
    if step == Next.HOLD_UP:
        step = hold_up(state, rules)
    if step == Next.RELEASE:
        step = release(state, rules)
    if step == Next.END_TURN:
        step = end_turn(state, rules)
    if step == Next.CALL:
        step = call_next(state, rules)
    if step == Next.END_ROUND:
        step = end_round(state, rules)
    if step == Next.CLOSE_ROUND:
        step = close_round(state, rules)
    if step == Next.NEW_ROUND:
        step = begin_round(state, rules)
    if step == Next.DRAFT:
        offer_characters(state, rules)
    elif step == Next.MOVE:
        offer_moves(state, rules)


@kernel
def _carry_out(state: State, rules: Rules, action: int) -> int:
    decision = state.table.decision
    if decision == Decision.TURN:
        return make_move(state, rules, action)
    if decision == Decision.PICK or decision == Decision.SET_ASIDE:
        return take_character(state, rules, action)
    if decision == Decision.BUILD:
        return build(state, rules, action)
    if decision == Decision.KEEP:
        if rarely(state.table.turn.is_studying):
            return keep_studied(state, action)
        return keep_card(state, rules, action)
    if decision == Decision.KILL:
        return kill(state, action)
    if decision == Decision.ROB:
        return rob(state, action)
    if decision == Decision.SWAP:
        return swap_hands(state, action)
    if decision == Decision.REDRAW:
        return redraw(state, action)
    if decision == Decision.ATTACK:
        return attack(state, rules, action)
    if decision == Decision.DESTROY:
        return destroy(state, rules, action)
    if decision == Decision.RESCUE:
        return rescue(state, rules, action)
    if rarely(decision > Decision.LABORATORY):
        return carry_out_of_2016(state, rules, action)
    return use_laboratory(state, rules, action)
