"""The plot of `advise`, which shows each action's chance to win."""

from matplotlib.axes import Axes

from citadels_sim.inputs.schemas import Tables
from citadels_sim.reporting.canvas import GREY, Plot, new_plot
from citadels_sim.reporting.charts import Dot, PlotRow, Symbol, dot_plot, value_label
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import Reading, game_caveat, method
from citadels_sim.runner.rollouts import BEST, CLOSE, WORSE
from citadels_sim.verbs.advise import report

_SYMBOLS = {BEST: Symbol.ESTIMATE, CLOSE: Symbol.UNDECIDED, WORSE: Symbol.RULED_OUT}

title = report.headline


def main_panel(axes: Axes, run: Run, tables: Tables) -> None:
    rows = report.ranked_actions(run, tables)
    reading = Reading(run, rows[0])
    dots = [Dot(row, reading.factor, _SYMBOLS[row["standing"]]) for row in rows]
    dot_plot(axes, [PlotRow(report.label(dot.row), [dot], dot.row["standing"]) for dot in dots])
    axes.axvline(rows[0]["estimate"] * reading.factor, color=GREY, linestyle=":", linewidth=1)
    axes.set_xlabel(value_label(reading))


def plot(run: Run, tables: Tables) -> Plot:
    height = 0.9 + 0.35 * len(tables["losses"])
    drawn = new_plot(
        8, height, title(run, tables), method(run, report.EACH), [report.assumption(run), *game_caveat(run)]
    )
    main_panel(drawn.subplots(), run, tables)
    return drawn
