"""Share some work among threads. Kernels release the GIL, so each thread has a core to itself."""

import os
import queue
import threading
import time
from collections.abc import Callable, Generator
from contextlib import suppress

from citadels_sim.runner.work import Part, Worker
from citadels_sim.strategies.desk import Desk, my_desk

Done = tuple[range, Part]

_BATCH_SECONDS = 0.05  # compiled code ignores Ctrl-C, so a batch must be short
_POLL_SECONDS = 0.1


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Batches:
    """Hands out the units in order, in batches that each take about the same time."""

    def __init__(self, units: range, workers: int, seconds: float) -> None:
        self.left, self._workers, self._seconds, self._size = units, workers, seconds, 1
        self._lock = threading.Lock()

    def take(self) -> range:
        with self._lock:
            size = min(self._size, -(-len(self.left) // self._workers))
            batch, self.left = self.left[:size], self.left[size:]
        return batch

    def took(self, batch: range, seconds: float) -> None:
        fitting = int(len(batch) * self._seconds / max(seconds, 1e-6))
        self._size = max(1, min(fitting, 8 * max(len(batch), self._size // 8)))


def on_this_thread(new_worker: Callable[[], Worker], units: range) -> Generator[Done | None]:
    """For Python that a debugger is to stop in."""
    play = new_worker()
    for unit in units:
        yield range(unit, unit + 1), play(range(unit, unit + 1))


def on_threads(new_worker: Callable[[], Worker], units: range, workers: int) -> Generator[Done | None]:
    """Yields each batch once it is done, and None now and then while waiting. Closing it stops the threads."""
    batches, stop = Batches(units, workers, _BATCH_SECONDS), threading.Event()
    finished: queue.Queue[Done | BaseException] = queue.Queue(2 * workers)
    desks: list[Desk] = []

    def hand_in(result: Done | BaseException) -> None:
        while not stop.is_set():
            with suppress(queue.Full):
                return finished.put(result, timeout=_POLL_SECONDS)
        return None

    def work() -> None:
        try:
            desks.append(my_desk())
            play = new_worker()
            while not stop.is_set() and (batch := batches.take()):
                started, part = time.perf_counter(), play(batch)
                batches.took(batch, time.perf_counter() - started)
                hand_in((batch, part))
        except BaseException as error:
            hand_in(error)

    # A user's strategy may loop for ever, so no thread is waited for without a limit.
    threads = [threading.Thread(target=work, daemon=True) for _ in range(min(workers, len(units)))]
    try:
        for thread in threads:
            thread.start()
        left = len(units)
        while left:
            try:
                result = finished.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                yield None
                continue
            if isinstance(result, BaseException):
                raise result
            left -= len(result[0])
            yield result
    finally:
        stop.set()
        for desk in desks:
            desk.must_stop = True
        deadline = time.perf_counter() + 0.4
        for thread in filter(threading.Thread.is_alive, threads):
            thread.join(max(deadline - time.perf_counter(), 0))
