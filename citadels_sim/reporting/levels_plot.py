"""The plot of a run with `--skill-levels`, which shows its leading figures at each level."""

from typing import Any

from matplotlib.lines import Line2D

from citadels_sim.reporting import players
from citadels_sim.reporting.canvas import SERIES, Plot, dot, label_rows, new_plot
from citadels_sim.reporting.pages import Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import game_caveat, method

_STEP = 0.25  # between the levels of one row


def plot(run: Run, tables: Tables) -> Plot:
    panels: dict[str, list[players.Levelled]] = {}
    for figure in players.shown(run, tables):
        reading = next(iter(figure.readings.values()))
        unit = f"Change ({reading.difference_unit})" if figure.is_change else reading.unit or "%"
        panels.setdefault(unit, []).append(figure)
    heights, names = [0.42 * len(each) + 0.1 for each in panels.values()], players.names(run)
    styles: dict[str, Any] = dict(zip(reversed(names), SERIES, strict=False))
    drawn = new_plot(
        9,
        sum(heights) + 0.6 * len(heights) + 0.4,
        players.headline(run, tables),
        method(run),
        game_caveat(run),
    )
    grid = drawn.subplots(len(panels), squeeze=False, height_ratios=heights)[:, 0]
    for axes, (unit, figures) in zip(grid, panels.items(), strict=True):
        for place, figure in enumerate(figures):
            for level, reading in figure.readings.items():
                shift = _STEP * (names.index(level) - (len(names) - 1) / 2)
                dot(axes, place + shift, reading.row, reading.factor, **styles[level])
        if figures[0].is_change:
            axes.axvline(0, color="black", linewidth=0.8, zorder=1)
        label_rows(axes, [each.name for each in figures])
        axes.set_xlabel(unit, fontsize=9, labelpad=1)
    keys = [Line2D([], [], linestyle="", label=name, **styles[name]) for name in names]
    grid[0].legend(handles=keys, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=len(keys), frameon=False)
    return drawn
