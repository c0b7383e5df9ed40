"""Real signals, sent to real processes."""

import json
import re
import signal
import threading
from itertools import count
from pathlib import Path

import pytest

import citadels_sim as cs
from citadels_sim.runner.stopping import THREAD_NAME
from citadels_sim.strategies.python import policy as policy
from tests.lasting.support import (
    GAME,
    GIVE_UP_SECONDS,
    PLAYERS,
    started,
    stopped,
    tables_of,
    wait_until,
    write,
)
from tests.support.command import ROOT

pytest.importorskip("resource")

STALLING = str(Path(__file__).with_name("stalling.py"))
RUN = f"simulate {GAME} --players {PLAYERS} --games 20000 --seed 1 --workers 2 --out run --json"
HINT = "To go on: citadels-sim resume run\n"


@pytest.fixture(scope="module")
def whole():
    return cs.simulate(GAME, PLAYERS, games=20_000, seed=1)


def interrupt(process):
    """Returns the record of the partial run."""
    process.send_signal(signal.SIGINT)
    assert process.wait(GIVE_UP_SECONDS) == 130
    assert process.log.read_text() == HINT
    run = json.loads(process.output.read_text())["run"]
    assert run["partial"]
    return run


def assert_resumes_to(whole):
    resumed = cs.resume("run")
    assert tables_of(resumed) == tables_of(whole)
    assert 0 < resumed.run["timing"]["decisions"] < whole.run["timing"]["decisions"]
    assert resumed.records().equals(whole.records())


def test_ctrl_c_in_full_flight_leaves_a_shorter_run():
    with started("-m", "citadels_sim", *RUN.replace("20000", "1e12").split(), "--records") as process:
        wait_until(lambda: Path("run/records").exists() and any(Path("run").glob(".*.part")), process)
        games = interrupt(process)["games"]
    assert tables_of(cs.load("run")) == tables_of(cs.simulate(GAME, PLAYERS, games=games, seed=1))
    assert len(cs.load("run").records()) == 2 * games


def test_resume_after_ctrl_c(whole):
    with started(STALLING, "playing", *RUN.split(), "--records") as process:
        wait_until(Path("stalled").exists, process)
        with pytest.raises(cs.InputError, match="being written by another run"):
            cs.resume("run")
        interrupt(process)
    assert_resumes_to(whole)


def test_resume_after_a_kill_between_the_records_and_the_journal(whole):
    with started(STALLING, "committing", *RUN.split(), "--records") as process:
        wait_until(Path("stalled").exists, process)
        process.send_signal(signal.SIGKILL)
    with pytest.raises(cs.InputError, match="has no result yet"):
        cs.load("run")
    assert_resumes_to(whole)


@pytest.mark.parametrize("records", [[], ["--records"]])
def test_resume_after_a_full_disk(whole, records):
    with started(STALLING, "full", *RUN.split(), *records) as process:
        assert process.wait(GIVE_UP_SECONDS) == 1
    problem, hint = process.log.read_text().splitlines(keepends=True)
    assert (problem[:31], hint) == ('citadels-sim: cannot write "run', HINT)
    assert_resumes_to(whole)


def test_a_disk_that_is_full_from_the_start_leaves_the_folder_free(whole):
    with started(STALLING, "full-at-once", *RUN.split()) as process:
        assert process.wait(GIVE_UP_SECONDS) == 1
    assert not list(Path("run").iterdir())


def test_ctrl_c_does_not_wait_for_the_compiler(whole):
    with started(STALLING, "compiling", *RUN.split(), CITADELS_SIM_CACHE="empty") as process:
        wait_until(Path("stalled").exists, process)
        assert interrupt(process)["games"] == 0
    assert tables_of(cs.resume("run")) == tables_of(whole)


ENDLESS = """
import citadels_sim as cs

def spin(view):
    turns = 0.0
    while len(view.options) > 0:
        turns += view.chance(0.5)
    return view.options[int(turns)]

def announce(view):
    open("asked", "w").close()
    return spin(view)

compiled = cs.strategy("tower-of-doubt", "place")(spin)
plain = cs.strategy("tower-of-doubt", "place", compiled=False)(announce)
"""


@pytest.mark.parametrize("name", ["compiled", "plain"])
def test_ctrl_c_stops_a_strategy_that_never_answers(name):
    write({"bots.py": ENDLESS})
    line = RUN.replace(PLAYERS, f"bots.py:{name},random")
    with started(STALLING, "waiting", *line.split()) as process:
        wait_until(Path("asked").exists, process)
        assert interrupt(process)["games"] == 0


def test_ctrl_c_ends_a_search_and_leaves_no_thread_behind():
    players = "2xismcts:iterations=1000000"
    assert stopped(0, cs.simulate, GAME, players, rules="standard:rounds_to_win=9").run["games"] == 0
    wait_until(lambda: all(thread.name != THREAD_NAME for thread in threading.enumerate()))


def test_ctrl_c_on_the_way_into_an_uncompiled_strategy_is_not_lost(monkeypatch):
    """There Python would print the exception, and hand the kernel a made-up answer."""
    usual, calls = policy._Answerer._call_back, count()

    def call_back(*arguments):
        if next(calls) == 100:
            signal.raise_signal(signal.SIGINT)
        return usual(*arguments)

    players = [cs.strategy(GAME, compiled=False)(lambda view: view.options[0]), "random"]
    monkeypatch.setattr(policy._Answerer, "_call_back", call_back)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(cs.Interrupted) as stop:
            cs.simulate(GAME, players, games=1000, seed=1)
    finally:
        signal.signal(signal.SIGINT, handler)
    partial = stop.value.result
    assert tables_of(partial) == tables_of(cs.simulate(GAME, players, games=partial.run["games"], seed=1))


def test_interrupting_a_jupyter_kernel_shows_the_partial_result_and_resume_goes_on(here, monkeypatch):
    manager = pytest.importorskip("jupyter_client.manager")
    pytest.importorskip("ipykernel")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("IPYTHONDIR", str(here / "ipython"))
    kernel, client = manager.start_new_kernel(GIVE_UP_SECONDS)
    shown = []

    def watch(message):
        shown.append(str(message["content"]))
        if re.search("Playing: [1-9]", shown[-1]) and "pressed" not in shown:
            shown.append("pressed")
            kernel.interrupt_kernel()

    def run(code):
        shown.clear()
        return client.execute_interactive(code, output_hook=watch, timeout=GIVE_UP_SECONDS)["content"]

    try:
        first = run(f"import citadels_sim as cs, sys; cs.simulate('{GAME}', games=1e12, out='run')")
        assert first["ename"] == "Interrupted"
        assert any("PARTIAL" in text for text in shown)
        games = cs.load("run").run["games"]
        assert run(f"assert sys.last_value.result.run['games'] == {games}")["status"] == "ok"
        assert run("cs.resume('run')")["ename"] == "Interrupted"
        assert cs.load("run").run["games"] >= games > 0
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)
