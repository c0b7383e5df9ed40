"""How slow work, however deep it lies, tells the user how far it has got."""

from collections.abc import Callable
from contextvars import ContextVar

Listener = Callable[[str, float | None], None]  # of what is being done, and what share of it is done

listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(text: str, share: float | None = None) -> None:
    if listen := listener.get():
        listen(text, share)
