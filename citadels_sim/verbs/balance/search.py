"""The search of `balance`, which races the candidates (Maron and Moore, 1994).

A candidate's games are multiplied until its intervals rule it out or show that it meets the goals. Half of the
games go to the smallest candidates that are still open, and half to the nearest. Once a few meet the goals, no larger
one is played.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from citadels_sim.inputs.errors import InputError
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.runner import Runner
from citadels_sim.runner.work.deals import Screening
from citadels_sim.runner.work.layout import Figure
from citadels_sim.runner.work.race import SEARCH_DEALS
from citadels_sim.stats.blocks import Measured
from citadels_sim.stats.ratios import Estimate
from citadels_sim.verbs.balance.candidates import Candidate
from citadels_sim.verbs.balance.goals import Goal, miss_of

_CONFIDENCE = 0.99  # a candidate is looked at several times
_FIRST_GAMES, _MOST_GAMES = (128, 2000), 100_000  # for one candidate. The pair is a minimum and a maximum
_GROWTH = 3
_HOPELESS = 0.1  # the share of unfinished games at which a candidate is played no further
_ENOUGH = 3  # candidates that meet the goals
_BATCH, _BATCH_GAMES = 32, 60_000
_NEAREST_SHARE, _NEAREST = 0.15, (27, 9)  # of the budget, and the candidates of each round that it pays for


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
            work = Screening(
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

    def _add(self, entrant: Entrant, work: Screening, part: Any, number: int) -> None:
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
