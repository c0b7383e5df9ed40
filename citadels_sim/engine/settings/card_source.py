"""The card file that a user gave, and how to read it."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

Columns = str | Mapping[str, str | Sequence[str]] | None


@dataclass(frozen=True)
class CardSource:
    """`columns` and `powers_by_name` apply to `file`, and to any card file that the rules name."""

    file: str | os.PathLike[str] | None = None  # it takes the place of the game's own list
    columns: Columns = None
    powers_by_name: bool = True
