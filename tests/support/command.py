"""The command line, in this process where that will do, since a new one costs a second."""

import gc
import io
import shlex
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import pytest

from citadels_sim.cli import main

ROOT = Path(__file__).parents[2]


@dataclass
class Finished:
    status: int
    out: str
    err: str


def command(line):
    """Run `citadels-sim` with these arguments."""
    out, err = io.StringIO(), io.StringIO()
    with (
        patch.object(sys, "argv", ["citadels-sim", *shlex.split(line)]),
        patch.object(gc, "freeze"),  # both are for a process that is about to end
        patch.object(gc, "set_threshold"),
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as ending,
    ):
        main()
    return Finished(ending.value.code or 0, out.getvalue(), err.getvalue())


def as_process(line):
    """The same for `subprocess`, to be started in ROOT."""
    return [sys.executable, "-m", "citadels_sim", *shlex.split(line)]
