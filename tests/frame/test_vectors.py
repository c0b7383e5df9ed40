"""SimdVector and whole rows give what plain arithmetic does, with this processor's instructions and without them."""

import os
import subprocess
import sys
from typing import Any

import numpy as np
import pytest

from citadels_sim.engine.piles import Pile
from citadels_sim.jit.bits import mask_of
from citadels_sim.jit.kernels import entry
from citadels_sim.jit.memory import largest, smallest, swap
from citadels_sim.jit.records import Int8, Record, Row, row
from citadels_sim.jit.vectors import LANES, excess, least, packs, store_vector


class Sums(Record):
    held: Row[int] = row(5)
    beyond: Row[float] = row(2 * LANES)


@entry
def weigh(sums: Sums, wanted: int, more: int) -> Any:
    store_vector(sums.beyond, 0, excess(packs(sums.held) + more, wanted))
    store_vector(sums.beyond, LANES, excess(wanted, packs(sums.held)))
    return least(excess(wanted, packs(sums.held)))


def test_excess_adds_up_only_the_counts_that_are_larger():
    generator, sums = np.random.default_rng(1), Sums.new()
    for _ in range(200):
        counts = generator.integers(0, 64, (7, 8)).astype(np.int8)
        *held, wanted, more = counts.view(np.int64)[:, 0].tolist()
        sums.held[:] = held
        shortest = weigh(sums, wanted, more)

        padded = np.vstack([counts[:5], np.zeros((3, 8))])
        over, short = np.maximum(padded + counts[6] - counts[5], 0), np.maximum(counts[5] - padded, 0)
        assert sums.beyond.tolist() == [*over.sum(1), *short.sum(1)]
        assert shortest == short.sum(1).min()


class Prices(Record):
    of: Row[Int8] = row(64)


@entry
def extremes(prices: Prices, places: int) -> Any:
    return smallest(prices.of, places), largest(prices.of, places)


def test_the_smallest_and_largest_are_of_the_chosen_places_alone():
    generator, prices = np.random.default_rng(1), Prices.new()
    for size in [0, 1, 2, 5, 63] * 20:
        prices.of[:] = generator.integers(0, 128, 64)
        places = generator.choice(63, size, replace=False)
        chosen = prices.of[places].tolist()
        assert extremes(prices, mask_of(places)) == (min(chosen, default=127), max(chosen, default=0))


class Hands(Record):
    of: Row[Pile] = row(3)


@entry
def trade(hands: Hands, one: int, other: int) -> None:
    swap(hands.of[one], hands.of[other])


@pytest.mark.parametrize(("one", "other", "order"), [(0, 2, [2, 1, 0]), (1, 0, [1, 0, 2]), (1, 1, [0, 1, 2])])
def test_a_swap_moves_two_whole_records_and_nothing_else(one, other, order):
    hands = Hands.new()
    contents = np.asarray(hands.of).view(np.uint8).reshape(3, -1)
    contents[:] = before = np.random.default_rng(1).integers(0, 256, contents.shape)
    trade(hands, one, other)
    assert contents.tolist() == before[order].tolist()


@pytest.mark.skipif("NUMBA_CPU_NAME" in os.environ, reason="this is that run")
def test_the_same_holds_on_the_plainest_processor():
    environment = {**os.environ, "NUMBA_CPU_NAME": "generic"}
    command = [sys.executable, "-m", "pytest", "-q", __file__]
    run = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-3000:]
