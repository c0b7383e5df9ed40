"""The card file that a user gave, and how to read it."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from citadels_sim.inputs import values
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.headings import IGNORE
from citadels_sim.inputs.names import spelling
from citadels_sim.inputs.tables import tidy

Columns = str | Mapping[str, str | Sequence[str]] | None


@dataclass(frozen=True)
class CardSource:
    """`columns` and `powers_by_name` apply to `file`, and to any card file that the rules name."""

    file: str | os.PathLike[str] | None = None  # it takes the place of the game's own list
    columns: Columns = None
    powers_by_name: bool = True

    def pairs(self, known: Collection[str]) -> tuple[tuple[str, str], ...]:
        """Return each column that `columns` names, with its heading. A column may have one for each file."""
        with error_context("--columns"):
            return tuple(
                (spelling(column, [*known, IGNORE], "column"), tidy(values.text(heading, "a heading")))
                for column, heading in _listed(self.columns)
            )


def _listed(columns: object) -> list[tuple[object, object]]:
    if columns is None:
        return []
    if isinstance(columns, Mapping):
        return [
            (column, heading)
            for column, headings in columns.items()
            for heading in (headings if isinstance(headings, list | tuple) else [headings])
        ]
    # A comma that no COLUMN= follows is part of a heading.
    parts = re.split(r"[,，](?=[\w\s-]+[=＝])", columns.strip(" ,")) if isinstance(columns, str) else [""]
    found = [re.fullmatch(r"([^=＝]+)[=＝](.+)", part) for part in parts]
    if not all(found):
        raise InputError(
            f'write COLUMN=HEADING, as in "name=nombre,cost=costo", not {values.shown(columns)}.'
        )
    return [(each[1].strip(), each[2]) for each in found if each]
