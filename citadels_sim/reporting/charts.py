"""The charts that plots are made of: dots, bars and curves with their intervals, named points and heat maps."""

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
from matplotlib.ticker import MaxNLocator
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
    SERIES,
    Plot,
    ink,
    label_rows,
    new_plot,
    paper,
    plain,
)
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import Reading, evenly, game_caveat, method

_STEP = 0.25  # between the dots of one line
_BARS = 0.8  # the height that the bars of one line share
_LABEL: dict[str, Any] = {"textcoords": "offset points", "fontsize": 8.5}


def reference_line() -> dict[str, Any]:
    """Return the style of a line such as the fair share."""
    return {"color": ink(), "linestyle": "--", "linewidth": 1}


class Symbol(Enum):
    """The symbols of a dot plot. Each has one meaning, in every plot."""

    ESTIMATE = "o", BLUE, BLUE
    CLEAR = "D", ORANGE, ORANGE  # it clearly differs from what it is compared with
    UNDECIDED = "o", GREY, None  # these games cannot tell
    RULED_OUT = "s", GREY, GREY  # it is shown not to matter, or not to be the answer
    TOO_HIGH = "^", ORANGE, ORANGE
    TOO_LOW = "v", ORANGE, ORANGE
    OTHER_PLAYER = "P", GREEN, GREEN  # the same figure, for a player that the legend names
    THIRD_PLAYER = "X", PINK, PINK
    EXPECTED = "|", None, None  # what the figure would be if there were nothing to find

    @property
    def style(self) -> dict[str, Any]:
        marker, colour, fill = self.value
        size = {"|": 10, "P": 8, "X": 8}.get(marker, 5)
        return {
            "marker": marker,
            "color": colour or ink(),
            "markerfacecolor": fill or paper(),
            "markersize": size,
        }


VERDICTS = {"changes": Symbol.CLEAR, "negligible": Symbol.RULED_OUT, "undecided": Symbol.UNDECIDED}


@dataclass(frozen=True)
class Dot:
    row: Row
    factor: float
    symbol: Symbol = Symbol.ESTIMATE
    expected: float | None = None  # 0 is drawn across the whole panel
    margin: float = 0.0  # it is shaded, on both sides of 0
    text: str = ""  # its value, where a chart writes that
    series: int | None = None  # which of the named series it is of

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


def forest(part: Figure | SubFigure, *columns: Sequence[PlotRow], as_bars: bool = False) -> Sequence[Axes]:
    """Draw a dot plot for each scale, in columns that have the same lines. Return the top panel of each column."""
    scales = Counter(line.scale for line in columns[0])
    heights = [size + 0.2 for size in scales.values()]
    grid = part.subplots(
        len(scales), len(columns), sharex="row", sharey="row", squeeze=False, height_ratios=heights
    )
    for panels, scale in zip(grid, scales, strict=True):
        for axes, lines in zip(panels, columns, strict=True):
            (bar_chart if as_bars else dot_plot)(
                axes, [line for line in lines if line.scale == scale], width=48
            )
            axes.set_xlabel(plain(scale), fontsize=9, labelpad=1)
    return list(grid[0])


def dot_plot(axes: Axes, lines: Sequence[PlotRow], width: int = 40) -> None:
    """Draw each estimate on its interval. An interval that has no end runs to an arrowhead."""
    dots = [dot for line in lines for dot in line.dots]
    if any(dot.expected == 0 for dot in dots):
        axes.axvline(0, color=ink(), linewidth=0.8, zorder=1.5)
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


def bar_chart(axes: Axes, lines: Sequence[PlotRow], width: int = 40) -> None:
    """Draw each estimate as a bar from 0, with its interval, and write its value at the end."""
    ends = [0.0]
    for place, line in enumerate(lines):
        thickness = min(_BARS / max(len(line.dots), 1), 0.62)
        for number, dot in enumerate(line.dots):
            ends += _draw_bar(axes, place + thickness * (number - (len(line.dots) - 1) / 2), thickness, dot)
        if expected := next((dot.expected * dot.factor for dot in line.dots if dot.expected), 0):
            axes.plot([expected] * 2, [place - 0.5, place + 0.5], **reference_line())
            ends.append(expected)
    left, right = min(ends), max(ends)
    room = 0.2 * (right - left) or 1
    axes.set_xlim(left - room if left < 0 else 0, right + room)
    if any(dot.factor == 100 for line in lines for dot in line.dots) and right + room > 100:
        axes.set_xticks([each for each in axes.get_xticks() if axes.get_xlim()[0] <= each <= 100])
    axes.axvline(0, color=ink(), linewidth=0.8)
    label_rows(axes, [line.label for line in lines], width)


