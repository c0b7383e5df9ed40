"""Reads tables from CSV, TSV, xlsx or JSON, whatever the file is called."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.files import read_bytes, text_of
from citadels_sim.inputs.headings import Headings
from citadels_sim.inputs.json_lists import is_json, read_json_list
from citadels_sim.inputs.names import spelling
from citadels_sim.inputs.tables import (
    MAX_COLUMNS,
    SEARCHED_ROWS,
    Table,
    best_row,
    find_tables,
    likeness,
    looks_like_data,
    notify,
    tidy,
)
from citadels_sim.inputs.workbooks import Rows, is_workbook, read_workbook

_SEPARATORS = ",;\t|"
_END = "\0"  # this is added as a last row, which goes missing if a quotation is never closed


def read_tables(path: Path, headings: Headings) -> list[Table]:
    """`deck.xlsx#Red` names one sheet of a workbook."""
    named = re.fullmatch(r"(.+\.xls[xm])#(.+)", path.name, re.IGNORECASE)
    file = path.with_name(named[1]) if named else path
    content = read_bytes(file)
    with error_context(file):
        if is_workbook(content):
            sheets = {title: _tidied(rows) for title, rows in read_workbook(content).items()}
            title = spelling(named[2], sheets, "sheet") if named else _best_sheet(sheets, headings, file)
            name = f"{file}#{title}" if len(sheets) > 1 else str(file)
            return find_tables(name, _squared(sheets[title]), headings)
        text = text_of(content, file)
        if is_json(text):
            return [read_json_list(str(file), text, headings)]
        return find_tables(str(file), _tidied(_split(text, headings, file)), headings)


def _tidied(rows: Iterable[list[str]]) -> Rows:
    return [list(map(tidy, row)) for row in rows]


def _squared(rows: Rows) -> Rows:
    """Pad the rows that may hold headings to the width of the widest, as Excel does in a CSV file."""
    width = min(MAX_COLUMNS, max(map(len, rows), default=0))
    return [row + [""] * (width - len(row)) for row in rows[:SEARCHED_ROWS]] + rows[SEARCHED_ROWS:]


def _best_sheet(sheets: dict[str, Rows], headings: Headings, file: Path) -> str:
    if not sheets:
        raise InputError("the workbook has no sheet that is not hidden.")
    tops = {title: best_row(rows, headings) for title, rows in sheets.items()}
    fitting = [title for title in sheets if headings.count_in(tops[title]) >= len(headings.required)]
    if len(fitting) > 1:
        raise InputError(
            f"several sheets could be meant: {', '.join(fitting)}. Name one, as in {file.name}#{fitting[0]}."
        )
    best = max(sheets, key=lambda title: likeness(tops[title], headings))
    if unread := [title for title in sheets if title != best and any(map(looks_like_data, sheets[title]))]:
        notify(
            file,
            f"not read: {', '.join(f'sheet {title}' for title in unread)}. "
            f"Put all the cards on one sheet, or name the one that you mean, as in {file.name}#{best}.",
        )
    return best


def _split(text: str, headings: Headings, file: Path) -> Rows:
    """Split at whichever separator shows the most headings."""

    def rows(separator: str) -> Iterator[list[str]]:
        return csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=separator, skipinitialspace=True)

    def matches(separator: str) -> tuple[int, ...]:
        return likeness(best_row(_tidied(islice(rows(separator), SEARCHED_ROWS)), headings), headings)

    try:
        *found, last = rows(max(_SEPARATORS, key=matches))
    except csv.Error as error:
        raise InputError(f"this is not a valid CSV file: {error}.") from None
    if last != [_END]:
        raise InputError(f'the " in column {len(last)} is never closed.', f"{file}:{len(found) + 1}")
    return found
