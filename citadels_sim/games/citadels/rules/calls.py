"""The characters are called in order, and then the round ends."""

from citadels_sim.engine.events import note
from citadels_sim.engine.machine import NOBODY, Seat
from citadels_sim.games.citadels.characters.rank_2 import steal
from citadels_sim.games.citadels.characters.rank_4 import ask_emperor, take_crown
from citadels_sim.games.citadels.characters.rank_9 import take_late_favour
from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import KilledReveal, Rules
from citadels_sim.games.citadels.rules.scoring import score_game
from citadels_sim.games.citadels.rules.triggers import set_off
from citadels_sim.games.citadels.rules.turn import begin_turn
from citadels_sim.games.citadels.state import State
from citadels_sim.games.citadels.words import NO_CARD, NOT_NAMED, Character, Next, Rank, Trigger
from citadels_sim.jit.bits import below, bit, has, lowest, members
from citadels_sim.jit.kernels import kernel


@kernel
def call_next(state: State, rules: Rules) -> int:
    table = state.table
    while True:
        rank = _call_until_held(state, rules)
        if rank == rules.ranks:
            return Next.END_ROUND
        seat = state.holder[rank]
        if rank != table.killed:
            _reveal(state, seat, rank)
            if rank == table.robbed:
                steal(state, rules, seat)
            if rank == Rank.FOUR and not has(rules.in_cast, Character.EMPEROR):
                take_crown(state, rules, seat)
            return begin_turn(state, rules, seat)
        if _victim_answers(rules):
            _reveal(state, seat, rank)
        state.tally.turns_killed += 1
        note(state, Event.TURN_LOST, (seat, rank))
        if _victim_answers(rules):
            set_off(state, rules, Trigger.KILLED, seat, bit(rank), NO_CARD)
        if rules.killed_gathers:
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
    is_shown = rules.killed_reveal != KilledReveal.NEVER or table.killed == Rank.FOUR
    if is_shown and table.shown_by[table.killed] == NOBODY:
        _reveal(state, victim, table.killed)
    if not _victim_answers(rules):  # any sooner, it would have given the victim away
        set_off(state, rules, Trigger.KILLED, victim, bit(table.killed), NO_CARD)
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
