"""Long work on a terminal and in a notebook."""

import json
import os
import re
import select
import signal
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

import citadels_sim as cs
from citadels_sim.runner import progress
from tests.support.command import ROOT, as_process

pty = pytest.importorskip("pty")
GIVE_UP_SECONDS = 120


@contextmanager
def on_a_terminal(line, awaited, **variables):
    """The command's process, once its standard error has shown some text."""
    screen, terminal = pty.openpty()
    process = subprocess.Popen(
        as_process(line),
        cwd=ROOT,
        env={**os.environ, "TERM": "xterm", "COLUMNS": "100", **variables},
        stdout=subprocess.PIPE,
        stderr=terminal,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    )
    os.close(terminal)
    with process, os.fdopen(screen, "rb", buffering=0) as output:
        try:
            shown = b""
            while not re.search(awaited, shown):
                assert select.select([output], [], [], GIVE_UP_SECONDS)[0], shown
                shown += output.read(4096)
            yield process
        finally:
            process.kill()


def test_the_first_compile_says_what_it_is_doing(tmp_path):
    with on_a_terminal(
        "simulate citadels", b"Compiling the rules of Citadels, this once", CITADELS_SIM_CACHE=str(tmp_path)
    ) as process:
        assert process.poll() is None


def test_ctrl_c_during_play_exits_with_130_and_leaves_a_partial_result(tmp_path):
    line = f"simulate citadels --games 1e12 --json --out {tmp_path / 'out'}"
    with on_a_terminal(line, rb"[1-9][\d,]* of 1,000,000,000,000 games") as process:
        process.send_signal(signal.SIGINT)
        assert json.loads(process.communicate(timeout=GIVE_UP_SECONDS)[0])["run"]["partial"]
        assert process.returncode == 130
    assert cs.load(tmp_path / "out").run["games"] > 0


@pytest.mark.parametrize("quiet", [False, True])
def test_a_notebook_gets_one_bar_which_is_then_cleared(monkeypatch, quiet):
    bars = []

    def display(content, raw, display_id):
        bars.append([content])
        return SimpleNamespace(update=lambda content, raw: bars[-1].append(content))

    shell = SimpleNamespace(get_ipython=lambda: SimpleNamespace(kernel=None))
    monkeypatch.setitem(sys.modules, "IPython", shell)
    monkeypatch.setitem(sys.modules, "IPython.display", SimpleNamespace(display=display))
    monkeypatch.setattr(progress, "_PATIENCE_SECONDS", 0)
    cs.simulate("citadels", games=100, quiet=quiet)
    endings = [[each["text/plain"] for each in bar[-2:]] for bar in bars]
    assert endings == ([] if quiet else [["Playing: 100 of 100 games", ""]])
