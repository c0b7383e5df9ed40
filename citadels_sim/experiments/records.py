"""One row for each game and seat, made by playing the games again."""

from typing import Any

import numpy as np
import pandas as pd

from citadels_sim.runner.batches import every_game
from citadels_sim.runner.layout import Layout
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.progress import Progress


def records(plan: Plan, workers: int, progress: Progress) -> pd.DataFrame:
    frames = [_variant_records(plan, variant, workers, progress) for variant in plan.variants]
    return pd.concat(frames, ignore_index=True)


def _variant_records(plan: Plan, variant: Variant, workers: int, progress: Progress) -> pd.DataFrame:
    layout, (totals, seated) = Layout(plan), every_game(plan, variant, workers, progress)
    index = np.repeat(np.arange(plan.games), plan.seats)
    labels = pd.Index([each.label for each in plan.variants])
    columns: dict[str, Any] = {
        "index": index,
        "deal": index // plan.rotations,
        "variant": pd.Categorical.from_codes(np.full(len(index), plan.variants.index(variant)), labels),
        "seat": np.tile(np.arange(plan.seats), plan.games),
        "strategy": pd.Categorical.from_codes(seated.T.ravel(), pd.Index(variant.strategies)),
    }
    for metric in plan.game.metrics.of_seats:
        values = totals[[figure.total_row for figure in layout.of_seats if figure.metric is metric]].T.ravel()
        columns["win_share" if metric.name == "win_rate" else metric.name] = _scaled(values, metric.scale)
    for figure in layout.of_game:
        values, counts = _scaled(totals[figure.total_row], figure.metric.scale), totals[figure.count_row]
        if figure.metric.is_ratio:
            columns[figure.metric.name] = (values / np.where(counts == 0, np.nan, counts))[index]
            columns[f"{figure.metric.name}_n"] = counts[index]
        else:
            columns[figure.metric.name] = values[index]
    return pd.DataFrame(columns, copy=False)


def _scaled(values: Any, scale: int) -> Any:
    return values if scale == 1 else values / scale
