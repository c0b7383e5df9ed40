"""The tables in a grid of cells, and what each of their headings means."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import narrow, normal
from citadels_sim.inputs.snapshot import doubt, notify

# Besides the name of a column, a heading may have one of these meanings.
COMMENT = "#"  # the file marks it as a note
IGNORE = "ignore"  # the user has said not to read it
UNREAD = ""


@dataclass(frozen=True)
class Headings:
    """These are the headings that a kind of table expects. Synonyms are listed by column."""

    columns: Sequence[str]
    required: Collection[str]
    synonyms: Mapping[str, Sequence[str]]  # one counts only where the proper heading is absent
    loose_synonyms: Mapping[str, Sequence[str]]  # these are a last resort, and are tried in order
    seldom: Collection[str] = ()  # columns that most tables lack, and that are never missed
    given: Sequence[tuple[str, str]] = ()  # the user's own pairs of a meaning and a heading, which come first
    item: str = "card"  # what a row is. Only a list of cards has `--columns`

    @cached_property
    def _meanings(self) -> dict[str, str]:
        return self._columns_by(self.synonyms) | {normal(name): name for name in self.columns} | self._given

    @cached_property
    def _given(self) -> dict[str, str]:
        return {normal(heading): meaning for meaning, heading in self.given}

    def is_given(self, label: str) -> bool:
        return normal(label) in self._given

    @cached_property
    def _loose_meanings(self) -> dict[str, str]:
        return self._columns_by(self.loose_synonyms) | self._meanings

    def _columns_by(self, synonyms: Mapping[str, Sequence[str]]) -> dict[str, str]:
        return {normal(each): name for name in self.columns for each in synonyms.get(name, ())}

    def named_in(self, cells: Iterable[str]) -> set[str]:
        """Return the columns that these cells could name."""
        return {name for cell in cells if cell and (name := self._loose_meanings.get(normal(cell)))} - {
            IGNORE
        }

    def are_all_in(self, cells: Iterable[str]) -> bool:
        """Tell whether the cells name every required column."""
        return self.named_in(cells).issuperset(self.required)

    def count_in(self, cells: Iterable[str]) -> int:
        """Count the columns that these cells name beyond doubt."""
        return len({self._meanings.get(normal(cell)) for cell in cells if cell} - {None, IGNORE})

    def read(self, cells: Sequence[str], numeric: Collection[str]) -> list[str]:
        """Return the meaning of each cell.

        `numeric` has the cells that stand over numbers. An optional column takes a loose synonym only from those.
        """
        given = [
            self._given.get(normal(label_of(cell, place))) or self._given.get(normal(label_of("", place)))
            for place, cell in enumerate(cells)
        ]
        free = [normal(cell) for cell, meaning in zip(cells, given, strict=True) if not meaning]
        meanings: list[str] = []
        for cell, meaning in zip(cells, given, strict=True):
            if not meaning:
                meaning = self._meanings.get(normal(cell), COMMENT if is_comment(cell) else UNREAD)
                if meaning in given:
                    meaning = IGNORE
                elif meaning in self.columns and normal(meaning) != normal(cell) and normal(meaning) in free:
                    meaning = UNREAD
            if meaning in self.columns and meaning in meanings:
                first = cells[meanings.index(meaning)]
                choose = f'Choose one, as in --columns "{meaning}={label_of("", meanings.index(meaning))}".'
                way_on = choose if self.item == "card" else f'Begin the heading of one with "{COMMENT}".'
                raise InputError(f'there are two columns for "{meaning}": "{first}" and "{cell}". {way_on}')
            meanings.append(meaning)
        for name in self.absent(meanings):
            fitting = {
                normal(cell): place
                for place, cell in enumerate(cells)
                if meanings[place] in (UNREAD, COMMENT) and (name in self.required or cell in numeric)
            }
            if found := [each for each in map(normal, self.loose_synonyms.get(name, ())) if each in fitting]:
                meanings[fitting[found[0]]] = name
        return meanings

    def absent(self, meanings: Collection[str]) -> list[str]:
        return [name for name in self.columns if name not in (*meanings, *self.seldom)]


def label_of(heading: str, place: int) -> str:
    """A column with no heading goes by its number."""
    return heading or f"column {place + 1}"


def quoted(names: Iterable[str], separator: str = ", ") -> str:
    return separator.join(f'"{name}"' for name in names)


def is_comment(cell: str) -> bool:
    return narrow(cell).startswith(COMMENT)


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+]?\d[\d.,]*", narrow(cell)))


TextRows = list[list[str]]


# Finds the tables in a grid of cells, whether they stand one above another or side by side.


MAX_COLUMNS = 200
SEARCHED_ROWS = 100  # the first headings must be within these
_MOST_SHOWN = 12


@dataclass(frozen=True, eq=False)
class Column:
    heading: str  # as it was written
    label: str  # what `--columns` calls it
    meaning: str
    cells: Sequence[str]


@dataclass(frozen=True)
class Table:
    """A table has the rows below one row of headings."""

    where: str  # this is the place of the headings
    columns: Sequence[Column]
    places: Sequence[str]  # of the rows, such as `deck.csv:7`

    @classmethod
    def read(cls, where: str, top: list[str], rows: dict[str, list[str]], headings: Headings) -> "Table":
        """Work out what the cells of `top` mean, and give every row one cell for each."""
        with error_context(where):
            check_width(top)
            top = top[:MAX_COLUMNS]
            numeric = {
                each for row in rows.values() for each, cell in zip(top, row, strict=False) if is_number(cell)
            }
            meanings = headings.read(top, numeric)
        grid = [_under(top, row, place) for place, row in rows.items()]
        columns = [
            Column(heading, label_of(heading, place), meanings[place], [row[place] for row in grid])
            for place, heading in enumerate(top)
        ]
        return cls(where, columns, list(rows))

    def column(self, meaning: str) -> Column | None:
        return next((each for each in self.columns if each.meaning == meaning), None)

    def with_meaning(self, column: Column, meaning: str) -> "Table":
        changed = replace(column, meaning=meaning)
        return replace(self, columns=[changed if each is column else each for each in self.columns])

    def rows(self) -> Iterator[tuple[str, dict[str, str]]]:
        """Yield the place of each row, and the cells of it that are read, by their meanings."""
        read = [each for each in self.columns if each.meaning not in (UNREAD, COMMENT, IGNORE)]
        for number, place in enumerate(self.places):
            yield place, {each.meaning: each.cells[number] for each in read}

    def cells_under(self, place: str, *meanings: str) -> list[str]:
        number = self.places.index(place)
        return [each.cells[number] for each in self.columns if each.meaning in meanings]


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


def best_row(rows: TextRows, headings: Headings) -> list[str]:
    """Return whichever of the first rows is the most like a row of headings."""
    return max(rows[:SEARCHED_ROWS], key=lambda row: likeness(row, headings), default=[])


def find_tables(name: str, rows: TextRows, headings: Headings) -> list[Table]:
    """Return the tables from top to bottom, and then from left to right."""
    best = best_row(rows, headings)
    if not headings.named_in(best) or (
        looks_like_data(best) and len(headings.named_in(best)) == 1 < len(headings.required)
    ):
        return [_with_unknown_headings(name, rows, headings)]
    tables: list[Table] = []
    for left, right in pairwise([*_left_edges(rows, headings), None]):
        margin, side = [""] * (left or 0), f", from column {left + 1}" if left else ""
        strip = [margin + row[left:right] if any(row[left:right]) else [] for row in rows]
        places = [f"{name}:{number}{side}" for number in range(1, len(rows) + 1)]
        tables += _stacked(strip, places, headings)
    return tables


def _with_unknown_headings(name: str, rows: TextRows, headings: Headings) -> Table:
    """Take the first wide row for the headings or, if it has numbers, for the first card."""
    filled = {
        f"{name}:{number}": row for number, row in enumerate(rows, 1) if any(row) and not _is_remark(row)
    }
    widest = max((len(_filled(row)) for row in filled.values()), default=0)
    fewest = max(2, min(len(headings.required), widest))
    while filled and len(_filled(filled[where := next(iter(filled))])) < fewest:
        del filled[where]
    if not filled:
        raise InputError(f"no row has the headings. Expected some of {', '.join(headings.columns)}.")
    width = max(map(len, filled.values()))
    top = [] if looks_like_data(filled[where]) else filled.pop(where)
    return Table.read(where, top + [""] * (width - len(top)), filled, headings)


def _left_edges(rows: TextRows, headings: Headings) -> list[int]:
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


def _stacked(rows: TextRows, places: list[str], headings: Headings) -> Iterator[Table]:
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


def _heading_rows(rows: TextRows, headings: Headings) -> list[int]:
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


def _report_skipped(rows: TextRows, places: list[str], tops: list[int], headings: Headings) -> None:
    """Name the rows that look like data, but are comments or have no headings above them."""
    remarks = {number for number, row in enumerate(rows) if _is_remark(row)}.difference(tops)
    above = [number for number in range(tops[0]) if number not in remarks and looks_like_data(rows[number])]
    fewest = max(2, len(headings.required))

    def listed(numbers: list[int]) -> str:
        shown = [f'row {number + 1} ("{_filled(rows[number])[0][:40]}")' for number in numbers]
        more = f" and {len(shown) - _MOST_SHOWN} more" if len(shown) > _MOST_SHOWN else ""
        return ", ".join(shown[:_MOST_SHOWN]) + more

    has_headings = any(len(headings.named_in(row)) > 1 for row in rows[: tops[0]])
    if cards := [number for number in above if has_headings or looks_like_data(rows[number], fewest)]:
        way_on = (
            f'Move any {headings.item} below the headings, and begin any other such row with "{COMMENT} ".'
        )
        doubt(places[cards[0]], f"rows above the headings are not read: {listed(cards)}.", way_on)
    elif above:
        notify(places[above[0]], f"taken for a title: {listed(above)}.")
    if commented := [number for number in sorted(remarks) if looks_like_data(rows[number], fewest)]:
        notify(places[commented[0]], f'left out by "{COMMENT} ": {listed(commented)}.')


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
