"""Observers, which count what happens inside games. The usual play loop skips this for speed.

An observer takes the place of `play_out` for a run's first deals. It plays the same games, a step at a time, and adds
to the counts at the address `context.counts`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from citadels_sim.engine.cards import Card
from citadels_sim.engine.machine import MAX_SEATS, NOBODY, Seat, Status
from citadels_sim.engine.metrics import win_share
from citadels_sim.engine.play import MAX_NOTES, WorkerContext, most_steps, play_one_step
from citadels_sim.jit.bits import MAX_MEMBERS, members
from citadels_sim.jit.checks import GameError
from citadels_sim.jit.kernels import Entry, kernel, specialised
from citadels_sim.jit.memory import at
from citadels_sim.jit.records import Record, Row, row

Observer = tuple[Entry[..., None], type[Record]]  # with the record that holds its counts

ROUNDS = 128  # the leader is followed for this many
DRAFT_ROUNDS = 16

# A histogram counts a number exactly below 500, and otherwise rounds it down to two significant digits.
_LENGTHS = (*range(500), *range(500, 1000, 10), *(n * 10**e for e in range(2, 9) for n in range(10, 100)))
_SCORES = (*(-each for each in reversed(_LENGTHS[1:])), *_LENGTHS)


@dataclass(frozen=True)
class Progress:
    """Two kernels that say how far a game has got, and who is ahead."""

    unit: str  # what its length is counted in
    length: Callable[[Any], int]  # length(table): the round in play, counted from 1
    standing: Callable[[Any, Seat], int]  # standing(table, seat): the highest leads
    # The lowest number in each bin of the two histograms. The first and the last bin also hold all beyond them.
    lengths: Sequence[int] = _LENGTHS
    scores: Sequence[int] = _SCORES


@dataclass(frozen=True)
class Draft:
    """A decision at which players take turns to choose from the same few actions."""

    decision: int
    place: Callable[[Any, Any], int]  # the kernel place(table, rules) counts from 0, for the first to choose


@dataclass(frozen=True)
class Intervention:
    """An intervention measures what a card is worth by giving it to one player."""

    help: str  # what is done, in a sentence
    # give(state, rules, seat, card, key) changes a game that has just been dealt.
    give: Entry[..., None]
    # The kernel played(table, seat) gives the set of cards that a seat has played, as `played_help` defines that.
    played: Callable[[Any, Seat], int]
    played_help: str
    file: str = "cards"  # the card file that lists them
    cost_name: str = (
        "cost"  # the column of a card's cost, unless `cost_of` works it out. Empty if there is none
    )
    kind: str = ""  # the vocabulary of the cards, if the card file does not say
    cost_of: Callable[[Card], float] | None = None
    draft: Draft | None = None  # it needs the game's `progress` too
    points_column: str | None = None  # one that follows the cost wherever it is empty
    is_plain: Callable[[Card], bool] = lambda card: True  # the plain cards are the measure of a fair cost
    # What a card's plain twin has in place of its power. Without any, a card is priced by the line through the others.
    plain_cells: Mapping[str, object] = field(default_factory=dict)
    can_be_played: Callable[[Card], bool] = lambda card: True
    # It refuses prepared rules under which no card can be given.
    check: Callable[[Any], None] = lambda rules: None

    @property
    def cost_column(self) -> str | None:
        return None if self.cost_of else self.cost_name

    def cost(self, card: Card) -> float:
        return self.cost_of(card) if self.cost_of else card[self.cost_name]

    def span_of_costs(self, cards: Iterable[Card]) -> str:
        """Return the costs to try for a card among these, as `--costs` takes them. A power may need one more."""
        costs = list(map(self.cost, cards))
        return f"{min(costs):g}..{max(costs) + bool(self.plain_cells):g}" if self.cost_column else ""


class Picks(Record):
    offered: int
    picked: int
    wins: int


class Usage(Record):
    played: Row[int] = row(MAX_MEMBERS)
    wins: Row[int] = row(MAX_MEMBERS)
    by_round: Row[Row[Picks]] = row(DRAFT_ROUNDS, MAX_MEMBERS)
    by_place: Row[Row[Picks]] = row(MAX_SEATS, MAX_MEMBERS)


def health_observer(state: type, rules: type, progress: Progress) -> Observer:
    class Health(Record):
        games: int
        lengths: Row[int] = row(len(progress.lengths))
        scores: Row[int] = row(len(progress.scores))
        led: Row[int] = row(ROUNDS)  # games in which one player led after each round
        leader_wins: Row[int] = row(ROUNDS)

    names = {"length": progress.length, "standing": progress.standing, "Health": Health}
    bins = {"LENGTHS": np.array(progress.lengths), "SCORES": np.array(progress.scores)}
    return specialised(_observe_health, {"state": state, "rules": rules}, {**names, **bins}), Health


def usage_observer(
    state: type, rules: type, intervention: Intervention, progress: Progress | None
) -> Observer:
    names: dict[str, object] = {"played": intervention.played, "length": _no_length, "place": _no_place}
    if (draft := intervention.draft) and progress:
        names |= {"length": progress.length, "DRAFT": int(draft.decision), "place": draft.place}
    return specialised(_observe_usage, {"state": state, "rules": rules}, names), Usage


# The observers are templates. The functions above replace these names with a game's own.
length: Any = None
standing: Any = None
played: Any = None
place: Any = None
Health: Any = None
LENGTHS: Any = None
SCORES: Any = None
DRAFT = -1  # no decision has this number


@kernel
def _bin_of(value: int, bins: Any) -> int:
    low, high = 0, len(bins)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if bins[middle] <= value else (low, middle)
    return low


def _observe_health(context: WorkerContext, state: Any, rules: Any) -> None:
    table, counts, rounds = state.table, at(Health, context.counts), 0
    for _ in range(most_steps(context)):
        if table.status != Status.PLAYING:
            break
        while rounds + 1 < min(length(table), ROUNDS):
            leader, top = NOBODY, -(1 << 62)
            for seat in range(rules.seats):
                if standing(table, seat) >= top:
                    leader, top = seat if standing(table, seat) > top else NOBODY, standing(table, seat)
            rounds += 1
            context.notes[rounds] = leader
        play_one_step(context, state, rules)
    if length(table) < 0:
        raise GameError("the `length` of the game's Progress is negative.")
    counts.games += 1
    counts.lengths[_bin_of(length(table), LENGTHS)] += 1
    for seat in range(rules.seats):
        counts.scores[_bin_of(table.scores[seat], SCORES)] += 1
    for ended in range(1, rounds + 1):
        if context.notes[ended] != NOBODY:
            counts.led[ended] += 1
            counts.leader_wins[ended] += win_share(state, rules, context.notes[ended])


def _observe_usage(context: WorkerContext, state: Any, rules: Any) -> None:
    table, counts, noted = state.table, at(Usage, context.counts), 0
    for _ in range(most_steps(context)):
        if table.status != Status.PLAYING:
            break
        if table.decision != DRAFT or not 1 <= length(table) <= DRAFT_ROUNDS or noted == MAX_NOTES:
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
        if played(table, seat) < 0:
            raise GameError("the `played` of the game's Intervention must return a set, made with `bit`.")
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
def _no_length(table: Any) -> int:
    return 0


@kernel
def _no_place(table: Any, rules: Any) -> int:
    return 0
