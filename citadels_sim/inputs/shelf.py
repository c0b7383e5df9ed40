"""A copy of every file that a run reads, so that it can be set up again whatever becomes of the files."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]

_shelf: ContextVar[dict[str, bytes] | None] = ContextVar("shelf", default=None)


@contextmanager
def using_shelf(files: dict[str, bytes]) -> Iterator[None]:
    """A file that is on the shelf is read from there, and any other is added to it."""
    token = _shelf.set(files)
    try:
        yield
    finally:
        _shelf.reset(token)


def shelved(path: Path, read: Callable[[Path], bytes]) -> bytes:
    files = _shelf.get()
    if files is None:
        return read(path)
    if (name := _name_of(path)) not in files:
        files[name] = read(path)
    return files[name]


def is_file(name: str) -> bool:
    """On the shelf, or on the disk."""
    return _name_of(Path(name)) in (_shelf.get() or {}) or os.path.isfile(name)  # noqa: PTH113  (it never raises)


def _name_of(path: Path) -> str:
    """The package may be installed somewhere else next time."""
    if path.is_relative_to(_PACKAGE):
        return f"built-in:{path.relative_to(_PACKAGE).as_posix()}"
    return path.as_posix()
