import re
from collections.abc import Iterator
from contextlib import contextmanager


def printable(message: str) -> str:
    """It quotes a user's text, yet must stay one line and send a terminal no commands."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", lambda sign: repr(sign[0])[1:-1], message)


class InputError(ValueError):
    """Bad input, found before any game is played. The message says where, why and what to do."""

    def __init__(self, problem: str, where: str | None = None) -> None:
        message = f"{where}: {problem}" if where else problem
        super().__init__(printable(message))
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
