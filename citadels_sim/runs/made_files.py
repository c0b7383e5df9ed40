"""The writing of the file that `--save` names. It comes after the work, which a failure must not lose."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.files import write_new_file
from citadels_sim.runs.result import NotSavedError, Result


def save_made_file(result: Result, name: str, path: Path, folder: Path | None = None) -> None:
    """Write the run's file `name` to `path`, or else keep it elsewhere and say where. `folder` is the run's."""
    content = result._files[name]
    try:
        write_new_file(path, content)
    except InputError as error:
        problem = f'"{path}" appeared during the run, and is left as it is.'
        if not os.path.lexists(path):
            problem = error.problem
        kept = folder / name if folder else _kept_elsewhere(path, content)
        outcome = f'The file is kept as "{kept}".' if kept else "No other place could take the file either."
        raise NotSavedError(f"--save: {problem} {outcome}", result) from None


def _kept_elsewhere(path: Path, content: bytes) -> Path | None:
    for folder in _other_folders(path):
        names = (folder / f"{path.stem}-{number}{path.suffix}" for number in count(2))
        free = next(each for each in names if not os.path.lexists(each))
        with suppress(InputError):
            write_new_file(free, content)
            return free
    return None


def _other_folders(path: Path) -> Iterator[Path]:
    yield from (path.parent, Path())
    with suppress(OSError):  # every temporary folder may be full too
        yield Path(tempfile.gettempdir())
