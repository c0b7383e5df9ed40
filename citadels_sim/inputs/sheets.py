"""Reads tables from CSV, TSV, xlsx or JSON, whatever the file is called."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.file_snapshot import is_file
from citadels_sim.inputs.files import read_bytes, text_of
from citadels_sim.inputs.headings import Headings
from citadels_sim.inputs.json_lists import is_json, read_json_lists
from citadels_sim.inputs.names import parts_named
from citadels_sim.inputs.notices import doubt
from citadels_sim.inputs.tables import (
    MAX_COLUMNS,
    SEARCHED_ROWS,
    Table,
    best_row,
    find_tables,
    likeness,
    looks_like_data,
    tidy,
)
from citadels_sim.inputs.workbooks import Rows, Sheet, is_workbook, read_workbook

_SEPARATORS = ",;\t|"
_END = "\0"  # this is added as a last row, which goes missing if a quotation is never closed


def read_tables(path: Path, headings: Headings) -> list[Table]:
    """`deck.xlsx#Red` names one sheet of a workbook, `deck.json#red` one list, and `#Red+Blue` two."""
    named = None if is_file(path) else re.fullmatch(r"(.+?\.\w+)#(.+)", path.name)
    file, part = (path.with_name(named[1]), named[2]) if named else (path, None)
    content = read_bytes(file)
    with error_context(file):
        if is_workbook(content):
            return _of_workbook(file, read_workbook(content), part, headings)
        text = text_of(content, file)
        if is_json(text):
            return read_json_lists(file, text, part, headings)
        if part:
            raise InputError(f"the file is one sheet, with no name. Leave out #{part}.")
        return find_tables(str(file), _tidied(_split(text, headings, file)), headings)


def _of_workbook(file: Path, book: dict[str, Sheet], part: str | None, headings: Headings) -> list[Table]:
    sheets = {title: Sheet(_tidied(sheet.rows), sheet.is_hidden) for title, sheet in book.items()}
    tables: list[Table] = []
    for title in parts_named(part, sheets, "sheet") if part else [_best_sheet(sheets, headings, file)]:
        name = f"{file}#{title}" if len(sheets) > 1 else str(file)
        tables += find_tables(name, _squared(sheets[title].rows), headings)
    return tables


def _tidied(rows: Iterable[list[str]]) -> Rows:
    return [list(map(tidy, row)) for row in rows]


def _squared(rows: Rows) -> Rows:
    """Pad the rows that may hold headings to the width of the widest, as Excel does in a CSV file."""
    width = min(MAX_COLUMNS, max(map(len, rows), default=0))
    return [row + [""] * (width - len(row)) for row in rows[:SEARCHED_ROWS]] + rows[SEARCHED_ROWS:]


def _best_sheet(sheets: dict[str, Sheet], headings: Headings, file: Path) -> str:
    if not sheets:
        raise InputError("the workbook has no sheet.")
    tops = {title: best_row(sheet.rows, headings) for title, sheet in sheets.items()}
    has_data = {title: any(map(looks_like_data, sheet.rows)) for title, sheet in sheets.items()}
    best = max(
        sheets, key=lambda each: (not sheets[each].is_hidden, likeness(tops[each], headings), has_data[each])
    )
    fitting = [title for title in sheets if headings.count_in(tops[title]) >= len(headings.required)]
    meant = [title for title in sheets if title == best or title in fitting or has_data[title]]
    if meant[1:]:
        listed = ", ".join(f"{title} (hidden)" if sheets[title].is_hidden else title for title in meant)
        both = f", or several, as in {file}#{'+'.join(fitting)}" if fitting[1:] else ""
        doubt(file, f"several sheets could be meant: {listed}.", f"Name one, as in {file}#{best}{both}.")
    return best


def _split(text: str, headings: Headings, file: Path) -> Rows:
    """Split at whichever separator shows the most headings or, failing that, the most even rows."""

    def rows(separator: str) -> Iterator[list[str]]:
        return csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=separator, skipinitialspace=True)

    def matches(separator: str) -> tuple[int, ...]:
        first = _tidied(islice(rows(separator), SEARCHED_ROWS))
        cuts = max((width - 1) * times for width, times in Counter(map(len, first)).items())
        return *likeness(best_row(first, headings), headings), cuts

    try:
        *found, last = rows(max(_SEPARATORS, key=matches))
    except csv.Error as error:
        raise InputError(f"this is not a valid CSV file: {error}.") from None
    if last != [_END]:
        raise InputError(f'the " in column {len(last)} is never closed.', f"{file}:{len(found) + 1}")
    return found
