"""Functions that return a result's records as a DataFrame, by reading them or by playing the games again."""

from pathlib import Path

import numpy as np
import pandas as pd

from citadels_sim.runner.plan import Plan
from citadels_sim.runner.progress import show_progress
from citadels_sim.runner.runner import Runner
from citadels_sim.runner.threads import available_cores
from citadels_sim.runner.work.deals import Summing
from citadels_sim.runner.work.record_columns import Columns, labels


def played_again(plan: Plan, deals: int, quiet: bool) -> pd.DataFrame:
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
    from citadels_sim.runner.parquet import read_records

    frame: pd.DataFrame = read_records(folder, deals)
    return frame.sort_values("variant", kind="stable", ignore_index=True)
