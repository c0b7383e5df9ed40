"""The rows of totals that the play loop fills, and the figures, sums and records that come of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from citadels_sim.engine.metrics import Metric
from citadels_sim.engine.play import Mark
from citadels_sim.jit.kernels import entry
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.stats.ratios import Moments

Totals = NDArray[np.int64]
RecordColumns = dict[str, Any]  # the columns of a run's records, which have one row for each game and seat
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

    @property
    def name(self) -> str:
        if self.strategy is not None:
            return f"{self.metric.name} of strategy {self.strategy}"
        return self.metric.name if self.seat is None else f"{self.metric.name} of seat {self.seat}"


class Layout:
    """One variant's rows hold the games, a total and a count for each game metric, the seats and the strategies."""

    def __init__(self, plan: Plan, variant: Variant | None = None) -> None:
        of_game, of_seats = plan.metrics, plan.game.metrics.of_seats
        measured = [(index, metric) for index, metric in enumerate(of_seats) if metric in plan.seat_metrics]
        first_seat_row = 1 + 2 * len(of_game)
        variant = variant or plan.variants[0]

        def row(block: int, metric: int) -> int:
            return first_seat_row + block * len(of_seats) + metric

        self.of_game = [Figure(metric, 1 + 2 * index, 2 + 2 * index) for index, metric in enumerate(of_game)]
        self.of_seats = [
            Figure(metric, row(seat, index), seat=seat)
            for seat in range(plan.seats)
            for index, metric in measured
        ]
        self.of_strategies = [
            Figure(metric, row(block, index), strategy=name, players=variant.players.count(name))
            for block, name in enumerate(variant.strategies, plan.seats)
            for index, metric in measured
        ]
        self.unfinished_row = self.of_game[-1].total_row
        self.rows = row(plan.seats + len(variant.strategies), 0)

    @property
    def figures(self) -> list[Figure]:
        return [*self.of_strategies, *self.of_seats, *self.of_game]

    @property
    def labels(self) -> dict[int, str]:
        """What each row holds. The play loop also fills rows for any seat metric that the plan does not measure."""
        counts = {figure.count_row: f"count of {figure.name}" for figure in self.of_game}
        return {GAMES_ROW: "games"} | counts | {figure.total_row: figure.name for figure in self.figures}


@entry
def _sum_products(totals: Any, deals: int, pairs: Any, sums: Any) -> int:
    """Fill `sums`, and return the largest total so that the caller can tell whether a sum may have overflowed."""
    largest = 0
    for row in range(totals.shape[0]):
        for deal in range(deals):
            largest = max(largest, abs(totals[row, deal]))
    for pair in range(pairs.shape[0]):
        first, second, product = pairs[pair, 0], pairs[pair, 1], 0
        for deal in range(deals):
            product += totals[first, deal] * totals[second, deal]
        sums[pair] = product
    return largest


class Sums:
    """The totals over all deals, and the products that variances need, with a column for each figure.

    They are exact integers, so the order in which batches are added cannot change a result.
    The input has a column for each deal. It has each variant's rows in turn, and then one row of ones.
    """

    def __init__(self, layout: Layout, variants: int) -> None:
        self._rows, self._ones = layout.rows, layout.rows * variants
        self._columns = {figure.total_row: column for column, figure in enumerate(layout.figures)}
        factors = np.array([[*self._rows_of(figure), self._ones] for figure in layout.figures]).T
        self._triangle = np.triu_indices(len(factors))
        # Figures share some of their rows, and each product is worked out only once.
        low, high = np.sort([factors[each] for each in self._triangle], axis=0)
        codes, places = np.unique(low * (self._ones + 1) + high, return_inverse=True)
        self.pairs = np.column_stack(np.divmod(codes, self._ones + 1))
        self.places: NDArray[np.intp] = places.reshape(low.shape)

    def of_batch(self, totals: Totals) -> NDArray[np.object_]:
        sums, deals = np.empty(len(self.pairs), np.int64), totals.shape[1]
        if _sum_products(totals, deals, self.pairs, sums) ** 2 * deals < 2**63:
            return sums.astype(object)[self.places]
        exact = totals.astype(object)
        return np.array([exact[first] @ exact[second] for first, second in self.pairs], object)[self.places]

    def moments(self, sums: NDArray[np.object_], figure: Figure, by_learner: Totals | None = None) -> Moments:
        """`by_learner` has each learner's totals, if there are learners."""
        rows = self._rows_of(figure)
        products = np.empty((len(rows) + 1,) * 2, object)
        products[self._triangle] = products.T[self._triangle] = sums[:, self._columns[figure.total_row]]
        clusters = () if by_learner is None else by_learner[by_learner[:, self._ones] > 0][:, rows].tolist()
        return Moments(products[-1, :-1].tolist(), products[:-1, :-1].tolist(), figure.scale, clusters)

    def _rows_of(self, figure: Figure) -> list[int]:
        starts = range(0, self._ones, self._rows)
        return [start + row for start in starts for row in (figure.total_row, figure.count_row)]


def record_columns(
    plan: Plan, number: int, layout: Layout, deals: range, totals: Totals, marks: Any
) -> RecordColumns:
    """Make one variant's records from each game's column of totals. `variant` and `strategy` index `labels`."""
    seats, games = range(plan.seats), np.arange(deals.start * plan.rotations, deals.stop * plan.rotations)
    codes = np.array(
        [labels(plan)["strategy"].index(each) for each in plan.variants[number].strategies], np.int8
    )

    def by_seat(values: Sequence[Any]) -> Any:
        column = np.empty((len(games), plan.seats), np.result_type(values[0]))
        for seat in seats:
            column[:, seat] = values[seat]
        return column.ravel()

    def by_game(values: Any) -> Any:
        return by_seat([values] * plan.seats)

    columns: RecordColumns = {
        "index": by_game(games),
        "deal": by_game(games // plan.rotations),
        "variant": np.full(len(games) * plan.seats, number, np.int8),
        "seat": by_seat(seats),
        "strategy": by_seat([codes[marks[:, Mark.SEATING] >> 4 * seat & 15] for seat in seats]),
    }
    for metric in plan.seat_metrics:
        rows = [totals[figure.total_row] for figure in layout.of_seats if figure.metric is metric]
        columns["win_share" if metric.name == "win_rate" else metric.name] = _scaled(
            by_seat(rows), metric.scale
        )
    for figure in layout.of_game:
        values, counts = _scaled(totals[figure.total_row], figure.metric.scale), totals[figure.count_row]
        if figure.metric.is_ratio:
            columns[figure.metric.name] = by_game(values / np.where(counts == 0, np.nan, counts))
            columns[f"{figure.metric.name}_n"] = by_game(counts)
        else:
            columns[figure.metric.name] = by_game(values)
    return columns


def labels(plan: Plan) -> dict[str, list[str]]:
    strategies = (name for variant in plan.variants for name in variant.strategies)
    return {"variant": [each.label for each in plan.variants], "strategy": list(dict.fromkeys(strategies))}


def _scaled(values: Any, scale: int) -> Any:
    return values if scale == 1 else values / scale
