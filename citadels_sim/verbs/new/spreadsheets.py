"""Writers of CSV, TSV and XLSX files that Excel opens properly in any language."""

import csv
import io
from collections.abc import Callable, Sequence

Cell = str | int | None
Rows = Sequence[Sequence[Cell]]


def _separated(rows: Rows, separator: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def _workbook(rows: Rows) -> bytes:
    from openpyxl import Workbook
    from openpyxl.utils import get_column_letter

    book, content = Workbook(), io.BytesIO()
    sheet = book.worksheets[0]
    for row in rows:
        sheet.append(list(row))
    for number, column in enumerate(zip(*(row for row in rows if len(row) > 1), strict=True), 1):
        sheet.column_dimensions[get_column_letter(number)].width = 4 + max(len(str(each)) for each in column)
    book.save(content)
    return content.getvalue()


# Without a byte-order mark, Excel assumes the system's encoding. It expects tab-separated text in UTF-16.
SHEET_FORMATS: dict[str, Callable[[Rows], bytes]] = {
    ".csv": lambda rows: _separated(rows, ",").encode("utf-8-sig"),
    ".tsv": lambda rows: _separated(rows, "\t").encode("utf-16"),
    ".xlsx": _workbook,
}
