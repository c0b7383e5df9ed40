"""The plot of `sweep`, which shows curves with bands if one thing is varied, and a heat map if two are."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from citadels_sim.inputs.schemas import Row, Tables
from citadels_sim.reporting.canvas import SERIES, Plot, new_plot, plain
from citadels_sim.reporting.charts import band, heat_map, value_label
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.subjects import GAME, Kind
from citadels_sim.reporting.wording import Reading, game_caveat, line_up, method, written_value
from citadels_sim.verbs.sweep import report

_MOST_PANELS = 4


def title(run: Run, tables: Tables) -> str:
    return report.findings(run, tables)[0]


def main_panel(axes: Axes, run: Run, tables: Tables) -> None:
    values = _values(run)
    if len(values) == 2:
        _map(axes, run, report.curves(run, tables)[0], *values)
    else:
        _curves(axes, run, _panels(run, tables)[0], values[0])


def plot(run: Run, tables: Tables) -> Plot:
    values, footnote = _values(run), f"{method(run, report.EACH)} Players: {line_up(run)}."
    width, height = (max(8, 2 + 0.6 * len(values[0])), 1.5 + 0.4 * len(values[1])) if values[1:] else (10, 6)
    drawn = new_plot(width, height, title(run, tables), footnote, game_caveat(run))
    if len(values) == 2:
        main_panel(drawn.subplots(), run, tables)
        return drawn
    for place, panel in enumerate(_panels(run, tables)[:_MOST_PANELS], 1):
        _curves(drawn.add_subplot(2, 2, place), run, panel, values[0])
    return drawn


def _values(run: Run) -> list[list[Any]]:
    return [list(dict.fromkeys(point[name] for point in run["points"])) for name in run["varied"]]


def _panels(run: Run, tables: Tables) -> list[list[list[Row]]]:
    """Group the curves into panels, each with one metric for all seats or for all strategies."""
    panels: dict[tuple[str, Kind], list[list[Row]]] = {}
    for rows in report.curves(run, tables):
        panels.setdefault((rows[0]["metric"], rows[0]["subject"].kind), []).append(rows)
    return list(panels.values())


def _curves(axes: Axes, run: Run, panel: list[list[Row]], values: list[Any]) -> None:
    name, reading = run["varied"][0], Reading(run, panel[0][0])
    is_numeric = all(type(each) in (int, float) for each in values)
    for rows, style in zip(sorted(panel, key=lambda rows: rows[0]["subject"].label), cycle(SERIES)):
        ordered = sorted(rows, key=lambda row: row[name]) if is_numeric else rows
        places = [row[name] if is_numeric else values.index(row[name]) for row in ordered]
        band(
            axes,
            places,
            ordered,
            reading.factor,
            markersize=4,
            label=plain(rows[0]["subject"].label),
            **style,
        )
    if not is_numeric or len(values) <= 12:
        ticks = [plain(written_value(each)) for each in values]
        axes.set_xticks(values if is_numeric else range(len(values)), ticks, rotation=0 if is_numeric else 20)
    axes.set(xlabel=plain(name), ylabel=value_label(reading))
    if reading.subject != GAME:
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
    grid, (first, second) = np.full((len(down), len(across)), np.nan), list(run["varied"])
    for row in rows:
        grid[down.index(row[second]), across.index(row[first])] = row["estimate"]
    names = ([written_value(each) for each in values] for values in (down, across))
    heat_map(
        axes, grid, next(names), next(names), widest.level, (float(np.nanmin(grid)), float(np.nanmax(grid)))
    )
    reach = widest.number((widest.row["high"] - widest.row["low"]) / 2)
    axes.set_title(
        plain(f"{Reading(run, rows[0]).title} (each ±{reach} {widest.difference_unit} or better)"),
        loc="left",
        fontsize=10,
    )
    axes.set(xlabel=plain(first), ylabel=plain(second))
