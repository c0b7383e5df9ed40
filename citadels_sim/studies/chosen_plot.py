"""The plot of a step's chosen figures, with a panel for each figure and a row for each case."""

import textwrap
from collections.abc import Sequence

from matplotlib.axes import Axes

from citadels_sim.reporting.canvas import GREY, PALE, Plot, new_plot, plain
from citadels_sim.reporting.charts import Dot, PlotRow, dot_plot, forest, scale_of
from citadels_sim.reporting.wording import joint_caveats
from citadels_sim.studies.chosen import Chosen, ChosenColumn, Labels
from citadels_sim.studies.quotes import CASE, Quote

_MOST_ABREAST = 3
_VERDICTS = (
    "Diamond: a real change. Square: within the grey band, so too small to matter. Hollow dot: not yet sure."
)


def plot(chosen: Chosen, title: str) -> Plot:
    columns = [each for each in chosen.columns if each.quotes[0].has_figure]
    quotes = [quote for column in columns for quote in column.quotes]
    keys = [chosen.setting]
    if any("verdict" in each.row for each in quotes):
        keys.append(_VERDICTS)
    if any(each.expected for each in quotes):
        keys.append("Tick: the fair share.")
    footnote, caveats = " ".join(keys).strip(), joint_caveats([each.run for each in quotes])
    if chosen.is_list:
        lines = [
            PlotRow(each.title, [_dot(each.quotes[0])], str(each.quotes[0]), _scale(each.quotes[0]))
            for each in columns
        ]
        height = 0.3 * len(lines) + 0.6 * len({line.scale for line in lines}) + 0.2
        forest(drawn := new_plot(9, height, title, footnote, caveats), lines)
        return drawn
    tiers = -(-len(columns) // _MOST_ABREAST)
    across = -(-len(columns) // tiers)
    drawn = new_plot(
        max(9, 2.4 + 2.4 * across), tiers * (0.26 * len(chosen.lines) + 1.1), title, footnote, caveats
    )
    grid = drawn.subplots(tiers, across, squeeze=False, sharey=True)
    scales: dict[
        tuple[str, str], Axes
    ] = {}  # panels of one metric share a scale, so a small effect looks small
    for axes, column in zip(grid.flat, columns, strict=False):
        first = scales.setdefault((column.quotes[0].metric, _scale(column.quotes[0])), axes)
        if first is not axes:
            axes.sharex(first)
        _panel(axes, column, list(chosen.lines))
        axes.set_title(plain(textwrap.fill(column.title, 84 // across)), loc="left", fontsize=10)
    for axes in grid.flat[len(columns) :]:
        axes.set_visible(False)
    return drawn


def _panel(axes: Axes, column: ChosenColumn, lines: Sequence[Labels]) -> None:
    labels = [", ".join(line) for line in lines]
    dots = [[_dot(column.by_line[line])] if line in column.by_line else [] for line in lines]
    dot_plot(axes, list(map(PlotRow, labels, dots)))
    groups = [each.partition(", ")[0] for each in labels]
    if CASE in column.quotes[0].row and len(set(groups)) < len(groups):
        for place in range(1, len(groups)):
            if groups[place] != groups[place - 1]:
                axes.axhline(place - 0.5, color=GREY, linewidth=0.4)
    axes.set_xlabel(plain(_scale(column.quotes[0])), fontsize=9)
    axes.locator_params(axis="x", nbins=5)
    axes.grid(axis="y", color=PALE, linewidth=0.5)
    axes.set_axisbelow(True)


def _scale(quote: Quote) -> str:
    return scale_of(quote.reading, quote.is_change)


def _dot(quote: Quote) -> Dot:
    reading = quote.reading
    return (
        Dot.of_change(reading)
        if quote.is_change
        else Dot(reading.row, reading.factor, expected=quote.expected)
    )
