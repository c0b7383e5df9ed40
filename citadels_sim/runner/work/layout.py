"""The layout of the play loop's rows of totals, and the figures that the totals make."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from citadels_sim.engine.metrics import Metric
from citadels_sim.runner.plan import Plan, Variant

Totals = NDArray[np.int64]
GAMES_ROW = 0


@dataclass(frozen=True)
class Figure:
    """A ratio of two rows of totals."""

    metric: Metric
    total_row: int
    count_row: int = GAMES_ROW
    seat: int | None = None
    strategy: str | None = None
    players: int = 1  # how many players' results are in the total

    @property
    def scale(self) -> int:
        """How much of the total makes 1 for one player."""
        return self.metric.scale * self.players


class Layout:
    """One variant's rows hold the games, a total and a count for each game metric, the seats and the strategies."""

    def __init__(self, plan: Plan, variant: Variant | None = None) -> None:
        of_game, of_seats = plan.metrics, plan.game.metrics.of_seats
        first_seat_row = 1 + 2 * len(of_game)
        variant = variant or plan.variants[0]

        def row(block: int, metric: int) -> int:
            return first_seat_row + block * len(of_seats) + metric

        self.of_game = [Figure(metric, 1 + 2 * index, 2 + 2 * index) for index, metric in enumerate(of_game)]
        self.of_seats = [
            Figure(metric, row(seat, index), seat=seat)
            for seat in range(plan.seats)
            for index, metric in enumerate(of_seats)
        ]
        self.of_strategies = [
            Figure(metric, row(block, index), strategy=name, players=variant.players.count(name))
            for block, name in enumerate(variant.strategies, plan.seats)
            for index, metric in enumerate(of_seats)
        ]
        self.unfinished_row = self.of_game[-1].total_row
        self.rows = row(plan.seats + len(variant.strategies), 0)

    @property
    def figures(self) -> list[Figure]:
        return [*self.of_strategies, *self.of_seats, *self.of_game]
