"""What the benchmarks share."""

import os
import subprocess
import sys

import citadels_sim as cs

# A process inherits its parent's peak of memory, so a small one stands between this one and the command.
_WATCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - started, peak * (1 if sys.platform == "darwin" else 1024))
"""


def played(game, players=None, *, games, workers=1, **more):
    """The record of a `simulate`."""
    return cs.simulate(game, players, games=games, seed=1, workers=workers, quiet=True, **more).run


def rate(game, players=None, *, games, **more):
    """Games a second."""
    run = played(game, players, games=games, **more)
    return run["games"] / run["timing"]["play_s"]


def start(line, cache=None, under=()):
    environment = {**os.environ, **({"CITADELS_SIM_CACHE": str(cache)} if cache else {})}
    command = [*under, sys.executable, "-m", "citadels_sim", *line.split()]
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE)


def from_the_shell(line, cache=None):
    """The seconds and the peak megabytes of a command."""
    process = start(line, cache, under=[sys.executable, "-c", _WATCHER])
    figures = process.communicate()[0]
    if process.returncode:
        raise RuntimeError(f"`{line}` failed")
    seconds, peak_bytes = map(float, figures.split())
    return seconds, peak_bytes / 1e6
