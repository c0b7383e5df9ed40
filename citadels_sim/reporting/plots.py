"""The plots of `simulate` and `compare`."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from citadels_sim.reporting import comparison, simulation, solution_plot
from citadels_sim.reporting.canvas import (
    BLUE,
    GREY,
    ORANGE,
    PALE,
    Plot,
    finite,
    label_rows,
    new_plot,
    note_row,
    plain,
)
from citadels_sim.reporting.pages import Row, Run, Tables
from citadels_sim.reporting.wording import Reading, game_caveat, is_solo, line_up, measured, method

_MARKS = {
    "changes": {"marker": "D", "color": ORANGE},
    "negligible": {"marker": "o", "color": BLUE},
    "undecided": {"marker": "o", "color": GREY, "markerfacecolor": "white"},
}


def simulation_plot(run: Run, tables: Tables) -> Plot:
    panels = [panel for panel in _rate_panels(run, tables) if panel]
    footnote = f"{method(run)} Rules: {run['rules_name']}. Players: {line_up(run)}."
    height = 0.9 + sum(0.3 + 0.32 * len(panel) for panel in panels)
    plot = new_plot(8, height, simulation.findings(run, tables)[0], footnote, game_caveat(run))
    grid = plot.subplots(len(panels), sharex=True, squeeze=False, height_ratios=list(map(len, panels)))
    for (axes,), panel in zip(grid, panels, strict=True):
        _win_bars(axes, run, panel)
    if not is_solo(run):
        top = (100 / len(run["players"]), 1)
        where = ("data", "axes fraction")
        grid[0, 0].annotate("fair share", top, (0, 2), where, "offset points", ha="center", fontsize=9)
    grid[-1, 0].set_xlabel("Share of games (%)" if is_solo(run) else "Games won by one player (%)")
    return plot


def _rate_panels(run: Run, tables: Tables) -> list[list[tuple[str, Row]]]:
    """Win rates by strategy and by seat. A lone player has no rivals, so the game's rates stand there."""
    strategies = sorted(simulation.win_rates(tables["strategies"]), key=lambda row: -row["estimate"])
    if is_solo(run):
        rates = [row for row in measured(tables["metrics"]) if Reading(run, row).unit is None]
        return [[(row["metric"], row) for row in (*strategies, *rates)]]
    seats = simulation.win_rates(tables["seats"])
    return [[(row["strategy"], row) for row in strategies], [(f"seat {row['seat']}", row) for row in seats]]


def _win_bars(axes: Axes, run: Run, panel: list[tuple[str, Row]]) -> None:
    for place, (_, row) in enumerate(panel):
        axes.barh(place, 100 * row["estimate"], 0.6, color=BLUE, alpha=0.55)
        axes.plot([100 * row["low"], 100 * row["high"]], [place, place], "|-", color="black", markersize=8)
        note_row(axes, place, str(Reading(run, row)))
    if not is_solo(run):
        axes.axvline(100 / len(run["players"]), color="black", linestyle="--", linewidth=1)
    label_rows(axes, [name for name, _ in panel])


def comparison_plot(run: Run, tables: Tables) -> Plot:
    """A column for each variant, and a panel for each unit."""
    variants = _shared_rows(comparison.by_variant(run, tables))
    first_rows = next(iter(variants.values()))
    units = [Reading(run, row).difference_unit for row in first_rows]
    sizes = {unit: units.count(unit) for unit in units}
    title = " ".join(comparison.headline(run, name, rows) for name, rows in variants.items())
    height = 0.8 + 0.21 * len(units) + 0.55 * len(sizes)
    footnote = f"{method(run)} Players: {line_up(run)}."
    plot = new_plot(3 + 6 * len(variants), height, title, footnote, game_caveat(run))
    ratios = [size + 0.2 for size in sizes.values()]
    grid = plot.subplots(
        len(sizes), len(variants), sharex="row", sharey="row", squeeze=False, height_ratios=ratios
    )
    for panels, unit in zip(grid, sizes, strict=True):
        shown = [
            [row for row, each in zip(rows, units, strict=True) if each == unit] for rows in variants.values()
        ]
        reach = _reach([Reading(run, row) for rows in shown for row in rows])
        for axes, rows in zip(panels, shown, strict=True):
            _effect_marks(axes, run, rows, reach)
            axes.set_xlabel(f"Change ({unit})", fontsize=9, labelpad=1)
    keys = [Line2D([], [], linestyle="", label=verdict, **mark) for verdict, mark in _MARKS.items()]  # type: ignore[arg-type]
    for axes, name in zip(grid[0], variants, strict=True):
        axes.legend(
            handles=[*keys, Patch(color=PALE, label="margin")],
            title=plain(f"{name} less {run['rules_name']}"),
            loc="lower center",
            bbox_to_anchor=(0.5, 1),
            ncols=4,
            frameon=False,
            fontsize=9,
            columnspacing=1,
            handletextpad=0.3,
        )
    return plot


def _shared_rows(variants: dict[str, list[Row]]) -> dict[str, list[Row]]:
    """The columns share their labels, so each keeps only the figures that all have."""
    shared = set.intersection(*(set(map(comparison.label, rows)) for rows in variants.values()))
    return {name: [row for row in rows if comparison.label(row) in shared] for name, rows in variants.items()}


def _reach(readings: Sequence[Reading]) -> float:
    ends = (
        each.factor * abs(end)
        for each in readings
        for end in (each.row["low"], each.row["high"], 1.2 * each.margin)
    )
    return 1.1 * max(end for end in ends if math.isfinite(end))


def _effect_marks(axes: Axes, run: Run, rows: Sequence[Row], reach: float) -> None:
    for place, row in enumerate(rows):
        reading, mark = Reading(run, row), _MARKS[row["verdict"]]
        margin = reading.margin * reading.factor
        axes.barh(place, 2 * margin, 1, left=-margin, color=PALE)
        ends = [finite(row[end] * reading.factor, reach) for end in ("low", "high")]
        axes.plot(ends, [place, place], color=mark["color"])
        axes.plot(row["estimate"] * reading.factor, place, markersize=4.5, **mark)  # type: ignore[arg-type]
        text = f"{reading.number(row['estimate'], '+')} ({reading.interval('+')})"
        note_row(axes, place, text, "black" if row["verdict"] == "changes" else GREY)
    axes.axvline(0, color="black", linewidth=0.8, zorder=1)
    axes.set_xlim(-reach, reach)
    label_rows(axes, list(map(comparison.label, rows)))


PLOTS = {"simulate": simulation_plot, "compare": comparison_plot, "solve": solution_plot.plot}
