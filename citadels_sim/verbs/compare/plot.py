"""The plot of `compare`, which shows every effect against its margin, and any attribution."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from citadels_sim.inputs.schemas import Row, Tables
from citadels_sim.reporting.canvas import Plot, new_plot, plain
from citadels_sim.reporting.charts import VERDICTS, Dot, PlotRow, dot_plot, forest, legend, scale_of
from citadels_sim.reporting.headlines import concern_of
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import Reading, baseline, game_caveat, label, line_up, method
from citadels_sim.verbs.compare import report

_MOST_IN_ONE_PANEL = 10


def title(run: Run, tables: Tables) -> str:
    return " ".join(report.headlines(run, tables))


def _row(run: Run, row: Row, name: str = "") -> PlotRow:
    reading = Reading(run, row)
    note = f"{reading.number(row['estimate'], '+')} ({reading.interval('+')})"
    return PlotRow(name or reading.title, [Dot.of_change(reading)], note, scale_of(reading, is_change=True))


def main_panel(axes: Axes, run: Run, tables: Tables) -> None:
    """Draw each variant's largest changes among those that have the headline's unit."""
    variants = report.by_variant(run, tables["effects"])
    unit = Reading(run, report.largest(run, next(iter(variants.values())))[0]).difference_unit
    alike = (
        [row for row in report.telling(run, rows) if Reading(run, row).difference_unit == unit]
        for rows in variants.values()
    )
    most = max(_MOST_IN_ONE_PANEL // len(variants), 1)
    shown = [row for rows in alike for row in sorted(rows, key=lambda row: -abs(row["estimate"]))[:most]]
    names = [f"{Reading(run, row).title}, {row['variant']}" if len(variants) > 1 else "" for row in shown]
    dot_plot(axes, [_row(run, row, name) for row, name in zip(shown, names, strict=True)], width=48)
    axes.set_xlabel(f"Change ({unit})")


def plot(run: Run, tables: Tables) -> Plot:
    variants = report.by_variant(run, tables["effects"])
    columns = {f"{name} less {baseline(run)}": rows for name, rows in variants.items()}
    adapted = report.by_variant(run, tables.get("adapted", []))
    columns |= {f"{name}, once the players adapt": rows for name, rows in adapted.items()}
    columns = {
        name: sorted(rows, key=lambda row: concern_of(Reading(run, row)))
        for name, rows in _shared_rows(columns).items()
    }
    units = [Reading(run, row).difference_unit for row in next(iter(columns.values()))]
    split = [
        [row for row in report.largest(run, rows) if report.shares_of(tables, row)]
        for rows in variants.values()
    ]
    heights = [1.1 + 0.25 * len(report.shares_of(tables, rows[0])) for rows in split if rows]
    heights.append(0.8 + 0.21 * len(units) + 0.55 * len(set(units)))
    width = max(3 + 6 * len(columns), 12 if any(split) else 0)
    footnote = f"{method(run, report.EACH)} Players: {line_up(run)}."
    drawn = new_plot(width, sum(heights), title(run, tables), footnote, game_caveat(run))
    parts = drawn.subfigures(len(heights), height_ratios=heights, squeeze=False)[:, 0]
    for part, effects in zip(parts, filter(None, split), strict=False):
        _shares(part, run, tables, effects)
    tops = forest(parts[-1], *([_row(run, row) for row in rows] for rows in columns.values()))
    for axes, name in zip(tops, columns, strict=True):
        legend(axes, VERDICTS, "margin", name)
    return drawn


def _shares(part: SubFigure, run: Run, tables: Tables, effects: Sequence[Row]) -> None:
    part.suptitle(plain(f"Each option's share in {effects[0]['variant']}"), fontsize=10)
    for axes, effect in zip(
        part.subplots(1, len(effects), sharey=True, squeeze=False)[0], effects, strict=True
    ):
        reading = Reading(run, effect)
        dot_plot(axes, [_row(run, row, row["option"]) for row in report.shares_of(tables, effect)], width=48)
        axes.set_xlabel(plain(f"{reading.title}\n({reading.difference_unit})"), fontsize=9, labelpad=1)


def _shared_rows(columns: dict[str, list[Row]]) -> dict[str, list[Row]]:
    """Keep only the figures that every column has, since the columns share their labels."""
    shared = set.intersection(*(set(map(label, rows)) for rows in columns.values()))
    return {name: [row for row in rows if label(row) in shared] for name, rows in columns.items()}
