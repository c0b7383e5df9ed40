"""Finds the tables in a grid of cells, whether they stand one above another or side by side."""

import logging
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from citadels_sim.inputs.decoding import check_legible
from citadels_sim.inputs.errors import InputError, error_context, printable
from citadels_sim.inputs.file_snapshot import is_news
from citadels_sim.inputs.headings import COMMENT, Headings, is_comment, is_number, quoted
from citadels_sim.inputs.names import normal
from citadels_sim.inputs.workbooks import Rows

MAX_COLUMNS = 200
SEARCHED_ROWS = 100  # the first headings must be within these
_MOST_SHOWN = 12


@dataclass(frozen=True)
class Table:
    """A table has the rows below one row of headings. Each is kept under its place, such as `deck.csv:7`."""

    where: str  # this is the place of the headings
    header: Sequence[str]
    rows: dict[str, list[str]]

    @classmethod
    def read(cls, where: str, top: list[str], rows: dict[str, list[str]], headings: Headings) -> "Table":
        """Work out what the cells of `top` mean, and give every row one cell for each."""
        with error_context(where):
            check_width(top)
            top = top[:MAX_COLUMNS]
            numeric = {
                each for row in rows.values() for each, cell in zip(top, row, strict=False) if is_number(cell)
            }
            header = headings.read(top, numeric)
        return cls(where, header, {place: _under(header, row, place) for place, row in rows.items()})

    @property
    def unheaded(self) -> dict[str, list[str]]:
        """These columns hold something but have no heading, so they go by their numbers."""
        blank = [place for place, heading in enumerate(self.header) if not heading]
        columns = {f"column {place + 1}": [row[place] for row in self.rows.values()] for place in blank}
        return {name: cells for name, cells in columns.items() if any(cells)}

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


def notify(where: object, notice: str) -> None:
    """Tell the user of something in a file that may not be read as they meant it."""
    if is_news(message := printable(f"{where}: {notice}")):
        logging.getLogger("citadels_sim").warning(message)


def tidy(cell: str) -> str:
    """Return the cell without the spaces and marks that a spreadsheet does not show."""
    return " ".join(re.sub("[\u200b\u2060\ufeff]", "", unicodedata.normalize("NFC", cell)).split())


def check_width(top: Sequence[str]) -> None:
    if any(top[MAX_COLUMNS:]):
        raise InputError(f"a sheet may have {MAX_COLUMNS} columns at most.")


def looks_like_data(row: Sequence[str], fewest_cells: int = 2) -> bool:
    return len(_filled(row)) >= fewest_cells and any(map(is_number, row))


def likeness(row: Sequence[str], headings: Headings) -> tuple[bool, int, int]:
    """Rate a row as a row of headings. Higher is likelier."""
    cells = row[:MAX_COLUMNS]
    return headings.are_all_in(cells), headings.count_in(cells), len(headings.named_in(cells))


def best_row(rows: Rows, headings: Headings) -> list[str]:
    """Return whichever of the first rows is the most like a row of headings."""
    return max(rows[:SEARCHED_ROWS], key=lambda row: likeness(row, headings), default=[])


def find_tables(name: str, rows: Rows, headings: Headings) -> list[Table]:
    """Return the tables from top to bottom, and then from left to right."""
    if not headings.named_in(best_row(rows, headings)):
        widest = _filled(max(rows[:SEARCHED_ROWS], key=lambda row: len(_filled(row)), default=[]))
        found = f", but found {quoted(cell[:40] for cell in widest[:_MOST_SHOWN])}" if widest else ""
        raise InputError(f"no row has the headings. Expected some of {', '.join(headings.columns)}{found}.")
    tables: list[Table] = []
    for left, right in pairwise([*_left_edges(rows, headings), None]):
        margin, side = [""] * (left or 0), f", from column {left + 1}" if left else ""
        strip = [margin + row[left:right] if any(row[left:right]) else [] for row in rows]
        places = [f"{name}:{number}{side}" for number in range(1, len(rows) + 1)]
        tables += _stacked(strip, places, headings)
    return tables


