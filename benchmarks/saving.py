"""What saving a run costs, in speed and in memory. `python -m benchmarks.saving`

Speed is games for each second of processor time, all threads together. It leaves out what is written once at
the end: the tables and the plot.
"""

import subprocess
import sys
import time
from collections.abc import Mapping
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import citadels_sim as cs

# The players, then the games to time, and the games to watch the memory of.
TABLES = {
    "tower-of-doubt": ("balanced,greedy", 1_500_000, 10_000_000),
    "citadels": ("rush,3xbalanced", 150_000, 1_000_000),
}

# A process inherits its parent's peak, so a small one stands between this one and the command.
_PEAK = """
import resource, subprocess, sys
subprocess.run([sys.executable, "-m", "citadels_sim", *sys.argv[1:]], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


def _seconds(game: str, players: str, games: int, saving: Mapping[str, Any] | None) -> float:
    with TemporaryDirectory() as folder, patch.object(cs.Result, "_write"):
        options = {} if saving is None else {"out": folder, **saving}
        started = time.process_time()
        cs.simulate(game, players, games=games, seed=1, quiet=True, **options)
        return time.process_time() - started


def _peak_bytes(game: str, players: str, games: int) -> int:
    with TemporaryDirectory() as folder:
        line = f"simulate {game} --players {players} --games {games} --seed 1 --records --json --quiet --out"
        return int(subprocess.check_output([sys.executable, "-c", _PEAK, *line.split(), folder]))


def rows(repeats: int = 3) -> list[tuple[str, str]]:
    found = []
    for game, (players, games, many) in TABLES.items():
        _seconds(game, players, 1, {"records": True})  # compiles, and imports PyArrow
        times = [
            [_seconds(game, players, games, saving) for saving in (None, {}, {"records": True})]
            for _ in range(repeats)
        ]
        for place, flags in enumerate(["--out", "--out --records"], 1):
            share = median(each[0] / each[place] for each in times)
            found.append((f"{game}: speed with {flags}, against not saving", f"{share:.0%}"))
        peak = _peak_bytes(game, players, many)
        found.append((f"{game}: peak memory of {many:,} games with --records", f"{peak / 1e6:.0f} MB"))
    return found


if __name__ == "__main__":
    for name, figure in rows():
        print(f"{name}: {figure}")
