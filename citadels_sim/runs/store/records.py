"""Functions that return a result's records as a DataFrame, by reading them or by playing the games again."""

from pathlib import Path

import numpy as np
import pandas as pd

from citadels_sim.runner.memory import check_memory
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.progress import show_progress
from citadels_sim.runner.runner import Runner
from citadels_sim.runner.threads import available_cores
from citadels_sim.runner.work.deals import Summing
from citadels_sim.runner.work.record_columns import Columns, labels

_BYTES_FOR_A_CELL = 18  # each is held twice while the table is put together
_COLUMNS_THAT_NAME_A_ROW = 5


def played_again(plan: Plan, deals: int, quiet: bool) -> pd.DataFrame:
    games = deals * plan.rotations * len(plan.variants)
    columns_a_row = _COLUMNS_THAT_NAME_A_ROW + len(plan.game.metrics.of_seats) + len(plan.metrics)
    remedy = "Run it with `out` and `records`, which write them to Parquet files."
    check_memory(
        games * plan.seats * columns_a_row * _BYTES_FOR_A_CELL, f"the records of {games:,} games", remedy
    )
    batches: list[Columns] = []
    with show_progress(quiet) as progress:
        runner = Runner(available_cores(), progress)
        runner.take_records = batches.extend
        runner.run(Summing(plan, range(deals), with_records=True))
    batches.sort(key=lambda each: each["variant"][0])
    columns: Columns = {
        name: np.concatenate([each.pop(name) for each in batches]) for name in list(batches[0])
    }
    named = {
        name: pd.Categorical.from_codes(columns[name], pd.Index(texts))
        for name, texts in labels(plan).items()
    }
    return pd.DataFrame(columns | named, copy=False)


def saved_records(folder: Path, deals: int) -> pd.DataFrame:
    from citadels_sim.runner.parquet import count_cells, read_records

    remedy = f'Read part of "{folder / "records"}" with pandas or DuckDB.'
    check_memory(count_cells(folder) * _BYTES_FOR_A_CELL, "these records", remedy)
    frame: pd.DataFrame = read_records(folder, deals)
    return frame.sort_values("variant", kind="stable", ignore_index=True)
