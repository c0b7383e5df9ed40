"""The copy that a run keeps of every file that it reads, and of the notices about them.

Each file is kept under the name that the user gave it, with `/` between folders and any `~` as it was typed.
So the copy is found under any working folder, home folder or operating system.
"""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from citadels_sim.inputs.errors import InputError, printable

_PACKAGE = Path(__file__).parents[1]
_BUILT_IN = "built-in:"


@dataclass(frozen=True)
class FileSnapshot:
    files: dict[str, bytes]
    folder: Path = Path()  # relative names are found from here
    is_saved: bool = False  # a saved run reads none of the user's files from the disk
    notices: list[str] = field(default_factory=list)  # of how the files were read


_current: ContextVar[FileSnapshot | None] = ContextVar("file_snapshot", default=None)


@contextmanager
def using_snapshot(snapshot: FileSnapshot) -> Iterator[None]:
    """A file that is in the snapshot is read from there, and any other is added to it."""
    token = _current.set(snapshot)
    try:
        yield
    finally:
        _current.reset(token)


def is_reading_a_saved_run() -> bool:
    return (snapshot := _current.get()) is not None and snapshot.is_saved


def is_news(notice: str) -> bool:
    """Keep a notice, and tell whether to show it now. A run shows each only once, and a saved run shows none."""
    snapshot = _current.get() or FileSnapshot({})
    if notice in snapshot.notices:
        return False
    snapshot.notices.append(notice)
    return not snapshot.is_saved


def on_disk(path: Path) -> Path:
    """Return where a file is. This expands `~`, which Python, TOML and sometimes the shell leave alone."""
    snapshot = _current.get()
    return (snapshot.folder if snapshot else Path()) / os.path.expanduser(path)  # noqa: PTH111  (it never raises)


def through_snapshot(path: Path, read: Callable[[Path], bytes]) -> bytes:
    if (snapshot := _current.get()) is None:
        return read(path)
    if (key := _key(path)) not in snapshot.files:
        if snapshot.is_saved and not key.startswith(_BUILT_IN):
            raise InputError(f'the saved run holds no copy of "{path}".')
        snapshot.files[key] = read(path)
    return snapshot.files[key]


def is_file(path: Path) -> bool:
    snapshot = _current.get() or FileSnapshot({})
    if _key(path) in snapshot.files:
        return True
    return not snapshot.is_saved and os.path.isfile(on_disk(path))  # noqa: PTH113  (it never raises)


def _key(path: Path) -> str:
    if path.is_relative_to(_PACKAGE) and ".." not in path.parts:  # it may be installed elsewhere next time
        return _BUILT_IN + path.relative_to(_PACKAGE).as_posix()
    return path.as_posix()


# What a user is told about an input that is valid, but may not be read as they meant it.


def notify(where: object, notice: str) -> None:
    """Say how a file was read. A run keeps the notice in its result."""
    if is_news(message := printable(f"{where}: {notice}" if where else notice)):
        logging.getLogger("citadels_sim").warning(message)


def doubt(where: object, problem: str, way_on: str) -> None:
    """Refuse an input that could be played, but perhaps not as it was meant. A saved run is never refused."""
    if not is_reading_a_saved_run():
        raise InputError(f"{problem} {way_on}", str(where) if where else None)
    notify(where, problem)
