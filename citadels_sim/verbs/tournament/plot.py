"""The plot of `tournament`, which shows the ratings and the match-ups."""

import numpy as np
from matplotlib.axes import Axes

from citadels_sim.inputs.schemas import Tables
from citadels_sim.reporting.canvas import Plot, new_plot
from citadels_sim.reporting.charts import Dot, PlotRow, dot_plot, heat_map
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import accuracy, game_caveat, method
from citadels_sim.verbs.tournament import report

title = report.headline


def main_panel(axes: Axes, run: Run, tables: Tables) -> None:
    order = report.ranked(tables)
    dot_plot(axes, [PlotRow(row["strategy"], [Dot(row, 1, expected=0)], report.rating(row)) for row in order])
    axes.set_xlabel(f"Rating (Elo points; {report.zero(run)})")


def plot(run: Run, tables: Tables) -> Plot:
    names = [row["strategy"] for row in report.ranked(tables)]
    footnote = f"{report.field(run)} {method(run)}"
    drawn = new_plot(
        8 + 0.55 * len(names), 1.6 + 0.35 * len(names), title(run, tables), footnote, game_caveat(run)
    )
    ratings, matches = drawn.subplots(1, 2, width_ratios=[4, 1 + 0.55 * len(names)])
    main_panel(ratings, run, tables)
    shares = np.full((len(names), len(names)), np.nan)
    for row in tables["match_ups"]:
        shares[names.index(row["strategy"]), names.index(row["rival"])] = row["estimate"]
    heat_map(matches, shares, names, names, "{:.0%}".format, (0, 1), "RdBu")
    for label in matches.get_xticklabels():
        label.set(rotation=45, horizontalalignment="right", rotation_mode="anchor")
    heading = f"The row's share of the pair's wins\n({accuracy(tables['match_ups'])})"
    matches.set_title(heading, loc="left", fontsize=10)
    return drawn
