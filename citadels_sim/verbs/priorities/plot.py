"""The plot of `priorities`, which shows what each action is worth at each place, and the finalists."""

import textwrap

import numpy as np
from matplotlib.axes import Axes

from citadels_sim.reporting.canvas import (
    BLUE,
    GREY,
    Plot,
    dot,
    heat_map,
    label_rows,
    new_plot,
    note_row,
    value_label,
)
from citadels_sim.reporting.pages import Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import Reading, game_caveat, method, written
from citadels_sim.verbs.priorities import report


def title(run: Run, tables: Tables) -> str:
    return report.findings(run, tables)[0]


def main_panel(axes: Axes, run: Run, tables: Tables) -> None:
    finalists = tables["finalists"]
    reading = Reading(run, finalists[0])
    for place, row in enumerate(finalists):
        colour = BLUE if row["rank"] else GREY
        dot(
            axes,
            place,
            row,
            reading.factor,
            color=colour,
            markerfacecolor=colour if row["standing"] == "tied" else "white",
        )
        note_row(axes, place, str(Reading(run, row)))
    label_rows(axes, [report.spelled(row) for row in finalists], width=80)
    axes.set_xlabel(f"{value_label(reading)}, on fresh deals")


def plot(run: Run, tables: Tables) -> Plot:
    names, finalists = list(dict.fromkeys(row["option"] for row in tables["places"])), tables["finalists"]
    footnote = " ".join(
        [
            "Filled marks cannot be told apart from the leader.",
            *report.joint_note(run),
            method(run, report.EACH),
        ]
    )
    drawn = new_plot(
        10,
        2 + 0.33 * (len(names) + len(finalists)),
        title(run, tables),
        footnote,
        game_caveat(run),
    )
    upper, lower = drawn.subfigures(2, height_ratios=[len(names) + 3, len(finalists) + 2], squeeze=False)[
        :, 0
    ]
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
    return drawn
