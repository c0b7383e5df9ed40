"""The blocks that every answer, listing and report is a list of. A short answer is the list's brief blocks.

Any text may come from a user, so only `Prose` is ever read as markup.
"""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from enum import Flag

_MOST_UNFOLDED, _MOST_CELLS_UNDER_PLOT = 16, 30


class Shown(Flag):
    BRIEF = 1
    FULL = 2


BRIEF, FULL = Shown.BRIEF, Shown.FULL


@dataclass(frozen=True)
class _Block:
    _: KW_ONLY
    shown: Shown = BRIEF | FULL


@dataclass(frozen=True)
class _Text(_Block):
    text: str


class Finding(_Text):
    """A part of the answer itself."""


class Paragraph(_Text):
    """Plain text, such as what a short answer leaves out."""


class Notice(_Text):
    """A warning that a reader must not miss."""


class Note(_Text):
    """Small print."""


class Prose(_Text):
    """Markdown."""


class Verbatim(_Text):
    """A file's text or a command, to be shown as it is."""


@dataclass(frozen=True)
class Heading(_Block):
    level: int
    text: str


@dataclass(frozen=True)
class Grid(_Block):
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    right_aligned: Sequence[int] = ()


@dataclass(frozen=True)
class Hint(_Block):
    """What to try next."""

    purpose: str  # it follows "Next, to"
    command: str  # it runs as it stands

    @property
    def heading(self) -> str:
        return f"Next, to {self.purpose}:"


@dataclass(frozen=True)
class Verdict(_Block):
    """A finding with its grade, and what to try next about it."""

    grade: str  # "problem", "watch", "fine" or "undecided"
    title: str
    text: str
    hint: Hint | None = None

    @property
    def heading(self) -> str:
        return f"{self.title}: {self.grade}." if self.title else f"{self.grade.capitalize()}."


@dataclass(frozen=True)
class Picture(_Block):
    name: str
    description: str
    png: bytes
    is_narrow: bool = False  # it can be read at a phone's width


@dataclass(frozen=True)
class Fold(_Block):
    """Blocks that are hidden until the reader asks for them."""

    title: str
    blocks: Sequence["Block"]


Block = (
    Finding | Paragraph | Notice | Note | Prose | Verbatim | Heading | Grid | Hint | Verdict | Picture | Fold
)


def brief(blocks: Iterable[Block]) -> list[Block]:
    """Return the short answer's blocks, marked as belonging to it alone."""
    return [replace(each, shown=BRIEF) for each in blocks if BRIEF in each.shown]


def full(blocks: Iterable[Block]) -> list[Block]:
    """Return the full page's blocks, marked as belonging to it alone."""
    return [replace(each, shown=FULL) for each in blocks if FULL in each.shown]


def findings_in(blocks: Iterable[Block]) -> list[str]:
    return [each.text for each in blocks if isinstance(each, Finding)]


def folded_if_long(grid: Grid, is_plotted: bool = False) -> Block:
    """Collapse a long table. The limit is lower for one that only repeats a plot."""
    is_wall = is_plotted and sum(map(len, grid.rows)) > _MOST_CELLS_UNDER_PLOT
    if len(grid.rows) <= _MOST_UNFOLDED and not is_wall:
        return grid
    return Fold(f"{grid.title or 'The table'} ({len(grid.rows)} rows)", [replace(grid, title="")])
