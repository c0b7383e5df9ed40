"""Reads Excel's xlsx files as rows of text."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from citadels_sim.inputs.errors import InputError

MAX_UNPACKED_BYTES = 30_000_000
MAX_CONTENT = 2_000_000  # this counts rows, cells and characters together

Rows = list[list[str]]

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
    rows: Rows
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


def _fill_down(rows: Rows, merged: str, allowance: _Allowance) -> None:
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
