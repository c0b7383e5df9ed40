"""Works out what each heading of a table means."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.names import narrow, normal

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
                raise InputError(
                    f'there are two columns for "{meaning}": "{first}" and "{cell}". '
                    f'Choose one, as in --columns "{meaning}={label_of("", meanings.index(meaning))}".'
                )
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
