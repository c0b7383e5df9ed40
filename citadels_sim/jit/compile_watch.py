"""How compiling reports its progress and its failures."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


class CompileError(Exception):
    def __init__(self, message: str, is_users: bool = False) -> None:
        super().__init__(message)
        self.is_users = is_users  # the function that does not compile is not one of this package's


@dataclass
class CompileWatch:
    """A counter of the functions that are compiled, not loaded from the cache."""

    on_compile: Callable[[], None]
    subject: str = ""  # what is being compiled, in a user's words
    functions: int = 0
    seconds: float = 0.0


current_watch: ContextVar[CompileWatch | None] = ContextVar("current_watch", default=None)


@contextmanager
def watch_compiling(on_compile: Callable[[], None] = lambda: None) -> Iterator[CompileWatch]:
    watch = CompileWatch(on_compile)
    token, started = current_watch.set(watch), time.perf_counter()
    try:
        yield watch
    finally:
        watch.seconds = time.perf_counter() - started
        current_watch.reset(token)


@contextmanager
def compiling(subject: str) -> Iterator[None]:
    """Name what the block may compile."""
    watch = current_watch.get() or CompileWatch(lambda: None)
    earlier, watch.subject = watch.subject, subject
    try:
        yield
    finally:
        watch.subject = earlier
