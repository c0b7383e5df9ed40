"""The search of `balance`, which races the candidates toward the goals (Maron and Moore, 1994).

A candidate's games are multiplied until its intervals rule it out or show that it meets the goals. Half of the
games go to the smallest candidates that are still open, and half to the nearest. Once a few meet the goals, no larger
one is played.
"""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise, product
from math import prod
from typing import Any

from citadels_sim.engine.idle_changes import Seated, refuse_idle_changes
from citadels_sim.engine.metrics import RATE_MARGIN
from citadels_sim.engine.rules import Ruleset, value_of, with_setting
from citadels_sim.inputs import values
from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.names import find, look_up, narrow, normal, spelling
from citadels_sim.reporting.wording import written_value
from citadels_sim.runner.deals import ChosenSums
from citadels_sim.runner.estimates import (
    FIRST_SEAT,
    HEALTH,
    Read,
    fairness,
    reported_figures,
    seat_wins,
    subject_of,
)
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.race import SEARCH_DEALS
from citadels_sim.runner.runner import Runner
from citadels_sim.runner.totals import Figure
from citadels_sim.stats.blocks import Measured
from citadels_sim.stats.ratios import Estimate
from citadels_sim.strategies.scripts import Script
from citadels_sim.verbs.arguments import read_axes
from citadels_sim.verbs.cards.worth import number_of

MOST_CANDIDATES = 20_000
_MOST_TRIED = 500  # of the smallest candidates, in search of one under which a change acts
_CONFIDENCE = 0.99  # a candidate is looked at several times
_FIRST_GAMES, _MOST_GAMES = (128, 2000), 100_000  # for one candidate. The pair is a minimum and a maximum
_GROWTH = 3
_HOPELESS = 0.1  # the share of unfinished games at which a candidate is played no further
_ENOUGH = 3  # candidates that meet the goals
_BATCH, _BATCH_GAMES = 32, 60_000
_NEAREST_SHARE, _NEAREST = 0.15, (27, 9)  # of the budget, and the candidates of each round that it pays for


@dataclass(frozen=True)
class Change:
    name: str
    value: Any
    steps: float  # from the present value, counted in the smallest gap between the values that are listed


@dataclass(frozen=True)
class Candidate:
    changes: tuple[Change, ...]

    @property
    def size(self) -> tuple[int, float]:
        return len(self.changes), sum(each.steps for each in self.changes)

    def __str__(self) -> str:
        return ":".join(f"{each.name}={written_value(each.value)}" for each in self.changes)

    def variant(self, base: Variant, players: Sequence[Script]) -> Variant:
        ruleset = base.ruleset
        for change in self.changes:
            ruleset, _ = with_setting(ruleset, change.name, change.value)
        label = str(self) or base.label
        ruleset = replace(ruleset, label=f"{base.label}:{label}" if self.changes else label)
        return Variant(label, ruleset, players, card=base.card)


def read_candidates(base: Variant, vary: Mapping[str, Any] | Sequence[str] | str) -> list[Candidate]:
    """Leaving a thing as it is always counts as one of its values, so the first candidate changes nothing."""
    axes = [_changes(base.ruleset, name, listed) for name, listed in read_axes(vary, MOST_CANDIDATES).items()]
    if not axes:
        raise InputError("name what may change, as NAME=V1,V2 or NAME=2..6.")
    if (count := prod(len(each) + 1 for each in axes)) > MOST_CANDIDATES:
        raise InputError(f"these make {count:,} candidates, and there may be {MOST_CANDIDATES:,} at most.")
    # A value that is only wrong beside another is left out later.
    ends = [
        Candidate((each,)).variant(base, base.scripts)
        for changes in axes
        for each in (changes[0], changes[-1])
    ]
    mixtures = product(*([None, *each] for each in axes))
    candidates = sorted(
        (Candidate(tuple(filter(None, each))) for each in mixtures), key=lambda each: each.size
    )
    tables = [(each.ruleset, len(base.scripts)) for each in (base, *ends)]
    refuse_idle_changes(tables, _playable(base, candidates[:_MOST_TRIED]))
    return candidates