def _left_edges(rows: Rows, headings: Headings) -> list[int]:
    """A table beside another begins after an empty column, or where the first heading comes again."""

    def has_headings(left: int, right: int) -> bool:
        parts = (row[left:right] for row in rows[:SEARCHED_ROWS])
        return any(headings.are_all_in(part) and len(headings.named_in(part)) > 1 for part in parts)

    top = list(map(normal, best_row(rows, headings)[:MAX_COLUMNS]))
    used = {column for row in rows for column, cell in enumerate(row[:MAX_COLUMNS]) if cell}
    edges = [0]
    for column in sorted(used):
        could_begin = column - 1 not in used or top[column : column + 1] == _filled(top)[:1]
        if could_begin and has_headings(edges[-1], column) and has_headings(column, MAX_COLUMNS):
            edges.append(column)
    return edges


def _stacked(rows: Rows, places: list[str], headings: Headings) -> Iterator[Table]:
    """Each row of headings begins a table, unless it only repeats the one before."""
    tops = _heading_rows(rows, headings)
    sections: list[tuple[int, list[int]]] = []
    for top, end in pairwise([*tops, len(rows)]):
        if not sections or _spelt(rows[top]) != _spelt(rows[sections[-1][0]]):
            sections.append((top, []))
        below = [number for number in range(top + 1, end) if any(rows[number])]
        while below and end < len(rows) and len(_filled(rows[below[-1]])) == 1 < len(_filled(rows[top])):
            below.pop()  # it is the title of the next table
        sections[-1][1].extend(below)
    _report_skipped(rows, places, tops, headings)
    for top, below in sections:
        filled = {places[number]: rows[number] for number in below if not _is_remark(rows[number])}
        yield Table.read(places[top], rows[top], filled, headings)


def _heading_rows(rows: Rows, headings: Headings) -> list[int]:
    """Return the index of the best row of headings, and of every other row that is like it."""
    best = best_row(rows, headings)
    middle, read = rows.index(best), [column for column, cell in enumerate(best) if headings.named_in([cell])]
    own = {normal(cell) for cell in _filled(best) if not headings.named_in([cell]) and not is_number(cell)}

    def is_headings(number: int) -> bool:
        row = rows[number]
        if not (named := headings.named_in(row)):
            return False
        if len(named) + len(own.intersection(map(normal, row))) < 2:
            return _spelt(row) == _spelt(best)
        if headings.are_all_in(row):
            return True
        is_in_the_table = number > middle and any(row[column] for column in read if column < len(row))
        return is_in_the_table and not any(map(is_number, row)) and not _is_remark(row)

    tops = [number for number in range(len(rows)) if number == middle or is_headings(number)]
    return [  # above the best row, a table with no numbers only explains the columns
        top
        for top, end in pairwise([*tops, len(rows)])
        if top >= middle or any(map(looks_like_data, rows[top + 1 : end]))
    ]


def _report_skipped(rows: Rows, places: list[str], tops: list[int], headings: Headings) -> None:
    """Name the rows that look like data, but are comments or have no headings above them."""
    remarks = {number for number, row in enumerate(rows) if _is_remark(row)}.difference(tops)
    above = [number for number in range(tops[0]) if number not in remarks and looks_like_data(rows[number])]
    fewest = max(2, len(headings.required))
    commented = [number for number in sorted(remarks) if looks_like_data(rows[number], fewest)]
    for skipped, why in [
        (above, "Rows above the headings are skipped. If they are cards, move the headings above them."),
        (commented, f'Rows that begin with "{COMMENT} " are skipped. If they are cards, remove the sign.'),
    ]:
        if skipped:
            shown = [f'row {number + 1} ("{_filled(rows[number])[0][:40]}")' for number in skipped]
            more = f" and {len(shown) - _MOST_SHOWN} more" if len(shown) > _MOST_SHOWN else ""
            notify(places[skipped[0]], f"not read: {', '.join(shown[:_MOST_SHOWN])}{more}. {why}")


def _filled(row: Sequence[str]) -> list[str]:
    return list(filter(None, row))


def _spelt(row: Sequence[str]) -> dict[int, str]:
    return {column: normal(cell) for column, cell in enumerate(row) if cell}


def _is_remark(row: Sequence[str]) -> bool:
    first, *rest = _filled(row) or [""]
    return first.startswith(f"{COMMENT} ") or (not rest and is_comment(first))


def _under(header: list[str], row: list[str], where: str) -> list[str]:
    """A cell past the last heading may have been pushed there, by a comma in a name."""
    for number, cell in enumerate(row[len(header) :], len(header) + 1):
        if cell:
            raise InputError(f'"{cell}" is in column {number}, which has no heading.', where)
    return (row + [""] * len(header))[: len(header)]
