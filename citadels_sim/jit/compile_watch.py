"""How compiling reports its progress and its failures."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from citadels_sim.inputs.errors import InputError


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


# What to say when a Numba that is newer than any that was tested breaks `native`, which uses its private API.


NEWEST_TESTED = (0, 68)


@contextmanager
def blaming_a_newer_numba() -> Iterator[None]:
    """An error in a user's own kernel is left as it is."""
    try:
        yield
    except Exception as error:
        import numba

        is_users = isinstance(error, InputError) or (isinstance(error, CompileError) and error.is_users)
        if is_users or tuple(numba.version_info.short) <= NEWEST_TESTED:
            raise
        older = f"numba<{NEWEST_TESTED[0]}.{NEWEST_TESTED[1] + 1}"
        problem = f"this citadels-sim cannot compile with Numba {numba.__version__}."
        raise InputError(f'{problem} Upgrade citadels-sim, or run: pip install "{older}"') from error
