"""The backend that shares work among threads. Kernels release the GIL, so each thread has a core to itself."""

import threading
import time
from concurrent.futures import Future, wait
from queue import SimpleQueue

import loky

from citadels_sim.runner.batches import POLL_SECONDS, Batches, Timed, in_order, timed
from citadels_sim.runner.stopping import THREAD_NAME, asking_python
from citadels_sim.runner.work.protocol import Work
from citadels_sim.strategies.scratch import ThreadScratch, thread_scratch

_BATCH_SECONDS = 0.1  # compiled code ignores Ctrl-C, so a batch must be short
_STOP_SECONDS = 0.2  # a user's strategy may loop for ever, so no thread is waited for without a limit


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
