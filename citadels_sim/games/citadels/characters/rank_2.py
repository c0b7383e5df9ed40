"""The Thief, the Spy and the Blackmailer."""

from citadels_sim.engine.events import note
from citadels_sim.engine.machine import Seat, ask
from citadels_sim.games.citadels.decisions import Decision
from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import Rules, ThiefTakes
from citadels_sim.games.citadels.rules.deck import copies_among, draw, see_hand
from citadels_sim.games.citadels.rules.player import ask_player, move_gold, others
from citadels_sim.games.citadels.rules.triggers import set_off
from citadels_sim.games.citadels.state import State, Table
from citadels_sim.games.citadels.words import (
    COLOURS,
    NO_CARD,
    NOT_NAMED,
    YES_OR_NO,
    Answer,
    Next,
    Rank,
    Trigger,
)
from citadels_sim.jit.bits import Mask, below, bit, count, has, only_if
from citadels_sim.jit.kernels import kernel


@kernel
def _victims(table: Table, rules: Rules) -> Mask:
    """For the Thief and the Blackmailer."""
    victims = rules.all_ranks & ~below(Rank.THREE)
    if table.killed != NOT_NAMED:
        victims &= ~bit(table.killed)
    if table.bewitched != NOT_NAMED:
        victims &= ~bit(table.bewitched)
    return victims


# Thief


@kernel
def ask_thief(state: State, rules: Rules) -> int:
    return ask_player(state, Decision.ROB, _victims(state.table, rules))


@kernel
def rob(state: State, rank: int) -> int:
    table = state.table
    table.robbed, table.robber = rank, table.turn.seat
    note(state, Event.ROB, (table.robber, rank))
    return Next.MOVE


@kernel
def steal(state: State, rules: Rules, victim: Seat) -> None:
    """When the robbed character is called."""
    purses, thief = state.table.gold, state.table.robber
    if thief == victim:
        return
    gold = purses[victim] // 2 if rules.thief_takes == ThiefTakes.HALF else purses[victim]
    move_gold(state.table, victim, thief, gold)
    state.tally.gold_stolen += gold
    note(state, Event.STEAL, (thief, victim, gold))
    set_off(state, rules, Trigger.ROBBED, victim, bit(state.table.robbed), NO_CARD)


# Spy


@kernel
def ask_spy(state: State, rules: Rules) -> int:
    return ask_player(state, Decision.SPY, others(state.table, rules))


@kernel
def spy_on(state: State, other: Seat) -> int:
    state.table.turn.victim = other
    return ask_player(state, Decision.GUESS, below(COLOURS))


@kernel
def guess(state: State, rules: Rules, colour: int) -> int:
    table, seat, other = state.table, state.table.turn.seat, state.table.turn.victim
    see_hand(state, seat, other)
    matches = copies_among(state.secrets[other].hand, rules.of_colour[colour])
    gold = min(matches, table.gold[other])
    move_gold(table, other, seat, gold)
    note(state, Event.SPY, (seat, other, colour, gold))
    draw(state, seat, matches)
    return Next.MOVE


# Blackmailer

THREATS = 2


@kernel
def ask_blackmailer(state: State, rules: Rules) -> int:
    placed = state.table.threats.on
    if count(placed) < THREATS:
        return ask_player(state, Decision.THREATEN, _victims(state.table, rules) & ~placed)
    return ask_player(state, Decision.SIGN, placed)


@kernel
def place_threat(state: State, rules: Rules, rank: int) -> int:
    table = state.table
    table.threats.on |= bit(rank)
    table.held_up |= bit(rank)
    note(state, Event.THREATEN, (table.turn.seat, rank))
    return ask_blackmailer(state, rules)


@kernel
def sign_threat(state: State, rank: int) -> int:
    seat, threats = state.table.turn.seat, state.table.threats
    threats.placer, threats.suspects = seat, threats.on
    state.secrets[seat].real_threat = bit(rank)
    note(state, Event.SIGN, (seat, rank))
    return Next.MOVE


@kernel
def is_own_threat(table: Table) -> bool:
    """One on the Blackmailer's second character does nothing."""
    return has(table.threats.on, table.called) and table.threats.placer == table.turn.seat


@kernel
def bribe(state: State, answer: int) -> int:
    table, seat, blackmailer = state.table, state.table.turn.seat, state.table.threats.placer
    if answer == Answer.NO:
        ask(state, blackmailer, Decision.EXPOSE, YES_OR_NO)
        return Next.WAIT
    gold = table.gold[seat] // 2
    move_gold(table, seat, blackmailer, gold)
    note(state, Event.BRIBE, (seat, blackmailer, gold))
    return Next.RELEASE


@kernel
def expose(state: State, answer: int) -> int:
    table, victim, threats = state.table, state.table.turn.seat, state.table.threats
    if answer == Answer.YES:
        threats.suspects = state.secrets[threats.placer].real_threat
        is_real = has(threats.suspects, table.called)
        gold = only_if(is_real, table.gold[victim])
        move_gold(table, victim, threats.placer, gold)
        note(state, Event.EXPOSE, (threats.placer, victim, int(is_real), gold))
    return Next.RELEASE
