"""The plot of `solve`: its advice, as a heat map for each question."""

import textwrap

import numpy as np

from citadels_sim.reporting import solution
from citadels_sim.reporting.canvas import Plot, heat_map, new_plot
from citadels_sim.reporting.pages import Run, Tables


def plot(run: Run, tables: Tables) -> Plot:
    panels = list(solution.panels(run, tables))
    pairs = [
        sorted(panels, key=lambda each: len(each.situations))[first : first + 2]
        for first in range(0, len(panels), 2)
    ]
    heights = [max(len(panel.situations) for panel in pair) for pair in pairs]
    title = f"How often perfect play makes each move, under {run['rules_name']} rules"
    drawn = new_plot(13, 0.27 * sum(heights) + 1.3 * len(pairs), title, solution.method(run))
    grid = drawn.subplots(len(pairs), 2, squeeze=False, height_ratios=heights)
    for axes, panel in zip(grid.flat, (panel for pair in pairs for panel in pair), strict=False):
        shares = np.array(panel.shares, float)
        heat_map(axes, shares, panel.situations, panel.cases, "{:.0%}".format, (0, 1))
        heading = f"{panel.question.capitalize()}. {run['advice'][panel.question]['help']}"
        axes.set_title(textwrap.fill(heading, 70), loc="left", fontsize=9)
    return drawn
