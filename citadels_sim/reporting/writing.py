"""The checks, before any work, that a file or a folder can be written, and the writing of one of our own files."""

import os
from collections.abc import Iterable
from pathlib import Path

from citadels_sim.inputs.atomic_files import IN_USE, written_whole
from citadels_sim.inputs.errors import InputError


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
