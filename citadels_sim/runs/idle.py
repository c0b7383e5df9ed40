"""The search for changes and effects that never acted in a run's games. Figures about them would only show noise."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from citadels_sim.reporting.run_record import IdleChange, Run
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.runner import Runner
from citadels_sim.runner.work.shadow import Shadow

_MOST_GAMES, _MOST_SLOW_GAMES = 20_000, 50  # for one change
_STAGES = 0, 20, 500  # most changes act within the first few games


@dataclass(frozen=True)
class Change:
    name: str
    pairs: Sequence[tuple[int, int]]  # the numbers of the variants that differ in it alone


def idle_changes(plan: Plan, changes: Iterable[Change], deals: int, runner: Runner) -> Run:
    """Play the run's first games again, and name each of these changes and each effect that made no difference."""

    def between(*numbers: int) -> Shadow:
        return Shadow(replace(plan, variants=[plan.variants[each] for each in numbers]), range(0))

    trials = {
        ("change", each.name): [between(*way) for pair in each.pairs for way in (pair, pair[::-1])]
        for each in changes
    }
    for number, variant in enumerate(plan.variants):
        for held in filter(lambda each: each.numbers, variant.ruleset.effects.held):
            trials.setdefault(("effect", held.name), []).append(replace(between(number), muted=held))
    most, idle = _MOST_SLOW_GAMES if plan.is_slow else _MOST_GAMES, list[IdleChange]()
    try:
        for (kind, name), works in trials.items() if not runner.is_interrupted else ():
            games = min(deals * plan.rotations, -(-most // len(works)))
            if not _acts(works, games, runner):
                idle.append({"kind": kind, "name": name, "games": games * len(works)})
    except KeyboardInterrupt:
        runner.is_interrupted = True
    return {"idle": idle} if idle else {}


def _acts(works: Sequence[Shadow], games: int, runner: Runner) -> bool:
    ends = [*(each for each in _STAGES if each < games), games]
    return any(
        runner.probe(work, range(*span), is_announced=False)["differs"].any()
        for span in pairwise(ends)
        for work in works
    )