def _playable(base: Variant, candidates: Sequence[Candidate]) -> Iterator[Seated]:
    for each in candidates:
        with suppress(InputError):
            yield each.variant(base, base.scripts).ruleset, len(base.scripts)


def _changes(ruleset: Ruleset, name: str, listed: Sequence[Any]) -> list[Change]:
    parsed = list(dict.fromkeys(with_setting(ruleset, name, value)[1] for value in listed))
    now: Any = value_of(ruleset, name) if parsed else None
    if not (others := [each for each in parsed if each != now]):
        raise InputError(
            f"give {name} a value that it does not have already, as {name}=V1,V2 or {name}=2..6."
        )
    if not all(type(each) in (int, float) for each in (now, *others)):
        return [Change(name, each, 1) for each in others]
    step = min(high - low for low, high in pairwise(sorted([now, *others])))
    return [Change(name, each, abs(each - now) / step) for each in others]


# Goals, each a range in which one figure is to lie.


@dataclass(frozen=True)
class Goal:
    metric: str
    subject: str
    figures: Sequence[Figure]  # those that it follows from
    low: float
    high: float
    margin: float
    sides: int = 0  # as `Ruleset.sides` counts them, for a measure of fairness

    def measure(self, read: Read, confidence: float) -> Estimate:
        if self.metric != self.figures[0].metric.name:
            return fairness(list(self.figures), read, confidence, self.sides)[self.metric]
        return read(self.figures[0], confidence)

    def miss(self, found: Estimate) -> float:
        """Return how far outside it an estimate lies, in margins."""
        if math.isnan(found.estimate):
            return math.inf
        return max(self.low - found.estimate, found.estimate - self.high, 0) / self.margin

    def is_sure(self, found: Estimate) -> bool:
        return self.low <= found.low and found.high <= self.high

    def is_out(self, found: Estimate) -> bool:
        return found.high < self.low or self.high < found.low

    def __str__(self) -> str:
        return "..".join(f"{end:g}" if math.isfinite(end) else "" for end in (self.low, self.high))


def miss_of(goals: Sequence[Goal], found: Sequence[Estimate], unfinished: float) -> float:
    """Return how far the figures lie from the goals, in margins.

    A game with no winner makes seats look level and the like. So rules under which enough games stop unfinished to
    move a win rate by its margin meet nothing, unless a goal says what share may.
    """
    is_allowed = unfinished < RATE_MARGIN or any(goal.metric == "unfinished" for goal in goals)
    return sum(map(Goal.miss, goals, found)) if is_allowed else math.inf


def named_ranges(goals: object) -> list[tuple[str, object]]:
    if isinstance(goals, Mapping):
        pairs: list[tuple[str, object]] = [(str(name), span) for name, span in goals.items()]
    else:
        listed = goals if isinstance(goals, list | tuple) else [goals]
        pairs = [narrow(str(each)).partition("=")[::2] for each in listed]
    if not pairs or len({normal(name) for name, _ in pairs}) < len(pairs):
        raise InputError("give one or more different goals, each as METRIC=LOW..HIGH.")
    return pairs


def with_card_given(
    plan: Plan, ranges: Sequence[tuple[str, object]]
) -> tuple[Plan, list[tuple[str, object]]]:
    """Read a goal such as `win_rate with Castle`. The first player then starts every game with that card."""
    if not (
        found := next(
            filter(None, (re.fullmatch(r"(\w+) with (.+)", name.strip()) for name, _ in ranges)), None
        )
    ):
        return plan, list(ranges)
    base, intervention = plan.variants[0], plan.game.intervention
    if not intervention:
        raise InputError(f"{plan.game.title} has no cards that a player can be given.")
    if len(ranges) > 1:
        raise InputError(f'"{found[0]}" gives a player that card in every game, so it must be the only goal.')
    intervention.check(base.rules)
    card = look_up(found[2], {each["name"]: each for each in base.ruleset.in_play(intervention.file)}, "card")
    player, *others = base.scripts
    seated = [replace(player, label=f"a player with {card['name']}"), *others]
    given = Variant(base.label, base.ruleset, seated, card=number_of(base.ruleset, intervention, card))
    return replace(plan, variants=[given]), [
        (spelling(found[1], ["win_rate", "score"], "metric"), ranges[0][1])
    ]


