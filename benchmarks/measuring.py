"""What the benchmarks share."""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import citadels_sim as cs
from citadels_sim.catalogue import find_game
from citadels_sim.strategies.players import is_unnamed

HEARTS, LEDUC = (
    str(Path(cs.__file__).with_name("examples") / name) for name in ("kit_hearts.py", "leduc.py")
)

# A process inherits its parent's peak of memory, so a small one stands between this one and the command.
_WATCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - started, peak * (1 if sys.platform == "darwin" else 1024))
"""


def played(game, players=None, *, games, workers=1, **more):
    """The record of a `simulate`. Players who are not named are `balanced`."""
    if is_unnamed(players):
        players = f"{players or find_game(game).usual_players}xbalanced"
    return cs.simulate(game, players, games=games, seed=1, workers=workers, quiet=True, **more).run


def rate(game, players=None, *, games, **more):
    """Games a second."""
    run = played(game, players, games=games, **more)
    return run["games"] / run["timing"]["play_s"]


def in_turns(*measures, turns=9):
    """Take each measure in turn, so that a busy minute spoils few figures of any one. Return a list for each."""
    return zip(*([measure() for measure in measures] for _ in range(turns)), strict=True)


def seconds_to_learn(learn, judge, is_enough, seeds):
    """Double the budget until the median player is good enough. Return that budget's median seconds and strength."""
    learn(1000, 0)  # this compiles
    for budget in (2000 << doublings for doublings in range(12)):
        seconds, strengths = [], []
        for seed in seeds:
            started = time.perf_counter()
            player = learn(budget, seed)
            seconds.append(time.perf_counter() - started)
            strengths.append(judge(player))
        if is_enough(median(strengths)):
            return median(seconds), median(strengths)
    raise RuntimeError(f"{budget:,} games were not enough")


def start(line, cache=None, under=(), source=None):
    """`source` is a folder with another release's package in it."""
    environment = {**os.environ, **({"CITADELS_SIM_CACHE": str(cache)} if cache else {})}
    command = [*under, sys.executable, "-m", "citadels_sim", *line.split()]
    return subprocess.Popen(command, env=environment, cwd=source, stdout=subprocess.PIPE)


def from_the_shell(line, cache=None, source=None):
    """The seconds and the peak megabytes of a command."""
    process = start(line, cache, under=[sys.executable, "-c", _WATCHER], source=source)
    figures = process.communicate()[0]
    if process.returncode:
        raise RuntimeError(f"`{line}` failed")
    seconds, peak_bytes = map(float, figures.split())
    return seconds, peak_bytes / 1e6
