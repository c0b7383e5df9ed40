"""The course of a game: the deal, the calls, and the action that answers each decision."""

from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import KilledReveal, Rules
from citadels_sim.games.citadels.rules.building import build
from citadels_sim.games.citadels.rules.city import review_city, score_game
from citadels_sim.games.citadels.rules.districts import use_laboratory
from citadels_sim.games.citadels.rules.draft import begin_round, offer_characters, take_character
from citadels_sim.games.citadels.rules.early_ranks import (
    ask_emperor,
    gathers_when_killed,
    kill,
    redraw,
    rob,
    spare_if_immune,
    steal,
    swap_hands,
    take_crown,
)
from citadels_sim.games.citadels.rules.late_ranks import (
    attack,
    destroy,
    keep_studied,
    rescue,
    take_late_favour,
)
from citadels_sim.games.citadels.rules.player import draw
from citadels_sim.games.citadels.rules.triggers import set_off
from citadels_sim.games.citadels.rules.turn import (
    begin_turn,
    carry_out_of_2016,
    close_turn,
    end_turn,
    finish_build,
    hold_up,
    keep_card,
    make_move,
    offer_moves,
    offer_payments,
    pay_gold,
    release,
)
from citadels_sim.games.citadels.state import OUT_OF_REACH, Decision, State
from citadels_sim.games.citadels.words import NO_CARD, NOT_NAMED, Character, Next, Rank, Trigger
from citadels_sim.kit import (
    answer_effect,
    ask_for_effects,
    below,
    bit,
    copy,
    entry,
    has,
    kernel,
    lowest,
    members,
    note,
    restart,
    shuffle,
)
from citadels_sim.kit.advanced import BREAK, MAX_SEATS, NOBODY, Key, Seat, branch, rarely


@kernel
def call_next(state: State, rules: Rules) -> int:
    table = state.table
    while True:
        rank = _call_until_held(state, rules)
        if rank == rules.ranks:
            return Next.END_ROUND
        seat = state.holder[rank]
        if rank == table.killed:
            spare_if_immune(state, rules, seat)
        if rank != table.killed:
            _reveal(state, seat, rank)
            if rank == table.robbed:
                steal(state, rules, seat)
            if rank == Rank.FOUR and not has(rules.in_cast, Character.EMPEROR):
                take_crown(state, rules, seat)
            return begin_turn(state, rules, seat)
        gathers = gathers_when_killed(state, rules, seat)
        if gathers or _victim_answers(rules):
            _reveal(state, seat, rank)
        state.tally.turns_killed += 1
        note(state, Event.TURN_LOST, (seat, rank))
        if gathers or _victim_answers(rules):
            set_off(state, rules, Trigger.KILLED, seat, bit(rank), NO_CARD, table.shown_by[Rank.ONE])
        if gathers:
            return begin_turn(state, rules, seat)


@kernel
def _victim_answers(rules: Rules) -> bool:
    """One who gathers cannot stay hidden."""
    return rules.killed_reveal == KilledReveal.WHEN_CALLED or rules.killed_gathers


@kernel
def _call_until_held(state: State, rules: Rules) -> int:
    """The next held character, or the rank after the last. Silence shows that those before it are face down."""
    table = state.table
    waiting = ~below(table.called + 1)
    rank = lowest(state.held & waiting | bit(rules.ranks))
    face_down = waiting & below(rank) & ~table.face_up
    if not _victim_answers(rules) and table.killed != NOT_NAMED:
        face_down &= ~bit(table.killed)
    table.called = rank
    table.unanswered |= face_down
    if state.log:
        for silent in members(face_down):
            note(state, Event.UNANSWERED, (silent,))
    return rank


@kernel
def _reveal(state: State, seat: Seat, rank: int) -> None:
    state.table.shown_by[rank] = seat
    state.table.revealed |= bit(rank)
    state.table.shown[seat] |= bit(rank)
    note(state, Event.REVEAL, (seat, rank))


@kernel
def end_round(state: State, rules: Rules) -> int:
    """What was put off because a character was killed."""
    table = state.table
    if table.killed == NOT_NAMED or state.holder[table.killed] == NOBODY:
        return Next.CLOSE_ROUND
    victim = state.holder[table.killed]
    if table.shown_by[table.killed] == NOBODY:  # any sooner, its effects would have given the victim away
        if rules.killed_reveal != KilledReveal.NEVER or table.killed == Rank.FOUR:
            _reveal(state, victim, table.killed)
        set_off(state, rules, Trigger.KILLED, victim, bit(table.killed), NO_CARD, table.shown_by[Rank.ONE])
    if table.killed == Rank.FOUR:
        take_late_favour(state, rules)
        if has(rules.in_cast, Character.EMPEROR):
            table.turn.seat = victim
            return ask_emperor(state, rules)
        take_crown(state, rules, victim)
    return Next.CLOSE_ROUND


@kernel
def close_round(state: State, rules: Rules) -> int:
    if state.table.first_finisher == NOBODY and state.table.round_number < rules.max_rounds:
        return Next.NEW_ROUND
    score_game(state, rules)
    return Next.WAIT


# The step machine: set-up, and the way from each choice to the next decision.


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
        review_city(state.table, rules, seat)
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
    if step == Next.HOLD_UP and not _waits_for_effects(state, rules, step):
        step = hold_up(state, rules)
    if step == Next.RELEASE:
        step = release(state, rules)
    if step == Next.END_TURN:
        step = end_turn(state, rules)
    if step == Next.CLOSE_TURN and not _waits_for_effects(state, rules, step):
        step = close_turn(state, rules)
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
    elif step == Next.MOVE and not _waits_for_effects(state, rules, step):
        offer_moves(state, rules)


@kernel
def _waits_for_effects(state: State, rules: Rules, step: int) -> bool:
    if not ask_for_effects(state, rules):
        return False
    state.table.turn.after_effects = step
    return True


@kernel
def _resume(state: State) -> int:
    turn = state.table.turn
    step, turn.after_effects = turn.after_effects, 0
    return step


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
        return _resume(state) if answer_effect(state, action) else carry_out_of_2016(state, rules, action)
    return use_laboratory(state, rules, action)
