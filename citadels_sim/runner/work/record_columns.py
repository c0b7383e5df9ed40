"""The columns of a run's records, which have one row for each game and seat."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from citadels_sim.engine.play import Mark
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.work.layout import Layout, Totals

Columns = dict[str, Any]


def record_columns(
    plan: Plan, number: int, layout: Layout, deals: range, totals: Totals, marks: Any
) -> Columns:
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

    columns: Columns = {
        "index": by_game(games),
        "deal": by_game(games // plan.rotations),
        "variant": np.full(len(games) * plan.seats, number, np.int8),
        "seat": by_seat(seats),
        "strategy": by_seat([codes[marks[:, Mark.SEATING] >> 4 * seat & 15] for seat in seats]),
    }
    for metric in plan.game.metrics.of_seats:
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