def read_goal(plan: Plan, name: str, span: object) -> Goal:
    """A player's metric is of the first listed strategy, unless it is followed by `of seat 2` or `of rush`."""
    known = {
        f"{each.metric.name} of {subject_of(each)}" if subject_of(each) else each.metric.name: each
        for each in reported_figures(plan)
    }
    first = plan.variants[0].players[0]
    known |= {each.metric.name: each for each in known.values() if each.strategy == first}
    if normal(name) == "win_rate" and "win_rate" not in known:
        raise InputError(
            'players who are all alike win their fair share. Use seat_gap, or "win_rate of seat 0".'
        )
    health = [each for each in HEALTH if plan.seats > 1 and not find(each, known)]
    name = spelling(name, [*known, *health], "metric", f"See `citadels-sim rules {plan.game.argument}`.")
    if name in health:
        ends = _read_range(name, span, -1.0 if name == FIRST_SEAT else 0.0, 1.0)
        return Goal(name, "", seat_wins(plan), *ends, HEALTH[name]["margin"], plan.variants[0].sides)
    figure = known[name]
    ends = _read_range(name, span, *((0.0, 1.0) if figure.metric.is_rate else (-1e9, 1e9)))
    return Goal(figure.metric.name, subject_of(figure), [figure], *ends, figure.metric.margin)


def _read_range(name: str, span: object, least: float, most: float) -> tuple[float, float]:
    ends = re.split(r"\s*\.{2,3}\s*", span.strip()) if isinstance(span, str) else span
    if not isinstance(ends, list | tuple) or len(ends) != 2 or all(end in ("", None) for end in ends):
        raise InputError(f"write the goal as {name}=LOW..HIGH. Either end may be left out.")
    in_percent = any(str(end).endswith("%") for end in ends)

    def number(end: object, open_end: float) -> float:
        if end in ("", None):
            return open_end
        if in_percent:
            return (
                values.real_number(str(end).rstrip("% "), f"{name}, in percent,", 100 * least, 100 * most)
                / 100
            )
        return values.real_number(end, f"{name}, which is a share," if most == 1 else name, least, most)

    low, high = number(ends[0], -math.inf), number(ends[1], math.inf)
    if low >= high:
        raise InputError(f"the goal for {name} needs a low end below its high end.")
    return low, high


# The search of `balance`, which races the candidates (Maron and Moore, 1994).


@dataclass(eq=False)
class Entrant:
    candidate: Candidate
    variant: Variant | None = None
    deals: int = 0
    unfinished: int = 0  # games
    totals: Any = None  # by figure, its totals and counts in each block
    miss: float = 0.0  # in margins. One that has not been played may be a hit
    is_out: bool = False
    is_in: bool = False

    @property
    def is_open(self) -> bool:
        return not (self.is_out or self.is_in)


