import re
from collections.abc import Iterator
from contextlib import contextmanager


def printable(message: str) -> str:
    """Escape control characters, so that a user's text stays on one line and sends a terminal no commands."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", lambda sign: repr(sign[0])[1:-1], message)


def printable_lines(text: str) -> str:
    """Escape all control characters but the line feed and the tab, which only lay a text out."""
    return re.sub(r"[^\n\t]+", lambda part: printable(part[0]), text)


class InputError(ValueError):
    """The input is wrong, and no game has been played. The message says where, why and what to do."""

    def __init__(self, problem: str, where: str | None = None) -> None:
        super().__init__(printable(f"{where}: {problem}" if where else problem))
        self.problem, self.where = problem, where


@contextmanager
def error_context(where: object) -> Iterator[None]:
    """Name a flag, or a file and line, in any InputError that names no place yet."""
    try:
        yield
    except InputError as error:
        if error.where:
            raise
        raise InputError(error.problem, str(where)) from None
