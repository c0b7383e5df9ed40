"""Which row of a sheet holds the headings, and what each one means."""

import difflib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from citadels_sim.inputs.decoding import check_legible
from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.names import narrow, normal

COMMENT = "#"
_NEARLY = 0.75  # two letters swapped, in a word of four


@dataclass(frozen=True)
class Headings:
    """Those that a kind of sheet expects."""

    columns: Sequence[str]
    required: Collection[str]
    synonyms: Mapping[str, Sequence[str]]  # by column. One counts only where the proper heading is absent

    @cached_property
    def _meanings(self) -> dict[str, str]:
        others = {normal(each): name for name in self.columns for each in self.synonyms.get(name, ())}
        return others | {normal(name): name for name in self.columns}

    def count_in(self, cells: Sequence[str]) -> int:
        return len({self._meanings.get(normal(cell)) for cell in cells if cell} - {None})

    def read(self, cells: Sequence[str]) -> list[str]:
        """Each cell as the column that it names, or else as written."""
        proper = {name for name in self.columns if normal(name) in map(normal, cells)}
        header = []
        for cell in cells:
            name = self._meanings.get(normal(cell), cell)
            header.append(cell if name in proper and normal(name) != normal(cell) else name)
            if header[-1] in self.columns and header[-1] in header[:-1]:
                first = cells[header.index(name)]
                raise InputError(f'there are two columns for "{name}": "{first}" and "{cell}".')
        self._check_absent(header)
        return header

    def others(self, header: Sequence[str]) -> list[str]:
        return [each for each in header if each and each not in self.columns and not is_comment(each)]

    def absent(self, header: Sequence[str]) -> list[str]:
        return [name for name in self.columns if name not in header]

    def _check_absent(self, header: Sequence[str]) -> None:
        absent = self.absent(header)
        for other in self.others(header):
            if absent:
                check_legible(other)
            for nearest in difflib.get_close_matches(normal(other), absent, cutoff=_NEARLY):
                raise InputError(
                    f'unknown column "{other}". Did you mean "{nearest}"? '
                    f"To keep it as a note, begin its heading with {COMMENT}."
                )
        for name in absent:
            if name in self.required:
                raise InputError(f'there is no column "{name}".')


def is_comment(cell: str) -> bool:
    return narrow(cell).startswith(COMMENT)
