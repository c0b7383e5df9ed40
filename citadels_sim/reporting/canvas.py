"""The figure that every plot is drawn on, with its colours, fonts and titles."""

import io
import textwrap
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.font_manager import findSystemFonts, fontManager, get_font_names
from matplotlib.text import Text

from citadels_sim.inputs.errors import printable_lines

# The colours come from the Okabe–Ito palette, and show on light and on dark. Shape and fill repeat what they mean.
BLUE, ORANGE, GREEN, PINK, GREY, PALE = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#757575", "#80808030"
_OTHER_COLOURS = (GREEN, PINK, "#E69F00", "#56B4E9", "#8C6D31", GREY)
SERIES = [
    {"color": colour, "marker": marker}
    for colour, marker in zip((BLUE, ORANGE, *_OTHER_COLOURS), "oPX*phHd", strict=True)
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


def ink() -> Any:
    """Return the colour of text and lines in the user's Matplotlib style."""
    return rcParams["text.color"]


def paper() -> Any:
    return rcParams["axes.facecolor"]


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

    @property
    def description(self) -> str:
        return self.get_suptitle().replace(r"\$", "$")

    def png(self, dpi: int = 130) -> bytes:
        picture = io.BytesIO()
        with warnings.catch_warnings(record=True, action="always") as caught:
            self.savefig(picture, format="png", dpi=dpi)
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
    plot.supxlabel(plain(footnote), x=0.01, ha="left", fontsize=8, alpha=0.7)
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
