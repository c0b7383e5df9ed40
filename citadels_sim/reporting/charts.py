"""The charts that plots are made of: dots on their intervals, curves with bands, and heat maps."""

import math
import textwrap
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from numpy.typing import NDArray

from citadels_sim.inputs.schemas import FIGURE, Row
from citadels_sim.reporting import players
from citadels_sim.reporting.canvas import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PALE,
    PINK,
    Plot,
    label_rows,
    new_plot,
    plain,
)
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import Reading, game_caveat, method

FAIR_SHARE: dict[str, Any] = {"color": "black", "linestyle": "--", "linewidth": 1}
_STEP = 0.25  # between the dots of one line


class Symbol(Enum):
    """The symbols of a dot plot. Each has one meaning, in every plot."""

    ESTIMATE = "o", BLUE, BLUE
    CLEAR = "D", ORANGE, ORANGE  # it clearly differs from what it is compared with
    UNDECIDED = "o", GREY, "white"  # these games cannot tell
    RULED_OUT = "s", GREY, GREY  # it is shown not to matter, or not to be the answer
    TOO_HIGH = "^", ORANGE, ORANGE
    TOO_LOW = "v", ORANGE, ORANGE
    OTHER_PLAYER = "P", GREEN, GREEN  # the same figure, for a player that the legend names
    THIRD_PLAYER = "X", PINK, PINK
    EXPECTED = "|", "black", "black"  # what the figure would be if there were nothing to find

    @property
    def style(self) -> dict[str, Any]:
        marker, colour, fill = self.value
        size = {"|": 10, "P": 8, "X": 8}.get(marker, 5)
        return {"marker": marker, "color": colour, "markerfacecolor": fill, "markersize": size}


VERDICTS = {"changes": Symbol.CLEAR, "negligible": Symbol.RULED_OUT, "undecided": Symbol.UNDECIDED}


@dataclass(frozen=True)
class Dot:
    row: Row
    factor: float
    symbol: Symbol = Symbol.ESTIMATE
    expected: float | None = None  # 0 is drawn across the whole panel
    margin: float = 0.0  # it is shaded, on both sides of 0

    @classmethod
    def of_change(cls, reading: Reading) -> "Dot":
        if "verdict" not in reading.row:
            return cls(reading.row, reading.factor, expected=0)
        return cls(reading.row, reading.factor, VERDICTS[reading.row["verdict"]], 0, reading.margin)


@dataclass(frozen=True)
class PlotRow:
    """One row of a dot plot."""

    label: str
    dots: Sequence[Dot]
    note: str = ""  # it stands to the right
    scale: str = ""  # the label of its axis, by which `forest` groups the lines


def scale_of(reading: Reading, is_change: bool) -> str:
    return f"Change ({reading.difference_unit})" if is_change else reading.unit or "%"


def forest(part: Figure | SubFigure, *columns: Sequence[PlotRow]) -> Sequence[Axes]:
    """Draw a dot plot for each scale, in columns that have the same lines. Return the top panel of each column."""
    scales = Counter(line.scale for line in columns[0])
    heights = [size + 0.2 for size in scales.values()]
    grid = part.subplots(
        len(scales), len(columns), sharex="row", sharey="row", squeeze=False, height_ratios=heights
    )
    for panels, scale in zip(grid, scales, strict=True):
        for axes, lines in zip(panels, columns, strict=True):
            dot_plot(axes, [line for line in lines if line.scale == scale], width=48)
            axes.set_xlabel(plain(scale), fontsize=9, labelpad=1)
    return list(grid[0])


