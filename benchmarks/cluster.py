"""Two local Dask workers against two threads."""

import time

from distributed import Client

import citadels_sim as cs

_TRIAL_GAMES = 40_000
_SECONDS = 60  # that each side plays for, roughly, once it has loaded its compiled code


def _timed(games, **where):
    started = time.perf_counter()
    result = cs.simulate("citadels", "rush,3xbalanced", games=games, seed=1, quiet=True, **where)
    return time.perf_counter() - started, result


def rows():
    _timed(1, workers=2)
    games = round(_TRIAL_GAMES * _SECONDS / _timed(_TRIAL_GAMES, workers=2)[1].run["timing"]["play_s"])
    on_threads, expected = _timed(games, workers=2)
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        _timed(_TRIAL_GAMES, scheduler=client)
        on_workers, result = _timed(games, scheduler=client)
    assert all(table.equals(expected.tables[name]) for name, table in result.tables.items())
    name = f"citadels: speed of two Dask workers, against two threads over {on_threads:.0f} s"
    yield name, f"{on_threads / on_workers:.0%}"
