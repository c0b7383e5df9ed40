"""The blocks of a report, before it is written as Markdown or HTML. Only `Prose` is ever read as markup."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from citadels_sim.reporting.pages import Grid

if TYPE_CHECKING:
    from citadels_sim.reporting.canvas import Plot


MARK = "Written by citadels-sim report"  # every file starts with this, so a later report may replace it
_MOST_UNFOLDED, _MOST_CELLS_UNDER_PLOT, _COLOURS = 16, 30, 256


@dataclass(frozen=True)
class Heading:
    level: int
    text: str


@dataclass(frozen=True)
class Prose:
    markdown: str


@dataclass(frozen=True)
class Notice:
    """A warning that a reader must not miss."""

    text: str


@dataclass(frozen=True)
class Note:
    text: str


@dataclass(frozen=True)
class Verbatim:
    text: str


@dataclass(frozen=True)
class Picture:
    name: str
    description: str
    png: bytes

    @classmethod
    def of(cls, name: str, plot: "Plot") -> "Picture":
        """Render a plot. It has few colours, so a palette makes its file far smaller."""
        from PIL import Image, PngImagePlugin

        small, details = io.BytesIO(), PngImagePlugin.PngInfo()
        details.add_text("Comment", MARK)
        with Image.open(io.BytesIO(plot.png())) as full:
            paletted = full.convert("RGB").quantize(_COLOURS, Image.Quantize.MAXCOVERAGE)
        paletted.save(small, "PNG", optimize=True, pnginfo=details)
        return cls(f"{name}.png", plot.get_suptitle().replace(r"\$", "$"), small.getvalue())


@dataclass(frozen=True)
class Fold:
    title: str
    blocks: Sequence["Block"]


Block = Heading | Prose | Notice | Note | Verbatim | Picture | Grid | Fold


@dataclass(frozen=True)
class Article:
    title: str
    blocks: Sequence[Block]
    appendix: Sequence[Block] = ()


def folded_if_long(grid: Grid, is_plotted: bool = False) -> Block:
    """Collapse a long table. The limit is lower for one that only repeats a plot."""
    is_wall = is_plotted and sum(map(len, grid.rows)) > _MOST_CELLS_UNDER_PLOT
    if len(grid.rows) <= _MOST_UNFOLDED and not is_wall:
        return grid
    bare = Grid("", grid.headings, grid.rows, grid.right_aligned)
    return Fold(f"{grid.title or 'The table'} ({len(grid.rows)} rows)", [bare])