def dot_plot(axes: Axes, lines: Sequence[PlotRow], width: int = 40) -> None:
    """Draw each estimate on its interval. An interval that has no end runs to an arrowhead."""
    dots = [dot for line in lines for dot in line.dots]
    if any(dot.expected == 0 for dot in dots):
        axes.axvline(0, color="black", linewidth=0.8, zorder=1.5)
    ends = [end for dot in dots for name in FIGURE if math.isfinite(end := dot.row[name] * dot.factor)] or [0]
    room = 0.1 * (max(ends) - min(ends)) or 1
    for place, line in enumerate(lines):
        for number, dot in enumerate(line.dots):
            height = place + _STEP * (number - (len(line.dots) - 1) / 2) if len(line.dots) > 1 else place
            _draw_dot(axes, height, dot, min(ends) - room, max(ends) + room)
        if line.note:
            note_row(axes, place, line.note)
    label_rows(axes, [line.label for line in lines], width)


def _draw_dot(axes: Axes, height: float, dot: Dot, left: float, right: float) -> None:
    if reach := dot.margin * dot.factor:
        axes.fill_between([-reach, reach], height - 0.5, height + 0.5, color=PALE, linewidth=0)
    if dot.expected:
        axes.plot(dot.expected * dot.factor, height, **Symbol.EXPECTED.style)
    estimate, low, high = (dot.row[name] * dot.factor for name in FIGURE)
    if math.isnan(estimate):
        return
    style = dot.symbol.style
    axes.plot([max(low, left), min(high, right)], [height, height], color=style["color"])
    axes.plot(estimate, height, **style)
    for end, edge, arrowhead in ((low, left, "<"), (high, right, ">")):
        if math.isinf(end):
            axes.plot(edge, height, marker=arrowhead, markersize=5, color=style["color"])


def note_row(axes: Axes, place: int, text: str) -> None:
    """Write text to the right of a row."""
    axes.annotate(
        plain(text), (1, place), (8, 0), ("axes fraction", "data"), "offset points", va="center", fontsize=9
    )


def legend(axes: Axes, symbols: Mapping[str, Symbol], shaded: str = "", title: str = "") -> None:
    """Name the symbols above a panel. `shaded` names its grey band, if it has one."""
    keys = [
        Line2D([], [], linestyle="", label=plain(name), **symbol.style) for name, symbol in symbols.items()
    ]
    axes.legend(
        handles=[*keys, Patch(color=PALE, label=shaded)] if shaded else keys,
        title=plain(title) or None,
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        ncols=len(keys) + 1,
        frameon=False,
        fontsize=9,
        columnspacing=1,
        handletextpad=0.3,
    )


def levels_plot(run: Run, every: Sequence[players.Levelled]) -> Plot:
    """Show the leading figures of a run with `--skill-levels`, at each level."""
    names, lines = players.level_names(run), []
    symbols = dict(
        zip(reversed(names), (Symbol.ESTIMATE, Symbol.OTHER_PLAYER, Symbol.THIRD_PLAYER), strict=False)
    )
    for figure in every[: players.MOST_LEVELLED]:
        expected, first = 0 if figure.is_change else None, next(iter(figure.readings.values()))
        dots = [
            Dot(each.row, each.factor, symbols[level], expected) for level, each in figure.readings.items()
        ]
        lines.append(PlotRow(figure.name, dots, scale=scale_of(first, figure.is_change)))
    height = 0.42 * len(lines) + 0.7 * len({line.scale for line in lines}) + 0.4
    drawn = new_plot(9, height, players.headline(run, every), method(run), game_caveat(run))
    legend(forest(drawn, lines)[0], {name: symbols[name] for name in names})
    return drawn


def band(axes: Axes, places: Sequence[float], rows: Sequence[Row], factor: float, **style: Any) -> None:
    """Draw a curve of estimates, with their intervals as a band."""
    estimates, lows, highs = ([row[end] * factor for row in rows] for end in ("estimate", "low", "high"))
    axes.plot(places, estimates, **style)
    axes.fill_between(places, lows, highs, color=style["color"], alpha=0.2, linewidth=0)


def value_label(reading: Reading) -> str:
    metric, unit = reading.row["metric"], reading.unit or "%"
    return unit if metric == unit else f"{metric} ({unit})"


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
