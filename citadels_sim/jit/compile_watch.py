"""How compiling reports its progress and its failures."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


class CompileError(Exception):
    pass


@dataclass
class CompileWatch:
    """A counter of the functions that are compiled, not loaded from the cache."""

    on_compile: Callable[[], None]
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
