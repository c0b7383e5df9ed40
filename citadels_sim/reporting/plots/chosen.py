"""The plot of chosen figures: a panel for each, and a row for each case."""

import textwrap
from collections.abc import Sequence

from matplotlib.axes import Axes

from citadels_sim.reporting.canvas import BLUE, GREY, PALE, Plot, dot, label_rows, new_plot, plain
from citadels_sim.reporting.chosen import Chosen, Column, Line
from citadels_sim.reporting.quotes import CASE, Quote
from citadels_sim.reporting.wording import game_caveat

_MOST_ABREAST = 3


def plot(chosen: Chosen, title: str) -> Plot:
    columns, lines = [each for each in chosen.columns if each.quotes[0].has_figure], list(chosen.lines)
    tiers = -(-len(columns) // _MOST_ABREAST)
    across = -(-len(columns) // tiers)
    quotes = [quote for column in columns for quote in column.quotes]
    keys = [
        "Grey band: too small to matter. Hollow dot: negligible or undecided."
        * any(map(_has_verdict, quotes)),
        "Grey tick: the fair share." * any(map(_fair_share, quotes)),
    ]
    footnote = " ".join(filter(None, [chosen.setting, *keys]))
    height = tiers * (0.26 * len(lines) + 1.1)
    drawn = new_plot(max(9, 2.4 + 2.4 * across), height, title, footnote, game_caveat(quotes[0].run))
    grid = drawn.subplots(tiers, across, squeeze=False, sharey=True)
    for axes, column in zip(grid.flat, columns, strict=False):
        _panel(axes, column, lines)
    for axes in grid.flat[len(columns) :]:
        axes.set_visible(False)
    return drawn


def _panel(axes: Axes, column: Column, lines: Sequence[Line]) -> None:
    label_rows(axes, [", ".join(line) for line in lines])
    first = column.quotes[0]
    for place, line in enumerate(lines):
        if quote := column.by_line.get(line):
            _mark(axes, place, quote)
        if place and CASE in first.row and len(line) > 1 and line[0] != lines[place - 1][0]:
            axes.axhline(place - 0.5, color=GREY, linewidth=0.4)
    if first.is_change or first.metric == "rating" or first.table == "solution":
        axes.axvline(0, color=GREY, linewidth=0.8)
    unit = f"change, in {first.reading.difference_unit}" if first.is_change else first.reading.unit or "%"
    axes.set_xlabel(plain(unit), fontsize=9)
    axes.set_title(plain(textwrap.fill(column.title, 30)), loc="left", fontsize=10)
    axes.locator_params(axis="x", nbins=5)
    axes.grid(axis="y", color=PALE, linewidth=0.5)
    axes.set_axisbelow(True)


def _mark(axes: Axes, place: int, quote: Quote) -> None:
    reading = quote.reading
    if _has_verdict(quote):
        margin = reading.margin * reading.factor
        axes.fill_between([-margin, margin], place - 0.5, place + 0.5, color=PALE, linewidth=0)
    if share := _fair_share(quote):
        axes.plot(100 * share, place, marker="|", markersize=11, color=GREY)
    is_clear = quote.row.get("verdict", "changes") == "changes"
    dot(axes, place, reading.row, reading.factor, color=BLUE, markerfacecolor=BLUE if is_clear else "white")


def _has_verdict(quote: Quote) -> bool:
    return "verdict" in quote.row


def _fair_share(quote: Quote) -> float | None:
    if quote.metric != "win_rate" or quote.is_change:
        return None
    seats: int = quote.row.get("players") or quote.run.get("seats") or len(quote.run["players"])
    return 1 / seats if seats > 1 else None
