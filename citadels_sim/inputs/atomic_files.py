"""The one way in which a file is written: under a temporary name beside it, which it leaves only once it is whole."""

import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

IN_USE = 'cannot replace "{}": it is read-only, or open in another program such as Excel. Close it first.'

_NAME, _DIGITS = ".citadels-sim-{}.part", 16
_USUAL_MODE = 0o666


def written_whole(path: Path) -> AbstractContextManager[BinaryIO]:
    """Open a file that replaces any at `path`, which so has either its old content or the new."""
    return _written(path, _replace, _USUAL_MODE)


def written_new(path: Path, mode: int = _USUAL_MODE) -> AbstractContextManager[BinaryIO]:
    """Open a file that replaces nothing. If the name is taken by the end of the block, raise FileExistsError."""
    return _written(path, _add, mode)


def temporary_in(folder: Path) -> Path:
    """Return a name that no file of the user's, or of another process, has."""
    return folder / _NAME.format(secrets.token_hex(_DIGITS // 2))


def drop_temporaries(folder: Path) -> None:
    """Delete what a killed process left. The caller must be the folder's only writer."""
    for temporary in folder.glob(_NAME.format("[0-9a-f]" * _DIGITS)):
        temporary.unlink()


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Have an error name `path`, where it would name the temporary file or nothing."""
    try:
        yield
    except OSError as error:
        if error.errno is None:
            raise
        raise OSError(error.errno, os.strerror(error.errno), str(path)) from None


@contextmanager
def _written(path: Path, publish: Callable[[Path, Path], None], mode: int) -> Iterator[BinaryIO]:
    temporary = temporary_in(path.parent)
    try:
        with _naming(path):
            with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            publish(temporary, path)
    finally:
        with suppress(OSError):  # this must not hide the error that stopped the writing
            temporary.unlink()


def _replace(temporary: Path, path: Path) -> None:
    try:
        temporary.replace(path)
    except PermissionError:
        raise PermissionError(IN_USE.format(path)) from None


def _add(temporary: Path, path: Path) -> None:
    """Only one process can create the name. A hard link would do this in one step, but some drives have none."""
    path.touch(exist_ok=False)
    try:
        temporary.replace(path)
    except BaseException:
        path.unlink()
        raise
