"""The plot of `tune`, which shows the search's progress and the gain on fresh deals."""

from matplotlib.axes import Axes

from citadels_sim.inputs.schemas import Tables
from citadels_sim.reporting.canvas import BLUE, GREY, Plot, new_plot
from citadels_sim.reporting.charts import band, value_label
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import Reading, game_caveat, method
from citadels_sim.verbs.tune import report

_STYLES = {"start": (GREY, "--"), "tuned": (BLUE, "-")}

title = report.headline


def main_panel(axes: Axes, run: Run, tables: Tables) -> None:
    reading = Reading(run, tables["progress"][0])
    for script, (colour, line) in _STYLES.items():
        rows = [row for row in tables["progress"] if row["script"] == script]
        band(
            axes,
            [row["generation"] for row in rows],
            rows,
            reading.factor,
            color=colour,
            linestyle=line,
            label=script,
        )
    rivals = ", against the latest tuned script" if run["is_self_play"] else ""
    axes.set(xlabel=f"Generation, each on new deals{rivals}", ylabel=value_label(reading))
    axes.legend(frameon=False)
    axes.spines[["top", "right"]].set_visible(False)


def plot(run: Run, tables: Tables) -> Plot:
    drawn = new_plot(9, 4, title(run, tables), method(run, report.EACH), game_caveat(run))
    search, fresh = drawn.subplots(1, 2, sharey=True, width_ratios=[4, 1])
    main_panel(search, run, tables)
    for place, (script, (colour, _)) in enumerate(_STYLES.items()):
        row = next(row for row in tables["gain"] if (row["script"], row["metric"]) == (script, run["aim"]))
        low, estimate, high = (row[end] * Reading(run, row).factor for end in ("low", "estimate", "high"))
        fresh.plot([place] * 2, [low, high], "_-", color=colour)
        fresh.plot(place, estimate, "o", color=colour, markersize=4)
    fresh.set(xticks=[0, 1], xticklabels=list(_STYLES), xlim=(-0.6, 1.6), xlabel="Fresh deals")
    fresh.spines[["top", "right"]].set_visible(False)
    return drawn
