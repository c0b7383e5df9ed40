"""The plot of `advise`, which shows each action's chance to win."""

from matplotlib.axes import Axes

from citadels_sim.reporting.canvas import BLUE, GREY, Plot, dot, label_rows, new_plot, note_row, value_label
from citadels_sim.reporting.pages import Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import Reading, game_caveat, method
from citadels_sim.runner.rollouts import WORSE
from citadels_sim.verbs.advise import report

title = report.headline


def main_panel(axes: Axes, run: Run, tables: Tables) -> None:
    rows = report.ranked_actions(run, tables)
    reading = Reading(run, rows[0])
    for place, row in enumerate(rows):
        is_worse = row["standing"] == WORSE
        dot(axes, place, row, reading.factor, "s" if is_worse else "o", color=GREY if is_worse else BLUE)
        note_row(axes, place, row["standing"], GREY if is_worse else BLUE)
    axes.axvline(rows[0]["estimate"] * reading.factor, color=GREY, linestyle=":", linewidth=1)
    label_rows(axes, list(map(report.label, rows)))
    axes.set_xlabel(value_label(reading))


def plot(run: Run, tables: Tables) -> Plot:
    height = 0.9 + 0.35 * len(tables["losses"])
    drawn = new_plot(
        8, height, title(run, tables), method(run, report.EACH), [report.assumption(run), *game_caveat(run)]
    )
    main_panel(drawn.subplots(), run, tables)
    return drawn
