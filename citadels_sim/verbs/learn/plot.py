"""The plot of `learn`, which shows the learning curve and the strength against each rival."""

from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter

from citadels_sim.reporting.canvas import (
    BLUE,
    GREY,
    Plot,
    band,
    dot,
    label_rows,
    new_plot,
    plain,
    value_label,
)
from citadels_sim.reporting.pages import Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import Reading, fair_share, game_caveat, is_solo, method, rivals
from citadels_sim.verbs.learn import report

title = report.headline


def main_panel(axes: Axes, run: Run, tables: Tables) -> None:
    rows = tables["progress"]
    reading = Reading(run, rows[0])
    band(axes, [row["trained"] for row in rows], rows, reading.factor, color=BLUE, marker=".")
    if run["aim"] == "win_rate" and (share := fair_share(run, len(run["players"]))):
        axes.axhline(100 * share, color=GREY, linestyle=":", label="fair share")
        axes.legend(frameon=False)
    axes.set(xlabel="Games learned from", ylabel=plain(value_label(reading) + rivals(run)), xlim=0)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.spines[["top", "right"]].set_visible(False)


def plot(run: Run, tables: Tables) -> Plot:
    drawn = new_plot(9, 4, title(run, tables), method(run, report.EACH), game_caveat(run))
    curve, fresh = drawn.subplots(1, 2, width_ratios=[3, 2])
    main_panel(curve, run, tables)
    readings = report.readings(run, tables)
    for place, figures in enumerate(readings.values()):
        for prefix, name, colour, marker in (("rival_", "the rival", GREY, "s"), ("", "learned", BLUE, "o")):
            if each := figures.get(prefix + run["aim"]):
                dot(
                    fresh,
                    place,
                    each.row,
                    each.factor,
                    marker,
                    color=colour,
                    label=name * (place == len(readings) - 1),
                )
    label_rows(fresh, list(readings), 20)
    where = "on fresh deals" if is_solo(run) else "of one seat against the other's"
    fresh.set_xlabel(f"{value_label(Reading(run, tables['progress'][0]))} {where}")
    fresh.legend(frameon=False, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
    return drawn
