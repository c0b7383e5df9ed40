"""Results as JSON, and as a folder of files."""

import csv
import io
import json
import math
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from citadels_sim.inputs.errors import InputError
from citadels_sim.reporting.pages import Row, Tables

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def json_text(document: Mapping[str, Any]) -> str:
    """JSON has no infinity or NaN, so a figure that is unbounded or undefined is null."""
    return json.dumps(_finite(document), allow_nan=False)


def _finite(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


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


def write_whole(path: Path, content: bytes) -> None:
    """The file has its old content or the new, whatever happens meanwhile."""
    draft = path.with_name(f"{path.name}.part")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_tables(folder: Path, tables: Tables, caveat: str | None) -> None:
    """A caveat is a column of each CSV file, since one may be passed on alone."""
    for name, rows in tables.items():
        if rows:
            write_whole(
                folder / f"{name}.csv", _csv([{**row, "caveat": caveat} for row in rows] if caveat else rows)
            )


def write_new_file(path: Path, content: str | bytes) -> None:
    try:
        with path.open("xb") as file:
            file.write(content if isinstance(content, bytes) else content.encode())
    except FileExistsError:
        raise InputError(f'"{path}" exists, and nothing is ever overwritten. Name a new file.') from None
    except (OSError, ValueError) as error:
        raise InputError(f'cannot write "{path}": {getattr(error, "strerror", error)}.') from None


def _csv(rows: Sequence[Row]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([list(map(_cell, rows[0])), *(list(map(_cell, row.values())) for row in rows)])
    return text.getvalue().encode("utf-8-sig")  # Excel reads UTF-8 only after a byte-order mark


def _cell(value: object) -> object:
    """Keep a spreadsheet from running a user's text as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value
