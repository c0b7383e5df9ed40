"""The plot of a step's chosen figures: curves over numbers, worth against cost for cards, or labelled bars."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from matplotlib.artist import getp
from matplotlib.axes import Axes

from citadels_sim.reporting.canvas import SERIES, Plot, new_plot, plain
from citadels_sim.reporting.charts import (
    Dot,
    PlotRow,
    bar_chart,
    curve,
    forest,
    named_points,
    reference_line,
    scale_of,
    series_legend,
)
from citadels_sim.reporting.wording import capitalised, joint_caveats, players_words, written
from citadels_sim.studies.chosen import Chosen, ChosenColumn, Labels
from citadels_sim.studies.quotes import Quote

_MOST_ABREAST, _MOST_SERIES, _FEWEST_POINTS, _FEWEST_CARDS = 3, 4, 4, 8
_LABEL_WIDTH = 40  # letters
_LONGEST_SETTING = 70  # letters. The note under the step's table has any that is longer
_VERDICTS = "Solid bar: a real change. Pale: too small to matter. Hollow: not yet sure."
_NUMBERED = re.compile(r"(\D*?) ?(\d+)(\D*)")


@dataclass(frozen=True)
class _Panel:
    title: str
    cells: dict[tuple[str, str], Quote]  # by row and series

    @property
    def scale(self) -> str:
        return _scale(next(iter(self.cells.values())))


def plot(chosen: Chosen, title: str) -> Plot:
    columns = [each for each in chosen.columns if each.quotes[0].has_figure]
    quotes = [quote for column in columns for quote in column.quotes]
    footnote, caveats = " ".join(_caption(chosen, quotes)), joint_caveats([each.run for each in quotes])
    if chosen.is_list:
        lines = [
            PlotRow(each.title, [_dot(each.quotes[0])], scale=_scale(each.quotes[0])) for each in columns
        ]
        height = 0.3 * len(lines) + 0.6 * len({line.scale for line in lines}) + 0.2
        forest(drawn := new_plot(9, height, title, footnote, caveats), lines, as_bars=True)
        return drawn
    if _is_a_deck(columns):
        drawn = new_plot(9, 5.5, title, footnote, caveats)
        _deck(drawn.subplots(), columns[0])
        return drawn
    panels = _panels(columns)
    rows, series = (
        list(dict.fromkeys(key[side] for each in panels for key in each.cells)) for side in (0, 1)
    )
    tiers, is_curve = -(-len(panels) // _MOST_ABREAST), _is_a_scale(rows)
    across = -(-len(panels) // tiers)
    lines_a_row = max(len(series), *(len(textwrap.wrap(each, _LABEL_WIDTH)) for each in rows))
    height = 3 if is_curve else len(rows) * (0.1 + 0.18 * lines_a_row) + 1.1
    drawn = new_plot(max(9, 2.4 + 2.8 * across), tiers * height, title, footnote, caveats)
    grid = drawn.subplots(tiers, across, squeeze=False, sharey=not is_curve)
    for axes, panel in zip(grid.flat, panels, strict=False):
        (_curves if is_curve else _bars)(axes, panel, rows, series)
        axes.set_title(plain(textwrap.fill(panel.title, 84 // across)), loc="left", fontsize=10)
    for axes in grid.flat[len(panels) :]:
        axes.set_visible(False)
    _share_scales(list(zip(grid.flat, panels, strict=False)), "ylim" if is_curve else "xlim")
    if len(series) > 1:
        series_legend(drawn, series)
    return drawn


def _caption(chosen: Chosen, quotes: Sequence[Quote]) -> Iterator[str]:
    for name, value in chosen.shared.items():
        is_relevant = name != "baseline" or any(each.is_change for each in quotes)
        if is_relevant and len(words := players_words(value)) <= _LONGEST_SETTING:
            yield f"{name.capitalize()}: {words}."
    if any(each.row.get("verdict") in ("negligible", "undecided") for each in quotes):
        yield _VERDICTS
    if any(each.expected for each in quotes):
        yield "Dashed line: the fair share."


def _is_a_deck(columns: Sequence[ChosenColumn]) -> bool:
    """Return whether the figures are one for each of many cards, which have several costs."""
    rows = [each.row for column in columns for each in column.quotes]
    is_by_card = len({row.get("card") for row in rows}) == len(rows) > _FEWEST_CARDS
    return is_by_card and len({row.get("cost") for row in rows}) > 1


def _deck(axes: Axes, column: ChosenColumn) -> None:
    points = [
        (f"{each.row['card']} {_dot(each).text}", each.row["cost"], _dot(each)) for each in column.quotes
    ]
    named_points(axes, sorted(points, key=lambda each: -abs(each[2].row["estimate"])), len(points))
    axes.axhline(0, **reference_line())
    cost = column.quotes[0].run.get("intervention", {}).get("cost", "cost")
    axes.set(xlabel=plain(capitalised(cost)), ylabel=plain(f"{column.title}\n{_scale(column.quotes[0])}"))


def _panels(columns: Sequence[ChosenColumn]) -> list[_Panel]:
    """A few cases become series, told apart by colour. So do a few rows, beside many figures of one kind."""
    lines = list(dict.fromkeys(line for each in columns for line in each.by_line))
    kinds = {_scale(each.quotes[0]) for each in columns}
    if len(columns) > _MOST_ABREAST and len(lines) <= _MOST_SERIES and len(kinds) == 1:
        cells = {(each.title, _name(line)): quote for each in columns for line, quote in each.by_line.items()}
        return [_Panel("", cells)]
    split = {line: ", ".join(line).partition(", ")[::2] for line in lines}
    cases, rests = ({parts[side] for parts in split.values()} for side in (0, 1))
    has_series = 1 < len(cases) <= _MOST_SERIES and len(rests) < len(lines) and "" not in rests

    def place(line: Labels) -> tuple[str, str]:
        case, rest = split[line]
        return (players_words(rest), players_words(case)) if has_series else (_name(line), "")

    return [
        _Panel(each.title, {place(line): quote for line, quote in each.by_line.items()}) for each in columns
    ]


def _name(line: Sequence[str]) -> str:
    return ", ".join(map(players_words, line))


def _is_a_scale(rows: Sequence[str]) -> bool:
    """Return whether the rows differ only in one number, as rounds or sizes of table do."""
    found = [_NUMBERED.fullmatch(each) for each in rows]
    return (
        len(rows) >= _FEWEST_POINTS and all(found) and len({each.group(1, 3) for each in found if each}) == 1
    )


def _bars(axes: Axes, panel: _Panel, rows: Sequence[str], series: Sequence[str]) -> None:
    def dots(row: str) -> list[Dot]:
        found = {number: panel.cells.get((row, each)) for number, each in enumerate(series)}
        return [
            replace(_dot(each), series=number if series[1:] else None)
            for number, each in found.items()
            if each
        ]

    bar_chart(axes, [PlotRow(row, dots(row)) for row in rows], _LABEL_WIDTH)
    axes.set_xlabel(plain(panel.scale), fontsize=9)
    axes.locator_params(axis="x", nbins=5)


def _curves(axes: Axes, panel: _Panel, rows: Sequence[str], series: Sequence[str]) -> None:
    parts = {row: found for row in rows if (found := _NUMBERED.fullmatch(row))}
    for name, style in zip(series, SERIES, strict=False):
        points = {
            int(parts[row][2]): _dot(quote) for (row, each), quote in panel.cells.items() if each == name
        }
        if places := sorted(points):
            curve(axes, places, [points[each] for each in places], **style)
    expected = {
        int(parts[row][2]): _dot(quote)
        for (row, _), quote in panel.cells.items()
        if quote.expected is not None
    }
    if places := sorted(expected):
        axes.plot(
            places,
            [(expected[each].expected or 0) * expected[each].factor for each in places],
            **reference_line(),
        )
    axes.set_xlabel(plain(capitalised("".join(parts[rows[0]].group(1, 3)).strip())), fontsize=9)
    axes.set_ylabel(plain(panel.scale), fontsize=9)


def _share_scales(drawn: Sequence[tuple[Axes, _Panel]], limits: str) -> None:
    """Give the panels of one metric one scale, so that a small effect looks small."""
    groups: dict[tuple[str, str], list[Axes]] = {}
    for axes, panel in drawn:
        groups.setdefault((next(iter(panel.cells.values())).metric, panel.scale), []).append(axes)
    for group in groups.values():
        ends = [end for axes in group for end in getp(axes, limits)]
        for axes in group:
            axes.set(**{limits: (min(ends), max(ends))})


def _scale(quote: Quote) -> str:
    return scale_of(quote.reading, quote.is_change)


def _dot(quote: Quote) -> Dot:
    reading = quote.reading
    dot = (
        Dot.of_change(reading)
        if quote.is_change
        else Dot(reading.row, reading.factor, expected=quote.expected)
    )
    decimals = 2 if reading.unit and abs(reading.row["estimate"]) < 2 else 1
    value = written(reading.row["estimate"] * reading.factor, decimals, "+" if quote.is_change else "-")
    return replace(dot, text=value if quote.is_change or reading.unit else f"{value}%")
