"""The handling of Ctrl-C, which Python acts on only between its own steps, and only on the main thread."""

import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import copy_context
from types import FrameType
from typing import TypeVar

from citadels_sim.strategies.python.bridge import is_answering
from citadels_sim.strategies.scratch import thread_scratch

POLL_SECONDS = 0.1


T = TypeVar("T")

THREAD_NAME = "citadels-sim"


def aside(task: Callable[[], T]) -> T:
    """Run a task on another thread and wait, since one step of compiling could hold up Ctrl-C for seconds.

    After Ctrl-C, that thread goes on until it next reports progress.
    """
    outcome, context = Future[T](), copy_context()

    def attempt() -> None:
        try:
            outcome.set_result(context.run(task))
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=attempt, name=THREAD_NAME)
    thread.start()
    while not wait([outcome], POLL_SECONDS).done:
        pass
    thread.join()
    return outcome.result()


@contextmanager
def undisturbed(on_hearing: Callable[[FrameType | None], None] = lambda frame: None) -> Iterator[None]:
    """Hold back Ctrl-C until the end of the block."""
    usual, heard = signal.getsignal(signal.SIGINT), list[FrameType | None]()
    if threading.current_thread() is not threading.main_thread() or not callable(usual):
        yield
        return

    def hear(number: int, frame: FrameType | None) -> None:
        heard.append(frame)
        on_hearing(frame)

    signal.signal(signal.SIGINT, hear)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if heard:
        usual(signal.SIGINT, heard[0])


@contextmanager
def asking_python() -> Iterator[None]:
    """Hold back Ctrl-C between a kernel and an uncompiled strategy, where it would be lost and a wrong answer used."""
    scratch = thread_scratch()

    def stop(frame: FrameType | None) -> None:
        scratch.must_stop = True
        if is_answering(frame):
            raise KeyboardInterrupt

    try:
        with undisturbed(stop):
            yield
    except InterruptedError:  # from a search
        raise KeyboardInterrupt from None
    finally:
        scratch.must_stop = False
