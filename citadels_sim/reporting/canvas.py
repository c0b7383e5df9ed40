"""The figure class, colours and drawing helpers that all plots share."""

import io
import math
import textwrap
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.font_manager import findSystemFonts, fontManager, get_font_names
from matplotlib.text import Text
from numpy.typing import NDArray

from citadels_sim.inputs.errors import printable_lines
from citadels_sim.reporting.pages import Row
from citadels_sim.reporting.wording import Reading

# The colours come from the Okabe–Ito palette. Shape and fill repeat whatever colour means.
BLUE, ORANGE, GREY, PALE = "#0072B2", "#D55E00", "#666666", "#E8E8E8"
_OTHER_COLOURS = ("#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", GREY)
SERIES = [
    {"color": colour, "marker": marker}
    for colour, marker in zip((BLUE, ORANGE, *_OTHER_COLOURS), "osD^vP*X", strict=True)
]

# Matplotlib's own font has no Japanese. These fonts come with Linux, macOS and Windows.
_JAPANESE_FONTS = (
    "Noto Sans CJK JP",
    "Noto Sans JP",
    "IPAexGothic",
    "IPAGothic",
    "Hiragino Sans",
    "Yu Gothic",
    "Meiryo",
    "MS Gothic",
)
_FIRST_JAPANESE = "\u3000"


def _notice_new_fonts() -> None:
    """Add any fonts that were installed after Matplotlib cached its list of them."""
    if set(_JAPANESE_FONTS).isdisjoint(get_font_names()):
        for path in set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}:
            with suppress(OSError, RuntimeError, ValueError):  # Matplotlib cannot use every kind of font
                fontManager.addfont(path)


class Plot(Figure):
    """A figure that shows itself in a notebook, whether or not pyplot has been imported."""

    def draw(self, renderer: RendererBase) -> None:
        if any(max(text.get_text(), default="") >= _FIRST_JAPANESE for text in self.findobj(Text)):
            _notice_new_fonts()
        installed = get_font_names()
        families = [*rcParams["font.family"], *(font for font in _JAPANESE_FONTS if font in installed)]
        for text in self.findobj(Text):
            if not text.get_text().isascii():
                text.set_fontfamily(families)
        super().draw(renderer)

    def retitle(self, title: str) -> None:
        self.suptitle(_wrapped(title, self.get_figwidth()), x=0.01, ha="left", fontsize=12, fontweight="bold")

    def png(self) -> bytes:
        picture = io.BytesIO()
        with warnings.catch_warnings(record=True, action="always") as caught:
            self.savefig(picture, format="png", dpi=130)
        for message in dict.fromkeys(_advice(str(each.message)) for each in caught):
            warnings.warn(message, stacklevel=2)
        return picture.getvalue()

    def _repr_png_(self) -> bytes:
        return self.png()


def _advice(warning: str) -> str:
    """Replace Matplotlib's warning for each missing letter with a single piece of advice."""
    if not warning.startswith("Glyph"):
        return warning
    return "The plot shows boxes for letters that its fonts lack. For Japanese, install Noto Sans CJK JP."


def new_plot(width: float, height: float, title: str, footnote: str, caveats: Sequence[str] = ()) -> Plot:
    """Start a plot. Sizes are in inches, and `height` covers only the panels."""
    footnote = "\n".join(textwrap.fill(each, int(width * 15)) for each in (*caveats, footnote))
    extra = 0.22 * (_wrapped(title, width).count("\n") + 1) + 0.15 * (footnote.count("\n") + 1)
    plot = Plot(figsize=(width, height + extra), layout="constrained")
    plot.retitle(title)
    plot.supxlabel(plain(footnote), x=0.01, ha="left", fontsize=8, color=GREY)
    return plot


def _wrapped(title: str, inches: float) -> str:
    return plain(textwrap.fill(title, max(int(inches * 9.5), 20)))


def title_axes(axes: Axes, title: str) -> None:
    axes.set_title(_wrapped(title, axes.bbox.width / axes.figure.dpi * 1.3), loc="center", fontsize=10)


def plain(text: str) -> str:
    """Keep matplotlib from reading a user's text as mathematics, or looking for a control character's glyph."""
    return printable_lines(text).replace("$", r"\$")


def label_rows(axes: Axes, labels: list[str], width: int = 40) -> None:
    """Lay out one row for each label, from the top down."""
    axes.set_yticks(range(len(labels)), [plain(textwrap.fill(label, width)) for label in labels])
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.tick_params(labelsize=9)
    axes.spines[["top", "right", "left"]].set_visible(False)


def note_row(axes: Axes, place: int, text: str, colour: str = "black") -> None:
    """Write text to the right of a row."""
    where = ("axes fraction", "data")
    axes.annotate(
        plain(text), (1, place), (8, 0), where, "offset points", va="center", fontsize=9, color=colour
    )


def dot(axes: Axes, place: float, row: Row, factor: float, marker: str = "o", **style: Any) -> None:
    """Draw an estimate as a dot on its interval, along a row."""
    if not math.isnan(row["estimate"]):
        axes.plot([row["low"] * factor, row["high"] * factor], [place, place], color=style["color"])
        axes.plot(row["estimate"] * factor, place, marker=marker, markersize=5, **style)


def band(axes: Axes, places: Sequence[float], rows: Sequence[Row], factor: float, **style: Any) -> None:
    """Draw a curve of estimates, with their intervals as a band."""
    estimates, lows, highs = ([row[end] * factor for row in rows] for end in ("estimate", "low", "high"))
    axes.plot(places, estimates, **style)
    axes.fill_between(places, lows, highs, color=style["color"], alpha=0.2, linewidth=0)


def value_label(reading: Reading) -> str:
    metric, unit = reading.row["metric"], reading.unit or "%"
    return unit if metric == unit else f"{metric} ({unit})"


def finite(value: float, limit: float) -> float:
    return 0.0 if math.isnan(value) else max(-limit, min(limit, value))


def heat_map(
    axes: Axes,
    values: NDArray[np.float64],
    rows: Sequence[str],
    columns: Sequence[str],
    write: Callable[[float], str],
    span: tuple[float, float],
    colours: str = "Blues",
) -> None:
    """Every cell shows its figure, so the map can be read without colour. A NaN cell is left empty."""
    picture = axes.imshow(values, colours, vmin=span[0], vmax=span[1], aspect="auto")
    for (row, column), value in np.ndenumerate(values):
        if not math.isnan(value):
            is_dark = np.dot(picture.to_rgba(np.array([value]))[0, :3], (0.3, 0.59, 0.11)) < 0.5
            ink = "white" if is_dark else "black"
            axes.text(column, row, write(value), ha="center", va="center", fontsize=8.5, color=ink)
    axes.set_yticks(range(len(rows)), [plain(textwrap.fill(each, 32)) for each in rows])
    axes.set_xticks(range(len(columns)), [plain(textwrap.fill(each, 11)) for each in columns])
    axes.tick_params(length=0, labelsize=9)
    axes.spines[:].set_visible(False)