class Search:
    def __init__(
        self, plan: Plan, candidates: Sequence[Candidate], goals: Sequence[Goal], budget: int
    ) -> None:
        self._plan, self._goals, self._budget = plan, goals, budget
        self._rows = tuple({figure.total_row for goal in goals for figure in goal.figures})
        self.entrants = [Entrant(each) for each in candidates]
        first = min(max(budget // (4 * len(candidates)), _FIRST_GAMES[0]), _FIRST_GAMES[1], budget)
        self._first = -(-first // plan.rotations)
        self._most = max(min(budget // 16, _MOST_GAMES) // plan.rotations, self._first)
        self.games = self.unplayable = 0

    def run(self, runner: Runner) -> None:
        orders: list[Callable[[Entrant], Any]] = [lambda each: each.candidate.size, lambda each: each.miss]
        spent = [0, 0]
        while waiting := self._open():
            hits = any(each.is_in for each in self.entrants)
            turn, before = spent.index(min(spent)), self.games
            if not self._play(runner, sorted(waiting, key=orders[turn]), 1 if hits else 1 - _NEAREST_SHARE):
                break
            spent[turn] += self.games - before
        for count in () if any(each.is_in for each in self.entrants) else _NEAREST:
            waiting = [each for each in self._nearest()[:count] if each.deals < self._most]
            while waiting and (played := self._play(runner, waiting, 1)):
                waiting = [each for each in waiting if each not in played]

    def finalists(self, count: int) -> list[Candidate]:
        """Return the smallest that seem to meet the goals, and after them the nearest."""
        hits = [each for each in self.entrants if each.is_in]
        return [
            each.candidate for each in dict.fromkeys([*hits, *self._nearest()]) if each.candidate.changes
        ][:count]

    def _nearest(self) -> list[Entrant]:
        played = [each for each in self.entrants if each.deals]
        return sorted(played, key=lambda each: (each.miss, -each.deals if each.miss == 0 else 0))

    def _open(self) -> list[Entrant]:
        hits = [each.candidate.size for each in self.entrants if each.is_in]
        if self.entrants[0].is_in:
            return []
        bound = hits[_ENOUGH - 1] if len(hits) >= _ENOUGH else (math.inf, math.inf)
        return [each for each in self.entrants if each.is_open and each.candidate.size < bound]

    def _play(self, runner: Runner, waiting: Sequence[Entrant], share: float) -> list[Entrant]:
        """Play the first further, with others that are as far on. Returns those, or none if the budget is spent."""
        done = waiting[0].deals
        deals = range(SEARCH_DEALS + done, SEARCH_DEALS + min(max(_GROWTH * done, self._first), self._most))
        each_games = len(deals) * self._plan.rotations
        room = min(
            _BATCH, max(_BATCH_GAMES // each_games, 1), int(share * self._budget - self.games) // each_games
        )
        chosen = [each for each in waiting[:_BATCH] if each.deals == done][: max(room, 0)]
        if batch := [(each, variant) for each in chosen if (variant := self._variant(each))]:
            work = ChosenSums(
                replace(self._plan, variants=[variant for _, variant in batch]), deals, rows=self._rows
            )
            part = runner.run(work)
            self.games += each_games * len(batch)
            for number, (entrant, _) in enumerate(batch):
                self._add(entrant, work, part, number)
        return chosen

    def _variant(self, entrant: Entrant) -> Variant | None:
        base = self._plan.variants[0]
        try:
            entrant.variant = entrant.variant or entrant.candidate.variant(base, base.scripts)
        except InputError:
            entrant.is_out = True
            self.unplayable += 1
        return entrant.variant

    def _add(self, entrant: Entrant, work: ChosenSums, part: Any, number: int) -> None:
        new = {each.total_row: work.by_block(part, number, each) for each in work.figures(number)}
        entrant.totals = {
            row: each + entrant.totals[row] if entrant.totals else each for row, each in new.items()
        }
        entrant.deals += len(work.units)
        entrant.unfinished += int(part["unfinished"][0, number])

        def read(figure: Figure, confidence: float) -> Estimate:
            games, total, count = entrant.totals[figure.total_row]
            found = Measured.ratio(total[games > 0] / figure.scale, count[games > 0], entrant.deals)
            return found.rate(confidence) if figure.metric.is_rate else found.mean(confidence)

        found = [(goal, goal.measure(read, _CONFIDENCE)) for goal in self._goals]
        unfinished = entrant.unfinished / (entrant.deals * self._plan.rotations)
        entrant.miss = miss_of(self._goals, [each for _, each in found], unfinished)
        is_last = entrant.deals >= self._most or (unfinished > _HOPELESS and entrant.miss == math.inf)
        entrant.is_in = entrant.miss == 0 and (is_last or all(goal.is_sure(each) for goal, each in found))
        entrant.is_out = any(goal.is_out(each) for goal, each in found) or (is_last and entrant.miss > 0)
        if not entrant.is_open:
            entrant.variant = None
