"""`Page` and `Grid`, which hold what a result shows before it is drawn in a terminal or a notebook."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Row = Mapping[str, Any]
Tables = Mapping[str, Sequence[Row]]


@dataclass(frozen=True)
class Grid:
    """A table of text. Any of the text may come from a user, so it is never read as markup."""

    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    right_aligned: Sequence[int] = ()


@dataclass(frozen=True)
class Hint:
    """What to try next."""

    purpose: str  # it follows "Next, to"
    command: str  # it runs as it stands

    @property
    def heading(self) -> str:
        return f"Next, to {self.purpose}:"


@dataclass(frozen=True)
class Page:
    findings: Sequence[str]
    grids: Sequence[Grid]
    notes: Sequence[str] = field(default_factory=list)
    listing: str = ""  # a file's text, to be shown as it is
    closing: Sequence[str] = ()  # in a short answer, what was left out
    hint: Hint | None = None
