"""The plot of `priorities`, which shows what each action is worth at each place, and the finalists."""

import textwrap

import numpy as np
from matplotlib.axes import Axes

from citadels_sim.inputs.schemas import Tables
from citadels_sim.reporting.canvas import Plot, new_plot
from citadels_sim.reporting.charts import Dot, PlotRow, Symbol, dot_plot, heat_map, legend, value_label
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import Reading, game_caveat, method, written
from citadels_sim.verbs.priorities import report

_SYMBOLS = {"tied": Symbol.UNDECIDED, "behind": Symbol.RULED_OUT, "ahead": Symbol.CLEAR}  # against the leader

title = report.headline


def main_panel(axes: Axes, run: Run, tables: Tables) -> None:
    leader, *others = tables["finalists"]
    reading = Reading(run, leader)
    dots = [
        Dot(leader, reading.factor),
        *(Dot(row, reading.factor, _SYMBOLS[row["standing"]]) for row in others),
    ]
    dot_plot(
        axes, [PlotRow(report.spelled(dot.row), [dot], str(Reading(run, dot.row))) for dot in dots], width=80
    )
    axes.set_xlabel(f"{value_label(reading)}, on fresh deals")


def plot(run: Run, tables: Tables) -> Plot:
    names, finalists = list(dict.fromkeys(row["option"] for row in tables["places"])), tables["finalists"]
    footnote = f"{report.joint_note(run)} {method(run, report.EACH)}"
    drawn = new_plot(
        10, 2.3 + 0.33 * (len(names) + len(finalists)), title(run, tables), footnote, game_caveat(run)
    )
    heights = [len(names) + 3, len(finalists) + 3]
    upper, lower = drawn.subfigures(2, height_ratios=heights, squeeze=False)[:, 0]
    places, ranks, reading = upper.subplots(), lower.subplots(), Reading(run, finalists[0])
    worth = np.array([row["estimate"] for row in tables["places"]]).reshape(len(names), -1) * reading.factor
    order, reach = np.argsort(-worth[:, 0]), max(float(np.nanmax(np.abs(worth))), 1e-9)
    numbers = [str(place + 1) for place in range(len(names))]
    heat_map(
        places,
        worth[order],
        [names[each] for each in order],
        numbers,
        lambda value: written(value, 1, "+"),
        (-reach, reach),
        "RdBu",
    )
    places.set_title(textwrap.fill(report.places_title(run, tables), 110), loc="left", fontsize=10)
    places.set_xlabel("Place in the order")
    main_panel(ranks, run, tables)
    legend(ranks, {"the leader": Symbol.ESTIMATE, **_SYMBOLS})
    return drawn
