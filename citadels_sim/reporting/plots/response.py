"""The plot of `sweep`: curves with bands for one thing varied, and a heat map for two."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from citadels_sim.reporting import response
from citadels_sim.reporting.canvas import SERIES, Plot, band, heat_map, new_plot, plain, value_label
from citadels_sim.reporting.pages import Row, Run, Tables
from citadels_sim.reporting.wording import Reading, game_caveat, label, line_up, method, written_value

_MOST_PANELS = 4


def plot(run: Run, tables: Tables) -> Plot:
    curves = response.curves(run, tables)
    title, footnote = response.finding(run, curves[0]), f"{method(run)} Players: {line_up(run)}."
    axes_values = [list(dict.fromkeys(point[name] for point in run["points"])) for name in run["varied"]]
    if len(axes_values) == 2:
        drawn = new_plot(
            max(8, 2 + 0.6 * len(axes_values[0])),
            1.5 + 0.4 * len(axes_values[1]),
            title,
            footnote,
            game_caveat(run),
        )
        _map(drawn.subplots(), run, curves[0], *axes_values)
        return drawn
    panels: dict[tuple[str, bool], list[list[Row]]] = {}  # a metric of all seats, or of all strategies
    for rows in curves:
        panels.setdefault((rows[0]["metric"], rows[0]["subject"].startswith("seat ")), []).append(rows)
    drawn = new_plot(10, 6, title, footnote, game_caveat(run))
    for place, panel in enumerate(list(panels.values())[:_MOST_PANELS], 1):
        _curves(drawn.add_subplot(2, 2, place), run, panel, axes_values[0])
    return drawn


def _curves(axes: Axes, run: Run, panel: list[list[Row]], values: list[Any]) -> None:
    name, reading = run["varied"][0], Reading(run, panel[0][0])
    is_numeric = all(type(each) in (int, float) for each in values)
    for rows, style in zip(sorted(panel, key=lambda rows: rows[0]["subject"]), cycle(SERIES)):
        ordered = sorted(rows, key=lambda row: row[name]) if is_numeric else rows
        places = [row[name] if is_numeric else values.index(row[name]) for row in ordered]
        band(axes, places, ordered, reading.factor, markersize=4, label=plain(rows[0]["subject"]), **style)
    if not is_numeric or len(values) <= 12:
        ticks = [plain(written_value(each)) for each in values]
        axes.set_xticks(values if is_numeric else range(len(values)), ticks, rotation=0 if is_numeric else 20)
    axes.set(xlabel=plain(name), ylabel=value_label(reading))
    if panel[0][0]["subject"]:
        axes.legend(
            *zip(*((line, line.get_label()) for line in axes.lines), strict=True),
            loc="upper left",
            bbox_to_anchor=(1, 1),
            frameon=False,
            fontsize=8,
        )
    axes.spines[["top", "right"]].set_visible(False)


def _map(axes: Axes, run: Run, rows: Sequence[Row], across: list[Any], down: list[Any]) -> None:
    widest = Reading(run, max(rows, key=lambda row: row["high"] - row["low"]))
    grid, (first, second) = np.full((len(down), len(across)), np.nan), run["varied"]
    for row in rows:
        grid[down.index(row[second]), across.index(row[first])] = row["estimate"]
    names = ([written_value(each) for each in values] for values in (down, across))
    heat_map(
        axes, grid, next(names), next(names), widest.level, (float(np.nanmin(grid)), float(np.nanmax(grid)))
    )
    reach = widest.number((widest.row["high"] - widest.row["low"]) / 2)
    axes.set_title(
        plain(f"{label(rows[0])} (each ±{reach} {widest.difference_unit} or better)"), loc="left", fontsize=10
    )
    axes.set(xlabel=plain(first), ylabel=plain(second))
