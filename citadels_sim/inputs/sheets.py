"""Tables of text, read from CSV, TSV, xlsx or JSON, whatever the file is called."""

import csv
import io
import json
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.files import read_bytes, text_of
from citadels_sim.inputs.names import normal, parts_named
from citadels_sim.inputs.snapshot import doubt, is_file
from citadels_sim.inputs.tables import (
    MAX_COLUMNS,
    SEARCHED_ROWS,
    Headings,
    Table,
    TextRows,
    best_row,
    check_width,
    find_tables,
    likeness,
    looks_like_data,
    quoted,
    tidy,
)

_EXPECTED = 'expected a list with an object for each card, as in [{"name": "Hut", …}, …].'


def is_json(text: str) -> bool:
    """A bracket alone is not enough, since a sheet's title may begin with one."""
    return bool(re.match(r'\s*(\[\s*[]\[{"]|\{\s*["}])', text))


def read_json_lists(file: Path, text: str, part: str | None, headings: Headings) -> list[Table]:
    """A list may stand under a key of its own. Beside other lists or objects, `part` must name that key."""
    content = _parsed(str(file), text)
    if isinstance(content, list):
        if part:
            raise InputError(f"the file is one list, with no name. Leave out #{part}.")
        return [_table(str(file), content, headings)]
    lists = {key: value for key, value in content.items() if isinstance(value, list)}
    if part:
        return [_table(f"{file}#{key}", lists[key], headings) for key in parts_named(part, lists, "list")]
    if not lists:
        raise InputError(f"{_EXPECTED} The file has the keys {quoted(content)}." if content else _EXPECTED)
    if len(nested := [key for key, value in content.items() if isinstance(value, list | dict)]) > 1:
        tops = {
            key: next((list(each) for each in items if isinstance(each, dict)), [])
            for key, items in lists.items()
        }
        best = max(lists, key=lambda key: (likeness(tops[key], headings), len(tops[key])))
        fitting = [key for key in lists if headings.are_all_in(tops[key])]
        both = f", or several, as in {file}#{'+'.join(fitting)}" if fitting[1:] else ""
        raise InputError(
            f"any of {quoted(nested)} could hold the cards. Name one, as in {file}#{best}{both}."
        )
    return [_table(str(file), lists[nested[0]], headings)]


def _table(name: str, listed: list[Any], headings: Headings) -> Table:
    keys: dict[str, str] = {}  # it maps each key's normal form to its first spelling
    items = {}
    for number, item in enumerate(listed, 1):
        with error_context(where := f"{name}, item {number}"):
            if not isinstance(item, dict):
                raise InputError(_EXPECTED)
            items[where] = {normal(key): _cell(key, value, headings) for key, value in item.items()}
            keys |= {normal(key): tidy(key) for key in item if normal(key) not in keys}
            check_width(list(keys))
    if not keys:
        raise InputError("the file lists no cards.")
    rows = {where: [cells.get(key, "") for key in keys] for where, cells in items.items()}
    return Table.read(name, list(keys.values()), rows, headings)


def _parsed(name: str, text: str) -> Any:
    """Numbers stay as they were written, like those in a sheet."""
    try:
        return json.loads(text, object_pairs_hook=_object, parse_int=str, parse_float=str, parse_constant=str)
    except json.JSONDecodeError as error:
        problem = f"this is not valid JSON: {error.msg} (column {error.colno})."
        raise InputError(problem, f"{name}:{error.lineno}") from None
    except RecursionError:
        raise InputError(_EXPECTED) from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    seen: dict[str, Any] = {}
    for key, value in pairs:
        if normal(key) in seen:
            raise InputError(f'"{key}" is set twice in one object, to "{seen[normal(key)]}" and "{value}".')
        seen[normal(key)] = value
    return dict(pairs)


def _cell(key: str, value: Any, headings: Headings) -> str:
    """A list of names is joined by +. Anything deeper may stand only under a key that is not read."""
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        value = "+".join(value)
    if isinstance(value, list | dict) and headings.named_in([key]):
        raise InputError(f'"{key}" must be text, a number, true, false, null or a list of names.')
    return "" if value is None else tidy(value if isinstance(value, str) else json.dumps(value))


