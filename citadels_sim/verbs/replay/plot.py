"""The plot of a replay, which shows each seat's chance to win through the game."""

from collections.abc import Mapping, Sequence
from typing import Any

from citadels_sim.reporting.canvas import GREY, PALE, SERIES, Plot, new_plot, paper, plain
from citadels_sim.reporting.charts import band
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import game_caveat, joined
from citadels_sim.runner.estimates import columns
from citadels_sim.verbs.judge import CONFIDENCE, Judge
from citadels_sim.verbs.replay.chances import DEALS, Prospect, turning_points
from citadels_sim.verbs.replay.report import ending, opening


def plot(run: Run, outcome: Mapping[str, Any], rollouts: Judge, points: Sequence[Prospect]) -> Plot:
    is_rate, turns = rollouts.aim == "win_rate", turning_points(points)
    factor, written = (100, "{:.0%}".format) if is_rate else (1, "{:.1f}".format)
    told = [
        f"{letter}: P{before.seat} goes from {written(before.value.estimate)} to {written(after.value.estimate)}, "
        f"between decisions {before.number} and {after.number}."
        for letter, (before, after) in zip("ABC", turns, strict=False)
    ]
    method = (
        f"Each point rests on what that seat knew, so the seats' figures need not add up. It is from {DEALS:,} games, "
        f"played on by {joined(list(dict.fromkeys(rollouts.run['players'])))}, with a {CONFIDENCE:.0%} interval."
    )
    drawn = new_plot(9, 4.2, f"{opening(run)} {ending(run, outcome)[0]}", method, [*told, *game_caveat(run)])
    axes = drawn.subplots()
    for seat, (name, style) in enumerate(zip(run["players"], SERIES, strict=False)):
        own = [each for each in points if each.seat == seat]
        numbers, rows = [each.number for each in own], [columns(each.value) for each in own]
        band(axes, numbers, rows, factor, label=plain(f"P{seat} ({name})"), markersize=3, **style)
    for letter, (before, after) in zip("ABC", turns, strict=False):
        axes.axvspan(before.number, after.number, facecolor=PALE, edgecolor=paper(), linewidth=2, zorder=0)
        middle = (before.number + after.number) / 2
        axes.text(middle, 1.01, letter, transform=axes.get_xaxis_transform(), ha="center", color=GREY)
    axes.set(xlabel="decision", ylabel="chance to win (%)" if is_rate else "expected score")
    if is_rate:
        axes.set_ylim(-2, 102)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return drawn
