"""The plot of `solve`, which shows its advice as a heat map for each question."""

import textwrap

import numpy as np
from matplotlib.axes import Axes

from citadels_sim.inputs.schemas import Tables
from citadels_sim.reporting.canvas import Plot, new_plot
from citadels_sim.reporting.charts import heat_map
from citadels_sim.reporting.run_record import Run
from citadels_sim.verbs.solve import report


def title(run: Run, tables: Tables) -> str:
    return f"How often perfect play makes each move, under {run['rules_name']} rules"


def main_panel(axes: Axes, run: Run, tables: Tables) -> None:
    axes.set_xlabel(_advice(axes, next(report.panels(run, tables))), fontsize=9)


def _advice(axes: Axes, panel: report.Panel) -> str:
    """Draw one question, and return its heading."""
    heat_map(axes, np.array(panel.shares, float), panel.situations, panel.cases, "{:.0%}".format, (0, 1))
    return textwrap.fill(panel.heading, 70)


def plot(run: Run, tables: Tables) -> Plot:
    panels = list(report.panels(run, tables))
    pairs = [
        sorted(panels, key=lambda each: len(each.situations))[first : first + 2]
        for first in range(0, len(panels), 2)
    ]
    heights = [max(len(panel.situations) for panel in pair) for pair in pairs]
    drawn = new_plot(
        13,
        0.27 * sum(heights) + 1.3 * len(pairs),
        title(run, tables),
        f"{report.method(run)} {report.HOW_TO_READ}",
    )
    grid = drawn.subplots(len(pairs), 2, squeeze=False, height_ratios=heights)
    for axes, panel in zip(grid.flat, (panel for pair in pairs for panel in pair), strict=False):
        axes.set_title(_advice(axes, panel), loc="left", fontsize=9)
    return drawn
