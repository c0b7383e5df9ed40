"""The one way in which a file is written, whole or not at all, and the checks that come before the work."""

import os
import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from citadels_sim.inputs.errors import InputError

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


# The checks, before any work, that a file or a folder can be written, and the writing of one of our own files.


def check_folder(folder: Path) -> None:
    """Refuse a folder that holds anything, or that cannot be written."""
    try:
        places = (folder, *folder.absolute().parents)
        nearest = next(each for each in places if each.exists() or each.is_symlink())
        if not nearest.is_dir():
            raise InputError(f'"{nearest}" is not a folder.')
        if nearest == folder and any(folder.iterdir()):
            other = ", or `resume` the run that it holds" if (folder / "manifest.json").exists() else ""
            raise InputError(
                f'"{folder}" is not empty, and nothing is ever overwritten. Name a new folder{other}.'
            )
    except OSError as error:
        raise InputError(f'cannot use "{folder}": {error.strerror}.') from None
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f'cannot write in "{nearest}".')


def check_new_file(path: Path) -> None:
    if os.path.lexists(path):
        raise InputError(f'"{path}" exists, and nothing is ever overwritten. Name a new file.')
    if not os.access(path.parent, os.W_OK | os.X_OK):
        raise InputError(f'cannot write "{path}": its folder is missing, or is not yours to write in.')
    try:
        path.lstat()
    except FileNotFoundError:
        pass
    except (OSError, ValueError) as error:  # such as a name that is too long
        raise InputError(f'cannot write "{path}": {getattr(error, "strerror", error)}.') from None


def check_replaceable(paths: Iterable[Path]) -> None:
    """Windows cannot replace a file that is open. Renaming a file to its own name fails in just that case."""
    for path in paths:
        try:
            path.replace(path)
        except PermissionError:
            raise InputError(IN_USE.format(path)) from None


def write_whole(path: Path, content: bytes) -> None:
    with written_whole(path) as file:
        file.write(content)
