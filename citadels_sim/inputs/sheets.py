"""Tables that people keep in spreadsheets: CSV, TSV or xlsx, whatever the file is called."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from citadels_sim.inputs.decoding import check_legible
from citadels_sim.inputs.errors import InputError, blaming
from citadels_sim.inputs.files import read_bytes, text_of
from citadels_sim.inputs.headings import COMMENT, Headings, is_comment
from citadels_sim.inputs.names import normal, spelling
from citadels_sim.inputs.workbooks import Rows, is_workbook, read_workbook

MAX_COLUMNS = 200
_SEARCHED_ROWS = 100  # for the headings
_SEPARATORS = ",;\t|"
_END = "\0"  # a last row, which a quotation that is never closed would swallow


@dataclass(frozen=True)
class Sheet:
    """The rows below the headings that hold anything. Each is kept under its place, such as `deck.csv:7`."""

    where: str  # of the headings
    header: Sequence[str]
    rows: dict[str, list[str]]

    @property
    def unheaded(self) -> list[str]:
        blank = [place for place, heading in enumerate(self.header) if not heading]
        return [f"column {place + 1}" for place in blank if any(row[place] for row in self.rows.values())]

    def column(self, heading: str) -> list[str]:
        return [row[self.header.index(heading)] for row in self.rows.values()]

    def cells(self, where: str, headings: Sequence[str]) -> dict[str, str]:
        cells = {heading: self.rows[where][self.header.index(heading)] for heading in headings}
        for heading, cell in cells.items():
            try:
                check_legible(heading)
                check_legible(cell)
            except InputError as error:
                raise InputError(f"in column {self.header.index(heading) + 1}, {error}", where) from None
        return cells


def read_sheet(path: Path, headings: Headings) -> Sheet:
    """`deck.xlsx#Red` names one sheet of a workbook."""
    named = re.fullmatch(r"(.+\.xls[xm])#(.+)", path.name, re.IGNORECASE)
    file = path.with_name(named[1]) if named else path
    content = read_bytes(file)
    with blaming(file):
        if is_workbook(content):
            sheets = read_workbook(content)
            title = spelling(named[2], sheets, "sheet") if named else _best_sheet(sheets, headings, file)
            name, rows = f"{file}#{title}" if len(sheets) > 1 else str(file), _squared(sheets[title])
        else:
            name, rows = str(file), _split(text_of(content, file), headings, file)
        return _below_headings(name, [list(map(_tidy, row)) for row in rows], headings)


def _squared(rows: Rows) -> Rows:
    """Where the headings may be, rows reach as far as any other, as in the CSV that Excel would write."""
    width = min(MAX_COLUMNS, max(map(len, rows), default=0))
    return [row + [""] * (width - len(row)) for row in rows[:_SEARCHED_ROWS]] + rows[_SEARCHED_ROWS:]


def _tidy(cell: str) -> str:
    """The cell without the spaces and marks that a spreadsheet does not show."""
    return " ".join(re.sub("[\u200b\u2060\ufeff]", "", unicodedata.normalize("NFC", cell)).split())


def _matches(rows: Rows, headings: Headings) -> list[int]:
    """How many known headings each of the first rows has."""
    return [headings.count_in(list(map(_tidy, row[:MAX_COLUMNS]))) for row in rows[:_SEARCHED_ROWS]] or [0]


def _best_sheet(sheets: dict[str, Rows], headings: Headings, file: Path) -> str:
    matches = {title: max(_matches(rows, headings)) for title, rows in sheets.items()}
    fitting = [title for title in sheets if matches[title] >= len(headings.required)]
    if len(fitting) > 1:
        raise InputError(
            f"several sheets could be meant: {', '.join(fitting)}. Name one, as in {file.name}#{fitting[0]}."
        )
    if not sheets:
        raise InputError("the workbook has no sheet that is not hidden.")
    return max(sheets, key=matches.__getitem__)


def _split(text: str, headings: Headings, file: Path) -> Rows:
    """Split at whichever separator shows the most headings."""

    def rows(separator: str) -> Iterator[list[str]]:
        return csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=separator, skipinitialspace=True)

    def matches(separator: str) -> int:
        return max(_matches(list(islice(rows(separator), _SEARCHED_ROWS)), headings))

    try:
        *found, last = rows(max(_SEPARATORS, key=matches))
    except csv.Error as error:
        raise InputError(f"this is not a valid CSV file: {error}.") from None
    if last != [_END]:
        raise InputError(f'the " in column {len(last)} is never closed.', f"{file}:{len(found) + 1}")
    return found


def _below_headings(name: str, rows: Rows, headings: Headings) -> Sheet:
    matches = _matches(rows, headings)
    if not any(matches):
        raise InputError(f"no row has the headings. Expected some of {', '.join(headings.columns)}.")
    top = matches.index(max(matches))
    with blaming(f"{name}:{top + 1}"):
        if any(rows[top][MAX_COLUMNS:]):
            raise InputError(f"a sheet may have {MAX_COLUMNS} columns at most.")
        header = headings.read(rows[top][:MAX_COLUMNS])
    filled, repeat = {}, list(map(normal, filter(None, rows[top])))
    for number, row in enumerate(rows[top + 1 :], top + 2):
        cells = list(filter(None, row))
        if cells and not _is_remark(cells) and list(map(normal, cells)) != repeat:
            with blaming(f"{name}:{number}"):
                filled[f"{name}:{number}"] = _under(header, row)
    return Sheet(f"{name}:{top + 1}", header, filled)


def _is_remark(cells: list[str]) -> bool:
    return cells[0].startswith(f"{COMMENT} ") or (len(cells) == 1 and is_comment(cells[0]))


def _under(header: list[str], row: list[str]) -> list[str]:
    """A cell past the last heading may have been pushed there, by a comma in a name."""
    for number, cell in enumerate(row[len(header) :], len(header) + 1):
        if cell:
            raise InputError(f'"{cell}" is in column {number}, which has no heading.')
    return (row + [""] * len(header))[: len(header)]
