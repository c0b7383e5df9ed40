"""The scheduler that cuts work into batches, and collects their results in order."""

import time
from collections import deque
from collections.abc import Callable, Generator
from typing import TypeVar

from citadels_sim.runner.work.protocol import Part, Work, Worker

Done = tuple[range, Part]
Batches = Generator[Done | None]  # It yields None now and then while waiting. Closing it stops the work.
Timed = tuple[Part, float]
Ticket = TypeVar("Ticket")

POLL_SECONDS = 0.1
_AHEAD = 4  # batches for each thread: enough to keep it busy, and few enough to hold in memory
_ROWS_AHEAD = 600_000  # of records, in all those batches together
_GROWTH = 8
_FINEST = 30  # the last batches shrink so that the threads end together, but by this factor at most


def in_order(
    work: Work,
    units: range,
    seconds: float,
    threads: Callable[[], int],
    send: Callable[[range], Ticket],
    collect: Callable[[Ticket], Timed | None],
) -> Batches:
    """Send batches of about `seconds` each, and yield their results. `collect` gives None if a short wait times out."""
    ahead, size = deque[tuple[range, Ticket]](), work.plan.least_batch
    rows_a_unit = work.games_a_unit * work.plan.seats
    while units or ahead:
        count = max(threads(), 1)
        if work.with_records:
            size = max(min(size, int(_ROWS_AHEAD / (_AHEAD * count * rows_a_unit))), 1)
        while units and len(ahead) < _AHEAD * count:
            batch = units[: min(size, max(-(-len(units) // count), size // _FINEST))]
            units = units[len(batch) :]
            ahead.append((batch, send(batch)))
        if (answer := collect(ahead[0][1])) is None:
            yield None
            continue
        batch, (part, took) = ahead.popleft()[0], answer
        fitting = int(len(batch) * seconds / max(took, 1e-6))
        size = max(min(fitting, _GROWTH * size), work.plan.least_batch)
        yield batch, part


def timed(play: Worker, batch: range) -> Timed:
    started = time.perf_counter()
    return play(batch), time.perf_counter() - started
