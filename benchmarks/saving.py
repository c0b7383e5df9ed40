"""What saving a run costs, in speed and in memory.

Speed is games for each second of processor time, all threads together. It leaves out what is written once at
the end: the tables and the plot.
"""

import time
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

import citadels_sim as cs
from benchmarks.measuring import from_the_shell

# The players, then the games to time, and the games to watch the memory of.
TABLES = {
    "tower-of-doubt": ("balanced,greedy", 1_500_000, 10_000_000),
    "citadels": ("rush,3xbalanced", 150_000, 1_000_000),
}


def _seconds(game, players, games, saving):
    with TemporaryDirectory() as folder, patch.object(cs.Result, "_write"):
        options = {} if saving is None else {"out": folder, **saving}
        started = time.process_time()
        cs.simulate(game, players, games=games, seed=1, quiet=True, **options)
        return time.process_time() - started


def _peak_megabytes(game, players, games):
    with TemporaryDirectory() as folder:
        line = f"simulate {game} --players {players} --games {games} --seed 1 --records --json --quiet"
        return from_the_shell(f"{line} --out {folder}")[1]


def rows():
    for game, (players, games, many) in TABLES.items():
        _seconds(game, players, 1, {"records": True})  # compiles, and imports PyArrow
        times = [
            [_seconds(game, players, games, saving) for saving in (None, {}, {"records": True})]
            for _ in range(3)
        ]
        for place, flags in enumerate(["--out", "--out --records"], 1):
            share = median(each[0] / each[place] for each in times)
            yield f"{game}: speed with {flags}, against not saving", f"{share:.0%}"
        peak = _peak_megabytes(game, players, many)
        yield f"{game}: peak memory of {many:,} games with --records", f"{peak:.0f} MB"
