"""A hook through which slow work, at any depth of the call stack, reports its progress."""

from collections.abc import Callable
from contextvars import ContextVar

Listener = Callable[[str, float | None], None]  # it gets what is being done, and the share that is done

listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(text: str, share: float | None = None) -> None:
    if listen := listener.get():
        listen(text, share)
