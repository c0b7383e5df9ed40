"""Observers, which count what happens inside games. The usual play loop skips this for speed.

An observer takes the place of `play_out` for a run's first deals. It plays the same games, a step at a time, and adds
to the counts at the address `context.counts`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from citadels_sim.engine.cards import Card
from citadels_sim.engine.machine import MAX_SEATS, NOBODY, Seat, Status
from citadels_sim.engine.metrics import win_share
from citadels_sim.engine.play import MAX_STEPS, WorkerContext, play_one_step
from citadels_sim.jit.bits import MAX_MEMBERS, members
from citadels_sim.jit.kernels import Entry, kernel
from citadels_sim.jit.memory import at
from citadels_sim.jit.records import Record, Row, row

ROUNDS, SCORES = 128, 512  # the last bin of each histogram also holds all larger values
DRAFT_ROUNDS = 16


@dataclass(frozen=True)
class Progress:
    """Two kernels that say how far a game has got, and who is ahead."""

    unit: str  # what its length is counted in
    length: Callable[[Any], int]  # length(table)
    standing: Callable[[Any, Seat], int]  # standing(table, seat): the highest leads


@dataclass(frozen=True)
class Draft:
    """A decision at which players take turns to choose from the same few actions."""

    decision: int
    place: Callable[[Any, Any], int]  # the kernel place(table, rules) counts from 0, for the first to choose


@dataclass(frozen=True)
class Intervention:
    """An intervention measures what a card is worth by giving it to one player."""

    help: str  # what is done, in a sentence
    kind: str  # the vocabulary of the cards
    file: str  # the card file that lists them
    cost_name: str
    cost: Callable[[Card], float]
    # give(state, rules, seat, card, key) changes a game that has just been dealt.
    give: Entry[..., None]
    # The kernel played(table, seat) gives the set of cards that a seat has played, as `played_help` defines that.
    played: Callable[[Any, Seat], int]
    played_help: str
    draft: Draft | None = None
    cost_column: str | None = None  # if the cost is one column of the card file
    points_column: str | None = None  # one that follows the cost wherever it is empty
    is_plain: Callable[[Card], bool] = lambda card: True  # the plain cards are the measure of a fair cost
    can_be_played: Callable[[Card], bool] = lambda card: True
    # It refuses prepared rules under which no card can be given.
    check: Callable[[Any], None] = lambda rules: None


class Health(Record):
    games: int
    lengths: Row[int] = row(ROUNDS)
    scores: Row[int] = row(SCORES)
    led: Row[int] = row(ROUNDS)  # games in which one player led after each round
    leader_wins: Row[int] = row(ROUNDS)


class Picks(Record):
    offered: int
    picked: int
    wins: int


class Usage(Record):
    played: Row[int] = row(MAX_MEMBERS)
    wins: Row[int] = row(MAX_MEMBERS)
    by_round: Row[Row[Picks]] = row(DRAFT_ROUNDS, MAX_MEMBERS)
    by_place: Row[Row[Picks]] = row(MAX_SEATS, MAX_MEMBERS)


# The observers are templates. `Game` replaces these names with its own kernels and its draft's decision.
length: Any = None
standing: Any = None
played: Any = None
place: Any = None
DRAFT = -1


def observe_health(context: WorkerContext, state: Any, rules: Any) -> None:
    table, counts, rounds = state.table, at(Health, context.counts), 0
    for _ in range(MAX_STEPS):
        if table.status != Status.PLAYING:
            break
        if rounds + 1 < min(length(table), ROUNDS):
            leader, top = NOBODY, -(1 << 62)
            for seat in range(rules.seats):
                if standing(table, seat) >= top:
                    leader, top = seat if standing(table, seat) > top else NOBODY, standing(table, seat)
            rounds += 1
            context.notes[rounds] = leader
        play_one_step(context, state, rules)
    counts.games += 1
    counts.lengths[min(length(table), ROUNDS - 1)] += 1
    for seat in range(rules.seats):
        counts.scores[min(max(table.scores[seat], 0), SCORES - 1)] += 1
    for ended in range(1, rounds + 1):
        if context.notes[ended] != NOBODY:
            counts.led[ended] += 1
            counts.leader_wins[ended] += win_share(state, rules, context.notes[ended])


def observe_usage(context: WorkerContext, state: Any, rules: Any) -> None:
    table, counts, noted = state.table, at(Usage, context.counts), 0
    for _ in range(MAX_STEPS):
        if table.status != Status.PLAYING:
            break
        if table.decision != DRAFT or length(table) > DRAFT_ROUNDS:
            play_one_step(context, state, rules)
            continue
        seat, now, turn = table.seat, length(table) - 1, place(table, rules)
        for action in members(state.secrets[seat].legal):
            counts.by_round[now][action].offered += 1
            counts.by_place[turn][action].offered += 1
        context.notes[noted] = seat | now << 8 | turn << 16 | play_one_step(context, state, rules) << 24
        noted += 1
    for number in range(noted):
        note = context.notes[number]
        seat, now, turn, action = note & 255, note >> 8 & 255, note >> 16 & 255, note >> 24
        for picks in (counts.by_round[now][action], counts.by_place[turn][action]):
            picks.picked += 1
            picks.wins += win_share(state, rules, seat)
    for seat in range(rules.seats):
        for card in members(played(table, seat)):
            counts.played[card] += 1
            counts.wins[card] += win_share(state, rules, seat)


@kernel
def round_number(table: Any) -> int:
    return int(table.round_number)


@kernel
def score_so_far(table: Any, seat: Seat) -> int:
    return int(table.scores[seat])


@kernel
def _no_place(table: Any, rules: Any) -> int:
    return 0


NO_DRAFT = Draft(-1, _no_place)  # no decision has that number
