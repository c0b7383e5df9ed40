"""The learners of a sweep, who share their work by going from each set of rules on to the next.

The two ends are learned in full. Half of the learners then walk from one end, and half from the other, with a short
stage of training at each point. Learners never mix, so they are as independent as ever. Each lags a little behind the
rules, but the two halves lag in opposite directions: that cancels in their mean, and widens their interval.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from citadels_sim.strategies.network.player import read_player
from citadels_sim.training.learners import Learners, Missing, trials_of

FEWEST_POINTS, FEWEST_LEARNERS = 5, 4
STEPS_A_BUDGET = 4  # a point gets one step, and more while its figures leap, up to a whole budget

Learn = Callable[[Missing], Iterator[tuple[str, bytes]]]


def walk(
    path: Sequence[Learners], files: Mapping[str, bytes], learn: Learn, keep: Callable[[str, bytes], None]
) -> None:
    """Train the learners of every point between the ends of the path, whose own are among the files."""
    numbers = range(len(path[0].files))
    made: dict[str, bytes] = {}
    halves = [
        _steps(path, numbers[::2], files, made, keep),
        _steps(path[::-1], numbers[1::2], files, made, keep),
    ]
    while lessons := {name: lesson for half in halves for name, lesson in next(half, {}).items()}:
        made.clear()
        made.update(learn(lessons))


def _steps(
    path: Sequence[Learners],
    numbers: range,
    files: Mapping[str, bytes],
    made: Mapping[str, bytes],
    keep: Callable[[str, bytes], None],
) -> Iterator[Missing]:
    """Yield each step's lessons in turn. Their files are in `made` by the time that the next is asked for."""
    for earlier, point in pairwise(path[:-1]):
        names = [point.files[each] for each in numbers]
        if all(name in files for name in names):
            continue
        latest = [files[earlier.files[each]] for each in numbers]
        step = replace(point.task, budget=max(point.task.budget // STEPS_A_BUDGET, 1), is_step=True)
        for _ in range(STEPS_A_BUDGET):
            yield {
                name: (replace(step, earlier=read_player(content)), number)
                for name, content, number in zip(names, latest, numbers, strict=True)
            }
            latest = [made[name] for name in names]
            if not trials_of(step, latest).has_leapt:
                break
        for name, content in zip(names, latest, strict=True):
            keep(name, content)