def _draw_bar(axes: Axes, height: float, thickness: float, dot: Dot) -> list[float]:
    """Return how far it reaches on each side."""
    estimate, low, high = (dot.row[name] * dot.factor for name in FIGURE)
    if math.isnan(estimate):
        return []
    low, high = (each if math.isfinite(each) else estimate for each in (low, high))
    colour = dot.symbol.style["color"] if dot.series is None else SERIES[dot.series]["color"]
    fill = {Symbol.UNDECIDED: 0.0, Symbol.RULED_OUT: 0.3}.get(dot.symbol, 0.75)
    axes.barh(height, estimate, 0.9 * thickness, facecolor=(colour, fill), edgecolor=colour, linewidth=0.8)
    axes.plot([low, high], [height] * 2, color=ink(), linewidth=1)
    end, side = (low, -1) if estimate < 0 else (high, 1)
    backing = {"facecolor": paper(), "linewidth": 0, "pad": 0.5}
    axes.annotate(
        dot.text,
        (end, height),
        (3 * side, 0),
        ha="left" if side > 0 else "right",
        va="center",
        bbox=backing,
        **_LABEL,
    )
    return [low, high]


def series_legend(part: Figure | SubFigure, names: Sequence[str]) -> None:
    keys = [
        Patch(color=style["color"], label=plain(name)) for name, style in zip(names, SERIES, strict=False)
    ]
    part.legend(handles=keys, loc="outside right center", frameon=False, fontsize=9)


def curve(axes: Axes, places: Sequence[float], dots: Sequence[Dot], **style: Any) -> None:
    """Draw a curve with its band, and write some of its values."""
    band(axes, places, [dot.row for dot in dots], dots[0].factor, markersize=4, **style)
    for place, dot in evenly(list(zip(places, dots, strict=True))):
        axes.annotate(dot.text, (place, dot.row["estimate"] * dot.factor), (0, 6), ha="center", **_LABEL)
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True))
    axes.margins(x=0.07, y=0.18)
    axes.tick_params(labelsize=9)
    axes.spines[["top", "right"]].set_visible(False)


def named_points(axes: Axes, points: Sequence[tuple[str, float, Dot]], most_named: int = 24) -> None:
    """Draw each dot above its place, and name the first ones. Names in one column are moved apart."""
    for _, place, dot in points:
        estimate, low, high = (dot.row[name] * dot.factor for name in FIGURE)
        axes.plot([place] * 2, [low, high], color=dot.symbol.style["color"], linewidth=0.8, alpha=0.6)
        axes.plot(place, estimate, **dot.symbol.style)
    places = sorted({place for _, place, _ in points})
    axes.set_xticks(evenly(places, 12))
    axes.set_xlim(places[0] - 0.04 * (span := places[-1] - places[0] or 1), places[-1] + 0.22 * span)
    axes.margins(y=0.08)
    axes.tick_params(labelsize=9)
    axes.spines[["top", "right"]].set_visible(False)
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    inches = axes.figure.figure.get_size_inches()
    letter, line = (right - left) * 0.068 / inches[0], (top - bottom) * 0.18 / inches[1]
    taken: list[tuple[float, float, float]] = []
    for name, place, dot in points[:most_named]:
        start, end, height = (
            place + 1.5 * letter,
            place + (len(name) + 2) * letter,
            dot.row["estimate"] * dot.factor,
        )
        tries = (height + line * step / 2 for step in sorted(range(-20, 21), key=abs))
        free = next(
            (
                y
                for y in tries
                if all(abs(y - other) >= line or to < start or end < fro for fro, to, other in taken)
            ),
            height,
        )
        taken.append((start, end, free))
        leader = {"arrowstyle": "-", "color": GREY, "linewidth": 0.5, "shrinkA": 0, "relpos": (0, 0.5)}
        axes.annotate(
            plain(name),
            (place, height),
            (start, free),
            va="center",
            fontsize=7.5,
            fontweight="normal" if dot.symbol is Symbol.ESTIMATE else "bold",
            arrowprops=leader if free != height else None,
        )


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
            colour = "white" if is_dark else "black"
            axes.text(column, row, write(value), ha="center", va="center", fontsize=8.5, color=colour)
    axes.set_yticks(range(len(rows)), [plain(textwrap.fill(each, 32)) for each in rows])
    axes.set_xticks(range(len(columns)), [plain(textwrap.fill(each, 11)) for each in columns])
    axes.tick_params(length=0, labelsize=9)
    axes.spines[:].set_visible(False)
