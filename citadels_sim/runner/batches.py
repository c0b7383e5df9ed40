"""The scheduler that cuts work into batches and collects their results in order, and the threads that play them."""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Future, wait
from queue import SimpleQueue
from typing import TypeVar

import loky

from citadels_sim.runner.stopping import POLL_SECONDS, THREAD_NAME, asking_python
from citadels_sim.runner.work import Part, Work, Worker
from citadels_sim.strategies.scratch import ThreadScratch, thread_scratch

Done = tuple[range, Part]
Batches = Generator[Done | None]  # It yields None now and then while waiting. Closing it stops the work.
Timed = tuple[Part, float]
Ticket = TypeVar("Ticket")
_AHEAD = 4  # batches for each thread: enough to keep it busy, and few enough to hold in memory
_ROWS_AHEAD = 600_000  # of records, in all those batches together
_GROWTH = 8
_FINEST = 30  # the last batches shrink so that the threads end together, but by this factor at most
_BATCH_SECONDS = 0.1  # compiled code ignores Ctrl-C, so a batch must be short
_STOP_SECONDS = 0.2  # a user's strategy may loop for ever, so no thread is waited for without a limit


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


def available_cores() -> int:
    """Count the cores that this process may use, within any container's quota."""
    return int(loky.cpu_count())


def on_this_thread(work: Work, units: range) -> Batches:
    """Play on the calling thread, so that a debugger can stop in a Python strategy."""
    play = work.new_worker()
    for unit in units:
        with asking_python():
            part = play(range(unit, unit + 1))
        yield range(unit, unit + 1), part


def on_threads(work: Work, units: range, workers: int) -> Batches:
    """Kernels release the GIL, so each thread has a core to itself."""
    waiting = SimpleQueue[tuple[range, Future[Timed]] | None]()
    stop, scratches = threading.Event(), list[ThreadScratch]()

    def serve() -> None:
        scratches.append(thread_scratch())
        play = None
        while (job := waiting.get()) and not stop.is_set():
            batch, ticket = job
            try:
                play = play or work.new_worker()
                ticket.set_result(timed(play, batch))
            except BaseException as error:
                ticket.set_exception(error)

    def send(batch: range) -> Future[Timed]:
        waiting.put((batch, ticket := Future[Timed]()))
        return ticket

    def collect(ticket: Future[Timed]) -> Timed | None:
        return ticket.result() if wait([ticket], POLL_SECONDS).done else None

    count = min(workers, len(units))
    threads = [threading.Thread(target=serve, name=THREAD_NAME, daemon=True) for _ in range(count)]
    try:
        for thread in threads:
            thread.start()
        yield from in_order(work, units, _BATCH_SECONDS, lambda: count, send, collect)
    finally:
        stop.set()
        for _ in threads:
            waiting.put(None)
        for scratch in scratches:
            scratch.must_stop = True
        deadline = time.perf_counter() + _STOP_SECONDS
        for thread in filter(threading.Thread.is_alive, threads):
            thread.join(max(deadline - time.perf_counter(), 0))
