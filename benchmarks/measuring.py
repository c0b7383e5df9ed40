"""What the benchmarks share."""

import os
import subprocess
import sys
import time

import citadels_sim as cs


def played(game, players=None, *, games, workers=1, **more):
    """The record of a `simulate`."""
    return cs.simulate(game, players, games=games, seed=1, workers=workers, quiet=True, **more).run


def rate(game, players=None, *, games, **more):
    """Games a second."""
    run = played(game, players, games=games, **more)
    return run["games"] / run["timing"]["play_s"]


def start(line, cache=None):
    environment = {**os.environ, **({"CITADELS_SIM_CACHE": str(cache)} if cache else {})}
    command = [sys.executable, "-m", "citadels_sim", *line.split()]
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE)


def from_the_shell(line, cache=None):
    """The seconds and the peak megabytes of a command. The memory is read as Linux reports it."""
    started = time.perf_counter()
    with start(line, cache) as process:
        process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"`{line}` failed")
    return time.perf_counter() - started, usage.ru_maxrss / 1024
