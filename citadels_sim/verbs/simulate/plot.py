"""The plot of `simulate`, which shows who wins and the game's health."""

from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from matplotlib.ticker import MaxNLocator

from citadels_sim.inputs.schemas import Row, Tables
from citadels_sim.reporting.canvas import BLUE, Plot, ink, label_rows, new_plot
from citadels_sim.reporting.charts import band, note_row, reference_line
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.subjects import seat_name
from citadels_sim.reporting.wording import (
    Reading,
    fair_share,
    game_caveat,
    is_solo,
    line_up,
    measured,
    method,
)
from citadels_sim.verbs.simulate import report


def title(run: Run, tables: Tables) -> str:
    return report.main_findings(run, tables)[0]


def main_panel(axes: Axes, run: Run, tables: Tables) -> None:
    _win_bars(axes, run, [bar for panel in _rate_panels(run, tables) for bar in panel])
    axes.set_xlabel(_scale(run))


def _scale(run: Run) -> str:
    return "Share of games (%)" if is_solo(run) else "Games won by one player (%)"


def plot(run: Run, tables: Tables) -> Plot:
    panels = [panel for panel in _rate_panels(run, tables) if panel]
    footnote = f"{method(run)} Rules: {run['rules_name']}. Players: {line_up(run)}."
    height = 0.9 + sum(0.3 + 0.32 * len(panel) for panel in panels)
    heights = [height, *([2.1] if "spread" in tables else [])]
    drawn = new_plot(9, sum(heights), title(run, tables), footnote, game_caveat(run))
    parts = drawn.subfigures(len(heights), height_ratios=heights, squeeze=False)[:, 0]
    if "spread" in tables:
        _health(parts[1], run, tables)
    grid = parts[0].subplots(len(panels), sharex=True, squeeze=False, height_ratios=list(map(len, panels)))
    for (axes,), panel in zip(grid, panels, strict=True):
        _win_bars(axes, run, panel)
    if share := fair_share(run, len(run["players"])):
        top = (100 * share, 1)
        where = ("data", "axes fraction")
        grid[0, 0].annotate("fair share", top, (0, 2), where, "offset points", ha="center", fontsize=9)
    grid[-1, 0].set_xlabel(_scale(run))
    return drawn


def _rate_panels(run: Run, tables: Tables) -> list[list[tuple[str, Row]]]:
    """Return the win rates by strategy and by seat. A lone player's panel shows the game's rates instead of seats."""
    strategies = report.ranked(report.win_rates(tables["strategies"]))
    if is_solo(run):
        rates = [row for row in measured(tables["metrics"]) if Reading(run, row).unit is None]
        return [[(Reading(run, row).title, row) for row in (*strategies, *rates)]]
    seats = report.win_rates(tables["seats"])
    return [[(row["strategy"], row) for row in strategies], [(seat_name(row["seat"]), row) for row in seats]]


def _win_bars(axes: Axes, run: Run, panel: list[tuple[str, Row]]) -> None:
    for place, (_, row) in enumerate(panel):
        axes.barh(place, 100 * row["estimate"], 0.6, color=BLUE, alpha=0.55)
        axes.plot([100 * row["low"], 100 * row["high"]], [place, place], "|-", color=ink(), markersize=8)
        note_row(axes, place, str(Reading(run, row)))
    if share := fair_share(run, len(run["players"])):
        axes.axvline(100 * share, **reference_line())
    label_rows(axes, [name for name, _ in panel])


def _health(part: SubFigure, run: Run, tables: Tables) -> None:
    leaders = report.well_seen_leaders(tables)
    panels = part.subplots(1, 3 if leaders else 2)
    units = {"length": run["watched"]["length_unit"], "score": run["metrics"]["score"]["unit"]}
    for axes, (metric, unit) in zip(panels, units.items(), strict=False):
        rows = report.spread_of(tables, metric)
        values = [row["value"] for row in rows]
        axes.bar(values, [100 * row["estimate"] for row in rows], 0.9, color=BLUE, alpha=0.55)
        axes.vlines(
            values, *([100 * row[end] for row in rows] for end in ("low", "high")), ink(), linewidth=0.6
        )
        axes.set(xlabel=f"{metric.capitalize()} ({unit})", ylabel="Share (%)")
    if leaders:
        band(panels[2], [row["round"] for row in leaders], leaders, 100, color=BLUE, marker="o", markersize=3)
        panels[2].axhline(100 / len(run["players"]), **reference_line())
        panels[2].set(xlabel="After round", ylabel="The leader wins (%)", ylim=(0, 100))
    for axes in panels:
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.spines[["top", "right"]].set_visible(False)
