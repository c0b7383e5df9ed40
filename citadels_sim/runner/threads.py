"""Share a run's deals among threads. Kernels release the GIL, so each thread has a core to itself."""

import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

MAX_BATCH = 2000  # deals; not a power of two, or the rows of totals would fight for the same cache lines
_BATCH_SECONDS = 0.02  # compiled code ignores Ctrl-C, so a batch must be short
_REPORT_SECONDS = 0.1

PlayBatch = Callable[[int, int], None]  # of the first deal, and how many


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def share_out(
    deals: int, workers: int, new_worker: Callable[[], PlayBatch], report: Callable[[int], None]
) -> None:
    """Play every deal once. `report` is told, on the calling thread, how many are done."""
    lock, stop = threading.Lock(), threading.Event()
    taken = done = 0

    def work() -> None:
        nonlocal taken, done
        play, size, played = new_worker(), 1, 0
        while not stop.is_set():
            with lock:
                done += played
                first, played = taken, min(size, deals - taken)
                taken += played
            if played == 0:
                return
            started = time.perf_counter()
            play(first, played)
            is_quick = time.perf_counter() - started < _BATCH_SECONDS
            size = min(2 * size, MAX_BATCH) if is_quick else max(size // 2, 1)

    with ThreadPoolExecutor(workers) as pool:
        try:
            running = {pool.submit(work) for _ in range(workers)}
            while running:
                finished, running = wait(running, _REPORT_SECONDS, FIRST_EXCEPTION)
                for future in finished:
                    future.result()
                report(done)
        finally:
            stop.set()
