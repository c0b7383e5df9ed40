"""Results as JSON, and as a folder of files."""

import csv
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
            raise InputError(f'"{folder}" is not empty, and nothing is ever overwritten. Name a new folder.')
    except OSError as error:
        raise InputError(f'cannot use "{folder}": {error.strerror}.') from None
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f'cannot write in "{nearest}".')


def write_folder(folder: Path, document: str, tables: Tables, png: bytes, caveat: str | None) -> None:
    """A caveat is a column of each CSV file, since one may be passed on alone."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "result.json").open("x", encoding="utf-8") as file:
        file.write(document + "\n")
    for name, rows in tables.items():
        _write_csv(folder / f"{name}.csv", [{**row, "caveat": caveat} for row in rows] if caveat else rows)
    with (folder / "plot.png").open("xb") as picture:
        picture.write(png)


def write_new_file(path: Path, content: str | bytes) -> None:
    try:
        with path.open("xb") as file:
            file.write(content if isinstance(content, bytes) else content.encode())
    except FileExistsError:
        raise InputError(f'"{path}" exists, and nothing is ever overwritten. Name a new file.') from None
    except (OSError, ValueError) as error:
        raise InputError(f'cannot write "{path}": {getattr(error, "strerror", error)}.') from None


def _write_csv(path: Path, rows: Sequence[Row]) -> None:
    # Excel reads UTF-8 only after a byte-order mark.
    with path.open("x", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(rows[0])
        writer.writerows([_cell(value) for value in row.values()] for row in rows)


def _cell(value: object) -> object:
    """Keep a spreadsheet from running a user's text as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value
