"""Play a plan, and keep either its sums or every game."""

import threading
import time
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from citadels_sim.engine.kernels import watch_compiling
from citadels_sim.engine.play import play_deals
from citadels_sim.runner.layout import Layout
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.progress import Progress
from citadels_sim.runner.sums import Sums, Totals
from citadels_sim.runner.threads import MAX_BATCH, PlayBatch, share_out
from citadels_sim.strategies.python.advisor import failure
from citadels_sim.strategies.python.asking import StrategyFailedError

_NO_SEATING = np.empty((0, 0), np.int8)


@dataclass
class Timing:
    compile_s: float  # loading from the cache too
    play_s: float
    decisions: int
    workers: int


class _Dealer:
    """One thread's means of playing one variant."""

    def __init__(self, plan: Plan, variant: Variant) -> None:
        self._records = plan.match(variant), plan.game.state.new(), variant.rules

    def play(self, first: int, deals: int, totals: Totals, seated: NDArray[np.int8] = _NO_SEATING) -> int:
        try:
            return play_deals(*self._records, first, deals, totals, seated)
        except StrategyFailedError:
            error = failure(self._records[0].index)
        raise error


def summarise(plan: Plan, workers: int, progress: Progress) -> tuple[Sums, Timing]:
    layout = Layout(plan)
    sums, lock = Sums(layout, len(plan.variants)), threading.Lock()
    with watch_compiling(progress.compiling) as compiling:
        for variant in plan.variants:
            _Dealer(plan, variant).play(0, 0, sums.new_totals(1))
        sums.of_batch(sums.new_totals(1), 0)
    timing = Timing(compiling.seconds, 0.0, 0, workers)

    def new_worker() -> PlayBatch:
        dealers, totals = [_Dealer(plan, variant) for variant in plan.variants], sums.new_totals(MAX_BATCH)
        blocks = np.split(totals[:-1], len(dealers))

        def play(first: int, deals: int) -> None:
            totals[:-1, :deals] = 0
            decisions = sum(
                dealer.play(first, deals, block) for dealer, block in zip(dealers, blocks, strict=True)
            )
            batch = sums.of_batch(totals, deals)
            with lock:
                sums.add(batch)
                timing.decisions += decisions

        return play

    started, games_a_deal = time.perf_counter(), plan.rotations * len(plan.variants)
    share_out(
        plan.deals,
        workers,
        new_worker,
        lambda done: progress.playing(done * games_a_deal, plan.deals * games_a_deal),
    )
    timing.play_s = time.perf_counter() - started
    return sums, timing


def every_game(
    plan: Plan, variant: Variant, workers: int, progress: Progress
) -> tuple[Totals, NDArray[np.int8]]:
    """Each game's totals, and the strategy in each of its seats, with a column for each game."""
    rows = Layout(plan).rows
    totals, seated = np.empty((rows, plan.games), np.int64), np.empty((plan.seats, plan.games), np.int8)

    def new_worker() -> PlayBatch:
        dealer = _Dealer(plan, variant)

        def play(first: int, deals: int) -> None:
            start, games = first * plan.rotations, deals * plan.rotations
            batch = np.zeros((rows, games), np.int64), np.empty((plan.seats, games), np.int8)
            dealer.play(first, deals, *batch)
            totals[:, start : start + games], seated[:, start : start + games] = batch

        return play

    share_out(
        plan.deals, workers, new_worker, lambda done: progress.playing(done * plan.rotations, plan.games)
    )
    return totals, seated
