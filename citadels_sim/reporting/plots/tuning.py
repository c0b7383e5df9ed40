"""The plot of `tune`: its progress, and the gain on fresh deals."""

from citadels_sim.reporting import tuning
from citadels_sim.reporting.canvas import BLUE, GREY, Plot, band, new_plot, value_label
from citadels_sim.reporting.pages import Run, Tables
from citadels_sim.reporting.wording import Reading, game_caveat, method


def plot(run: Run, tables: Tables) -> Plot:
    drawn = new_plot(9, 4, tuning.headline(run, tables), method(run), game_caveat(run))
    search, fresh = drawn.subplots(1, 2, sharey=True, width_ratios=[4, 1])
    for place, (script, colour, line) in enumerate([("start", GREY, "--"), ("tuned", BLUE, "-")]):
        rows = [row for row in tables["progress"] if row["script"] == script]
        final = Reading(
            run, next(row for row in tables["gain"] if (row["script"], row["metric"]) == (script, run["aim"]))
        )
        band(
            search,
            [row["generation"] for row in rows],
            rows,
            final.factor,
            color=colour,
            linestyle=line,
            label=script,
        )
        fresh.plot(
            [place] * 2, [final.row[end] * final.factor for end in ("low", "high")], "_-", color=colour
        )
        fresh.plot(place, final.row["estimate"] * final.factor, "o", color=colour, markersize=4)
    rivals = ", against the latest tuned script" if run["is_self_play"] else ""
    search.set(xlabel=f"Generation, each on new deals{rivals}", ylabel=value_label(final))
    search.legend(frameon=False)
    fresh.set(xticks=[0, 1], xticklabels=["start", "tuned"], xlim=(-0.6, 1.6), xlabel="Fresh deals")
    for axes in (search, fresh):
        axes.spines[["top", "right"]].set_visible(False)
    return drawn
