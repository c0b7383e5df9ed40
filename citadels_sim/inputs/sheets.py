"""Tables that people keep in spreadsheets."""

import csv
import io
from collections.abc import Collection, Iterator
from pathlib import Path

from citadels_sim.inputs.errors import InputError, blaming
from citadels_sim.inputs.files import read_text
from citadels_sim.inputs.names import find, spelling


def read_rows(
    path: Path, columns: Collection[str], allows_others: bool = False
) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row of a CSV file that is not blank: its place, and its cells by column."""
    reader = csv.reader(io.StringIO(read_text(path)))
    header: list[str] = []
    try:
        for written in reader:
            where, cells = f"{path}:{reader.line_num}", [cell.strip() for cell in written]
            if not any(cells):
                continue
            with blaming(where):
                if header:
                    yield where, _by_column(header, cells)
                else:
                    header = _header(cells, columns, allows_others)
    except csv.Error as error:
        raise InputError(f"this is not a valid CSV file: {error}.", f"{path}:{reader.line_num}") from None


def _header(cells: list[str], columns: Collection[str], allows_others: bool) -> list[str]:
    others = [cell for cell in cells if allows_others and not find(cell, columns)]
    header = [cell and spelling(cell, [*columns, *others], "column") for cell in cells]
    for column in filter(None, header):
        if header.count(column) > 1:
            raise InputError(f'there are two columns called "{column}".')
    return header


def _by_column(header: list[str], cells: list[str]) -> dict[str, str]:
    by_column = dict.fromkeys(filter(None, header), "")
    for index, cell in enumerate(cells):
        if cell and not (index < len(header) and header[index]):
            raise InputError(f'"{cell}" is in column {index + 1}, which has no heading.')
        if cell:
            by_column[header[index]] = cell
    return by_column
