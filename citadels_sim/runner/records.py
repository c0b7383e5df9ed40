"""One row for each game and seat."""

from typing import Any

import numpy as np

from citadels_sim.engine.play import Mark
from citadels_sim.runner.dealer import Totals
from citadels_sim.runner.layout import Layout
from citadels_sim.runner.plan import Plan

Columns = dict[str, Any]


def record_columns(plan: Plan, number: int, deals: range, totals: Totals, marks: Any) -> Columns:
    """Of one variant, from a column of totals for each game. `variant` and `strategy` are places in `labels`."""
    variant, seats = plan.variants[number], np.arange(plan.seats)
    layout, games = (
        Layout(plan, variant),
        np.arange(deals.start * plan.rotations, deals.stop * plan.rotations),
    )
    strategies = np.array([labels(plan)["strategy"].index(name) for name in variant.strategies], np.int8)

    def by_seat(values: Any) -> Any:
        return np.repeat(values, plan.seats)

    columns: Columns = {
        "index": by_seat(games),
        "deal": by_seat(games // plan.rotations),
        "variant": np.full(len(games) * plan.seats, number, np.int8),
        "seat": np.tile(seats, len(games)),
        "strategy": strategies[marks[:, Mark.SEATING, None] >> 4 * seats & 15].ravel(),
    }
    for metric in plan.game.metrics.of_seats:
        values = totals[[figure.total_row for figure in layout.of_seats if figure.metric is metric]].T.ravel()
        columns["win_share" if metric.name == "win_rate" else metric.name] = _scaled(values, metric.scale)
    for figure in layout.of_game:
        values, counts = _scaled(totals[figure.total_row], figure.metric.scale), totals[figure.count_row]
        if figure.metric.is_ratio:
            columns[figure.metric.name] = by_seat(values / np.where(counts == 0, np.nan, counts))
            columns[f"{figure.metric.name}_n"] = by_seat(counts)
        else:
            columns[figure.metric.name] = by_seat(values)
    return columns


def labels(plan: Plan) -> dict[str, list[str]]:
    strategies = (name for variant in plan.variants for name in variant.strategies)
    return {"variant": [each.label for each in plan.variants], "strategy": list(dict.fromkeys(strategies))}


def _scaled(values: Any, scale: int) -> Any:
    return values if scale == 1 else values / scale
