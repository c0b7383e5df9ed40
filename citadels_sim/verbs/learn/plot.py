"""The plot of `learn`, which shows the learning curve and the strength against each rival."""

from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter

from citadels_sim.inputs.schemas import Tables
from citadels_sim.reporting.canvas import BLUE, Plot, new_plot, plain
from citadels_sim.reporting.charts import (
    Dot,
    PlotRow,
    Symbol,
    band,
    dot_plot,
    legend,
    reference_line,
    value_label,
)
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import Reading, fair_share, game_caveat, is_solo, method, rivals
from citadels_sim.verbs.learn import report

title = report.headline


def main_panel(axes: Axes, run: Run, tables: Tables) -> None:
    rows = tables["progress"]
    reading = Reading(run, rows[0])
    band(axes, [row["trained"] for row in rows], rows, reading.factor, color=BLUE, marker=".")
    if run["aim"] == "win_rate" and (share := fair_share(run, len(run["players"]))):
        axes.axhline(100 * share, label="fair share", **reference_line())
        axes.legend(frameon=False)
    axes.set(xlabel="Games learned from", ylabel=plain(value_label(reading) + rivals(run)), xlim=0)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.spines[["top", "right"]].set_visible(False)


def plot(run: Run, tables: Tables) -> Plot:
    drawn = new_plot(9, 4, title(run, tables), method(run, report.EACH), game_caveat(run))
    curve, fresh = drawn.subplots(1, 2, width_ratios=[3, 2])
    main_panel(curve, run, tables)
    lines, symbols = [], {f"rival_{run['aim']}": Symbol.OTHER_PLAYER, run["aim"]: Symbol.ESTIMATE}
    for rival, figures in report.readings(run, tables).items():
        dots = [
            Dot(each.row, each.factor, symbols[metric])
            for metric, each in figures.items()
            if metric in symbols
        ]
        lines.append(PlotRow(rival, dots))
    dot_plot(fresh, lines, width=20)
    where = "on fresh deals" if is_solo(run) else "of one seat against the other's"
    fresh.set_xlabel(f"{value_label(Reading(run, tables['progress'][0]))} {where}")
    legend(fresh, {"learned": Symbol.ESTIMATE, "the rival": Symbol.OTHER_PLAYER})
    return drawn
