"""Works out what each heading of a table means."""

import difflib
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from citadels_sim.inputs.decoding import check_legible
from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.names import NEARLY, narrow, normal

COMMENT = "#"


@dataclass(frozen=True)
class Headings:
    """These are the headings that a kind of table expects. Synonyms are listed by column."""

    columns: Sequence[str]
    required: Collection[str]
    synonyms: Mapping[str, Sequence[str]]  # one counts only where the proper heading is absent
    loose_synonyms: Mapping[str, Sequence[str]]  # these are a last resort, and are tried in order
    seldom: Collection[str] = ()  # columns that most tables lack, and that are never missed

    @cached_property
    def _meanings(self) -> dict[str, str]:
        return self._columns_by(self.synonyms) | {normal(name): name for name in self.columns}

    @cached_property
    def _loose_meanings(self) -> dict[str, str]:
        return self._columns_by(self.loose_synonyms) | self._meanings

    def _columns_by(self, synonyms: Mapping[str, Sequence[str]]) -> dict[str, str]:
        return {normal(each): name for name in self.columns for each in synonyms.get(name, ())}

    def named_in(self, cells: Iterable[str]) -> set[str]:
        """Return the columns that these cells could name."""
        return {name for cell in cells if cell and (name := self._loose_meanings.get(normal(cell)))}

    def are_all_in(self, cells: Iterable[str]) -> bool:
        """Tell whether the cells name every required column."""
        return self.named_in(cells).issuperset(self.required)

    def count_in(self, cells: Iterable[str]) -> int:
        """Count the columns that these cells name beyond doubt."""
        return len({self._meanings.get(normal(cell)) for cell in cells if cell} - {None})

    def read(self, cells: Sequence[str], numeric: Collection[str]) -> list[str]:
        """Return each cell as the column that it names, or else as written.

        `numeric` has the cells that stand over numbers. An optional column takes a loose synonym only from those.
        """
        proper = {name for name in self.columns if normal(name) in map(normal, cells)}
        header = []
        for cell in cells:
            name = self._meanings.get(normal(cell), cell)
            header.append(cell if name in proper and normal(name) != normal(cell) else name)
            if header[-1] in self.columns and header[-1] in header[:-1]:
                first = cells[header.index(name)]
                raise InputError(f'there are two columns for "{name}": "{first}" and "{cell}".')
        for name in self.absent(header):
            free = [each for each in header if each not in self.columns]
            fitting = {normal(each): each for each in free if name in self.required or each in numeric}
            if found := [each for each in map(normal, self.loose_synonyms.get(name, ())) if each in fitting]:
                header[header.index(fitting[found[0]])] = name
        self._check_absent(header)
        return header

    def others(self, header: Sequence[str]) -> list[str]:
        return [each for each in header if each and each not in self.columns and not is_comment(each)]

    def absent(self, header: Sequence[str]) -> list[str]:
        return [name for name in self.columns if name not in (*header, *self.seldom)]

    def _check_absent(self, header: Sequence[str]) -> None:
        absent, misspelt = self.absent(header), {}
        for other in self.others(header) if absent else ():
            check_legible(other)
            for nearest in difflib.get_close_matches(normal(other), absent, n=1, cutoff=NEARLY):
                misspelt[other] = nearest
        problems = [f'unknown column "{other}". Did you mean "{name}"?' for other, name in misspelt.items()]
        if misspelt:
            problems.append(f"To keep it as a note, begin its heading with {COMMENT}.")
        if missing := [name for name in absent if name in self.required and name not in misspelt.values()]:
            problems.append(f"{'There' if misspelt else 'there'} is no column {quoted(missing, ' or ')}.")
            if unread := [each for each in header if each and each not in (*self.columns, *misspelt)]:
                problems.append(f"These headings were not read: {quoted(unread)}.")
        if problems:
            raise InputError(" ".join(problems))


def quoted(names: Iterable[str], separator: str = ", ") -> str:
    return separator.join(f'"{name}"' for name in names)


def is_comment(cell: str) -> bool:
    return narrow(cell).startswith(COMMENT)


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+]?\d[\d.,]*", narrow(cell)))
