"""Two local Dask workers against two threads. `python -m benchmarks.cluster [SECONDS]`"""

import sys
import time
from typing import Any

from distributed import Client

import citadels_sim as cs

_TRIAL_GAMES = 40_000


def _timed(games: int, **where: Any) -> tuple[float, cs.Result]:
    started = time.perf_counter()
    result = cs.simulate("citadels", "rush,3xbalanced", games=games, seed=1, quiet=True, **where)
    return time.perf_counter() - started, result


def rows(seconds: float = 60) -> list[tuple[str, str]]:
    """Each side plays for about `seconds`, once it has loaded its compiled code."""
    _timed(1, workers=2)
    games = round(_TRIAL_GAMES * seconds / _timed(_TRIAL_GAMES, workers=2)[1].run["timing"]["play_s"])
    on_threads, expected = _timed(games, workers=2)
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        _timed(_TRIAL_GAMES, scheduler=client)
        on_workers, result = _timed(games, scheduler=client)
    assert all(table.equals(expected.tables[name]) for name, table in result.tables.items())
    name = f"citadels: speed of two Dask workers, against two threads over {on_threads:.0f} s"
    return [(name, f"{on_threads / on_workers:.0%}")]


if __name__ == "__main__":
    for name, figure in rows(*map(float, sys.argv[1:])):
        print(f"{name}: {figure}")
