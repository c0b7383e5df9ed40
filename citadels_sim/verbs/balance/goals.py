"""Goals, each a range in which one figure is to lie."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from citadels_sim.engine.metrics import RATE_MARGIN
from citadels_sim.inputs import values
from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.names import find, narrow, normal, spelling
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.work.layout import Figure
from citadels_sim.runs.estimates import reported_figures, subject_of
from citadels_sim.runs.health import FIRST_SEAT, HEALTH, Read, fairness, seat_wins
from citadels_sim.stats.ratios import Estimate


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
        return values.real_number(end, name + ", which is a share," * (most == 1), least, most)

    low, high = number(ends[0], -math.inf), number(ends[1], math.inf)
    if low >= high:
        raise InputError(f"the goal for {name} needs a low end below its high end.")
    return low, high
