"""Ways to stop a run, and files for runs to read."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import pytest

import citadels_sim as cs
from citadels_sim.catalogue import find_game
from citadels_sim.runner.progress import ProgressDisplay
from tests.support.command import ROOT

GAME, PLAYERS = "tower-of-doubt", "balanced,greedy"
GIVE_UP_SECONDS = 240

BOTS = """
import citadels_sim as cs

ODDS = 0.3

def first(view):
    return view.options[0] if view.chance(ODDS) else None

compiled = cs.strategy("tower-of-doubt", "place")(first)
plain = cs.strategy("tower-of-doubt", "place", compiled=False)(first)
"""


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, "utf-8")


def tables_of(result):
    """In a form that is equal only if every figure is."""
    tables = json.loads(result.to_json())["tables"]
    assert any(tables.values())
    return tables


def after(games, act):
    """Call `act` whenever a run in this process reports that it has played so many."""
    return patch.object(ProgressDisplay, "playing", lambda _, done, of: done >= games and act())


def stopped(games, verb, /, *arguments, **options):
    """The partial result of a run that gets Ctrl-C after so many games."""

    def press():
        raise KeyboardInterrupt

    with after(games, press), pytest.raises(cs.Interrupted) as stop:
        verb(*arguments, **options)
    assert stop.value.result.run["partial"]
    assert repr(stop.value.result).startswith("PARTIAL")
    return stop.value.result


@contextmanager
def more_metrics():
    """The game as a later release might have it: with a metric of games and one of seats, ahead of its others."""
    game = find_game(GAME)
    metrics = copy(game.metrics)
    metrics.of_seats = [*metrics.of_seats, replace(metrics.by_name["score"], name="new_of_seats")]
    metrics._declared = [replace(metrics.by_name["placements"], name="new_of_game"), *metrics._declared]
    with patch.dict(vars(game), metrics=metrics, measure=metrics.measure(game.state, game.rules)):
        yield


@contextmanager
def started(*arguments, package=ROOT, **variables):
    """A new Python in the working folder, which is killed at the end. It writes to its `output` and `log`."""
    number = len(list(Path().glob("*.log")))
    log = Path(f"{number}.log").absolute()
    with log.open("wb") as errors, log.with_suffix(".out").open("wb") as output:
        process = subprocess.Popen(
            [sys.executable, *arguments],
            env={**os.environ, "PYTHONPATH": str(package), **variables},
            stdout=output,
            stderr=errors,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
        )
    process.log, process.output = log, log.with_suffix(".out")
    with process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition, *processes):
    deadline = time.monotonic() + GIVE_UP_SECONDS
    while not condition():
        for process in processes:
            assert process.poll() is None, process.log.read_text()
        assert time.monotonic() < deadline
        time.sleep(0.02)