# Reads Excel's xlsx files as rows of text.


MAX_UNPACKED_BYTES = 30_000_000
MAX_CONTENT = 2_000_000  # this counts rows, cells and characters together

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


@dataclass
class _Allowance:
    """A few bytes can stand for a million empty cells, or repeat a long text in each."""

    left: int

    def spend(self, amount: int) -> None:
        self.left -= amount
        if self.left < 0:
            raise InputError(f"the workbook has more than {MAX_CONTENT:,} cells and characters.")


@dataclass(frozen=True)
class Sheet:
    rows: TextRows
    is_hidden: bool


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


def read_workbook(content: bytes) -> dict[str, Sheet]:
    """Return the sheets by name."""
    if content.startswith(_OLD_EXCEL):
        raise InputError("this is an xls file, or it has a password. Save it as xlsx with none, or as CSV.")
    try:
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns of styles that it passes over
            return dict(_sheets(content))
    except InputError:
        raise
    except Exception as error:  # damage surfaces as almost any exception
        raise InputError("this is not an xlsx file, or it is damaged. Save it as xlsx or CSV.") from error


def _sheets(content: bytes) -> Iterator[tuple[str, Sheet]]:
    from openpyxl.reader.excel import ExcelReader

    archive, allowance = zipfile.ZipFile(io.BytesIO(content)), _Allowance(MAX_CONTENT)
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(f"the workbook unpacks to more than {MAX_UNPACKED_BYTES:,} bytes.")
    calculated, typed = (
        ExcelReader(io.BytesIO(content), read_only=True, data_only=each, keep_links=False)
        for each in (True, False)
    )
    calculated.read()
    typed.read()
    paths = {sheet.name: part.target for sheet, part in calculated.parser.find_sheets()}
    for sheet in calculated.wb.worksheets:
        rows = list(_rows(sheet, typed.wb[sheet.title], allowance))
        # A read-only sheet does not tell what is merged, and any other builds every cell of a merged range.
        for merged in re.findall(rb'mergeCell ref="(\w+:\w+)"', archive.read(paths[sheet.title])):
            _fill_down(rows, merged.decode(), allowance)
        yield sheet.title, Sheet(rows, sheet.sheet_state != "visible")


def _rows(calculated: Any, typed: Any, allowance: _Allowance) -> Iterator[list[str]]:
    for sheet in (calculated, typed):
        sheet.reset_dimensions()  # some programs state a wrong size
    for cells, entries in zip(calculated.iter_rows(), typed.iter_rows(values_only=True), strict=True):
        row = list(map(_text, cells, entries))
        allowance.spend(1 + len(row) + sum(map(len, row)))
        yield row


def _text(cell: Any, entry: object) -> str:
    """A formula that was never calculated gives its own text, so that it cannot pass for an empty cell."""
    value = entry if cell.value is None and cell.data_type == "n" else cell.value
    return "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)


def _fill_down(rows: TextRows, merged: str, allowance: _Allowance) -> None:
    """A cell that spans several rows belongs to each."""
    from openpyxl.worksheet.cell_range import CellRange

    span = CellRange(merged)
    spanned, column = rows[span.min_row - 1 : span.max_row], span.min_col - 1
    allowance.spend(len(spanned))
    if spanned and column < len(spanned[0]):
        for row in spanned[1:]:
            allowance.spend(column + len(spanned[0][column]))
            row += [""] * (column + 1 - len(row))
            row[column] = spanned[0][column]


# Reads tables from CSV, TSV, xlsx or JSON, whatever the file is called.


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


def _tidied(rows: Iterable[list[str]]) -> TextRows:
    return [list(map(tidy, row)) for row in rows]


def _squared(rows: TextRows) -> TextRows:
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


def _split(text: str, headings: Headings, file: Path) -> TextRows:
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
