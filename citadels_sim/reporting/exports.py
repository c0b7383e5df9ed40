"""The export of results as JSON and as CSV files."""

import csv
import io
import json
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from citadels_sim.inputs.errors import printable
from citadels_sim.inputs.outputs import write_whole
from citadels_sim.inputs.schemas import Row, Tables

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


def write_tables(folder: Path, tables: Tables, caveat: str | None) -> None:
    """Write a CSV file for each table. Any caveat becomes a column, since a file may be passed on alone."""
    for name, rows in tables.items():
        if rows:
            content = _csv([{**row, "caveat": caveat} for row in rows] if caveat else rows)
            file = f"{Path(name).name}.csv"  # the name may be from a stranger's folder
            write_whole(folder / file, content)


def _csv(rows: Sequence[Row]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([list(map(_cell, rows[0])), *(list(map(_cell, row.values())) for row in rows)])
    return text.getvalue().encode("utf-8-sig")  # Excel reads UTF-8 only after a byte-order mark


def _cell(value: object) -> object:
    """Keep a spreadsheet from running a user's text as a formula, and a terminal from taking it as a command."""
    if not isinstance(value, str):
        return value
    return printable(f"'{value}" if value.startswith(_FORMULA_STARTS) else value)
