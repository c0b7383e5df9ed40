from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input, found before any game is played. The message says where, why and what to do."""

    def __init__(self, problem: str, where: str | None = None) -> None:
        super().__init__(f"{where}: {problem}" if where else problem)
        self.problem, self.where = problem, where


@contextmanager
def blaming(where: object) -> Iterator[None]:
    """Name a flag, or a file and line, in any InputError that names no place yet."""
    try:
        yield
    except InputError as error:
        if error.where:
            raise
        raise InputError(error.problem, str(where)) from None
