"""Tables that people keep in spreadsheets."""

import csv
import io
from collections.abc import Collection, Iterator
from pathlib import Path

from citadels_sim.inputs.errors import InputError, blaming
from citadels_sim.inputs.files import read_text
from citadels_sim.inputs.names import spelling


def read_rows(path: Path, columns: Collection[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row of a CSV file that is not blank: its place, and its filled cells by column."""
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
                    header = _header(cells, columns)
    except csv.Error as error:
        raise InputError(f"this is not a valid CSV file: {error}.", f"{path}:{reader.line_num}") from None


def _header(cells: list[str], columns: Collection[str]) -> list[str]:
    header = [cell and spelling(cell, columns, "column") for cell in cells]
    for column in columns:
        if header.count(column) > 1:
            raise InputError(f'there are two columns called "{column}".')
    return header


def _by_column(header: list[str], cells: list[str]) -> dict[str, str]:
    filled = {}
    for index, cell in enumerate(cells):
        if cell and not (index < len(header) and header[index]):
            raise InputError(f'"{cell}" is in column {index + 1}, which has no heading.')
        if cell:
            filled[header[index]] = cell
    return filled
