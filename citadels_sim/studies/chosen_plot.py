"""The plot of a step's chosen figures, with a panel for each figure and a row for each case."""

import textwrap
from collections.abc import Callable, Sequence
from typing import Any

from matplotlib.axes import Axes

from citadels_sim.reporting.canvas import BLUE, GREY, PALE, Plot, dot, label_rows, new_plot, note_row, plain
from citadels_sim.reporting.wording import fair_share, joint_caveats
from citadels_sim.studies.chosen import Chosen, ChosenColumn, Labels
from citadels_sim.studies.quotes import CASE, Quote

_MOST_ABREAST = 3
_MARKS: dict[str, dict[str, Any]] = {
    "changes": {},
    "negligible": {"markerfacecolor": "white"},
    "undecided": {"marker": "x"},
}


def plot(chosen: Chosen, title: str) -> Plot:
    columns = [each for each in chosen.columns if each.quotes[0].has_figure]
    quotes = [quote for column in columns for quote in column.quotes]
    keys = [
        "Filled dot: a real change. Hollow dot: within the grey band, so too small to matter. Cross: not yet sure."
        * any(map(_has_verdict, quotes)),
        "Grey tick: the fair share." * any(map(_fair_share, quotes)),
    ]
    footnote = " ".join(filter(None, [chosen.setting, *keys]))

    def start(width: float, height: float) -> Plot:
        return new_plot(width, height, title, footnote, joint_caveats([each.run for each in quotes]))

    return _list(start, columns) if chosen.is_list else _abreast(start, columns, list(chosen.lines))


def _list(start: Callable[[float, float], Plot], columns: Sequence[ChosenColumn]) -> Plot:
    """Draw a panel for each unit, with a row for each figure and its value beside it."""
    by_unit: dict[str, list[ChosenColumn]] = {}
    for column in columns:
        by_unit.setdefault(_unit(column.quotes[0]), []).append(column)
    drawn = start(9, 0.3 * len(columns) + 0.6 * len(by_unit) + 0.2)
    heights = [len(each) + 0.2 for each in by_unit.values()]
    grid = drawn.subplots(len(by_unit), 1, squeeze=False, height_ratios=heights)
    for axes, alike in zip(grid.flat, by_unit.values(), strict=True):
        label_rows(axes, [each.title for each in alike])
        for place, column in enumerate(alike):
            _mark(axes, place, column.quotes[0])
            note_row(axes, place, str(column.quotes[0]))
        _scale(axes, alike[0].quotes[0])
    return drawn


def _abreast(
    start: Callable[[float, float], Plot], columns: Sequence[ChosenColumn], lines: Sequence[Labels]
) -> Plot:
    """Draw the panels side by side. Those of one metric share a scale, so that a small effect looks small."""
    tiers = -(-len(columns) // _MOST_ABREAST)
    across = -(-len(columns) // tiers)
    drawn = start(max(9, 2.4 + 2.4 * across), tiers * (0.26 * len(lines) + 1.1))
    grid = drawn.subplots(tiers, across, squeeze=False, sharey=True)
    scales: dict[tuple[str, str], Axes] = {}
    for axes, column in zip(grid.flat, columns, strict=False):
        first = scales.setdefault((column.quotes[0].metric, _unit(column.quotes[0])), axes)
        if first is not axes:
            axes.sharex(first)
        _panel(axes, column, lines)
        axes.set_title(plain(textwrap.fill(column.title, 84 // across)), loc="left", fontsize=10)
    for axes in grid.flat[len(columns) :]:
        axes.set_visible(False)
    return drawn


def _panel(axes: Axes, column: ChosenColumn, lines: Sequence[Labels]) -> None:
    labels = [", ".join(line) for line in lines]
    groups = [each.partition(", ")[0] for each in labels]
    is_grouped = CASE in column.quotes[0].row and len(set(groups)) < len(groups)
    label_rows(axes, labels)
    for place, line in enumerate(lines):
        if quote := column.by_line.get(line):
            _mark(axes, place, quote)
        if is_grouped and place and groups[place] != groups[place - 1]:
            axes.axhline(place - 0.5, color=GREY, linewidth=0.4)
    _scale(axes, column.quotes[0])


def _scale(axes: Axes, quote: Quote) -> None:
    if quote.is_change or quote.metric in ("rating", "starter_value", "exploitability"):
        axes.axvline(0, color=GREY, linewidth=0.8)
    axes.set_xlabel(plain(_unit(quote)), fontsize=9)
    axes.locator_params(axis="x", nbins=5)
    axes.grid(axis="y", color=PALE, linewidth=0.5)
    axes.set_axisbelow(True)


def _unit(quote: Quote) -> str:
    return f"change, in {quote.reading.difference_unit}" if quote.is_change else quote.reading.unit or "%"


def _mark(axes: Axes, place: int, quote: Quote) -> None:
    reading = quote.reading
    if _has_verdict(quote):
        margin = reading.margin * reading.factor
        axes.fill_between([-margin, margin], place - 0.5, place + 0.5, color=PALE, linewidth=0)
    if share := _fair_share(quote):
        axes.plot(100 * share, place, marker="|", markersize=11, color=GREY)
    dot(axes, place, reading.row, reading.factor, color=BLUE, **_MARKS[quote.row.get("verdict", "changes")])


def _has_verdict(quote: Quote) -> bool:
    return "verdict" in quote.row


def _fair_share(quote: Quote) -> float | None:
    if quote.table == "solution":  # a solved game has two players, and its only rates are of wins and draws
        return 0.5 if quote.metric.endswith("_win") else None
    if quote.metric != "win_rate" or quote.is_change:
        return None
    seats: int = quote.row.get("players") or quote.run.get("seats") or len(quote.run["players"])
    return fair_share(quote.run, seats)
