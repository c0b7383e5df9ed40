"""Each seat's chance to win through one game, and the game's turning points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from citadels_sim.engine.hooks import Known
from citadels_sim.runner.playthrough import Playthrough
from citadels_sim.runner.rollouts import Move
from citadels_sim.runner.runner import Runner
from citadels_sim.stats.ratios import Estimate
from citadels_sim.verbs.judge import Judge

DEALS = 2000  # for each point
_MOST_POINTS = 150
_TURNING_POINTS = 3


@dataclass(frozen=True)
class Prospect:
    """A seat's prospects just after one of its decisions, given what it knew."""

    number: int  # of the decision, as `--at` counts
    seat: int
    value: Estimate


def chances(game: Playthrough, rollouts: Judge, runner: Runner) -> list[Prospect]:
    """Play a new game through. If it has many decisions, judge only the last of each turn, or fewer still."""
    made = list(_decisions(game))
    if len(made) > _MOST_POINTS and len(game.players) > 1:
        made = [each for each, later in pairwise(made) if each[1].table.seat != later[1].table.seat] + made[
            -1:
        ]
    stride, points = max(len(made) // _MOST_POINTS, 1), list[Prospect]()
    for seat in range(len(game.players)):
        for number, known, action in [each for each in made if each[1].table.seat == seat][::stride]:
            runner.progress.report("Judging each seat's chances", stride * len(points) / len(made))
            move = Move(action)
            points.append(
                Prospect(number, seat, rollouts.rank(runner, known, range(DEALS), [move]).value(move))
            )
    return points


def _decisions(game: Playthrough) -> Iterator[tuple[int, Known, int]]:
    for number in range(1, game.variant.most_steps + 1):
        if game.is_over:
            return
        game.new_events()
        action = game.decide()
        if len(game.legal) > 1:
            yield number, game.known(), action
        game.apply(action)


def turning_points(points: Sequence[Prospect]) -> list[tuple[Prospect, Prospect]]:
    """Return the largest swings between two of a seat's points, in the order of play. No two overlap in time."""
    swings = [
        (before, after)
        for before, after in pairwise(points)
        if before.seat == after.seat
        and (after.value.low > before.value.high or after.value.high < before.value.low)
    ]
    kept: list[tuple[Prospect, Prospect]] = []
    for before, after in sorted(
        swings, key=lambda pair: -abs(pair[1].value.estimate - pair[0].value.estimate)
    ):
        if all(after.number <= start.number or end.number <= before.number for start, end in kept):
            kept.append((before, after))
    return sorted(kept[:_TURNING_POINTS], key=lambda pair: pair[0].number)
