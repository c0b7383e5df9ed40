"""Lanes give what plain arithmetic does, with this processor's instructions and without them."""

import os
import subprocess
import sys
from typing import Any

import numpy as np
import pytest

from citadels_sim.engine.kernels import entry
from citadels_sim.engine.lanes import LANES, excess, least, packs, put_lanes
from citadels_sim.engine.records import Record, Row, row


class Sums(Record):
    held: Row[int] = row(5)
    beyond: Row[float] = row(2 * LANES)


@entry
def weigh(sums: Sums, wanted: int, more: int) -> Any:
    put_lanes(sums.beyond, 0, excess(packs(sums.held) + more, wanted))
    put_lanes(sums.beyond, LANES, excess(wanted, packs(sums.held)))
    return least(excess(wanted, packs(sums.held)))


def test_excess_adds_up_only_the_counts_that_are_larger():
    generator, sums = np.random.default_rng(1), Sums.new()
    for _ in range(200):
        counts = generator.integers(0, 64, (7, 8)).astype(np.int8)
        *held, wanted, more = counts.view(np.int64)[:, 0].tolist()
        sums.held[:] = held
        smallest = weigh(sums, wanted, more)

        padded = np.vstack([counts[:5], np.zeros((3, 8))])
        over, short = np.maximum(padded + counts[6] - counts[5], 0), np.maximum(counts[5] - padded, 0)
        assert sums.beyond.tolist() == [*over.sum(1), *short.sum(1)]
        assert smallest == short.sum(1).min()


@pytest.mark.skipif("NUMBA_CPU_NAME" in os.environ, reason="this is that run")
def test_the_same_holds_on_the_plainest_processor():
    environment = {**os.environ, "NUMBA_CPU_NAME": "generic"}
    command = [sys.executable, "-m", "pytest", "-q", __file__]
    run = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-3000:]
