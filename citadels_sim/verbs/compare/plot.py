"""The plot of `compare`, which shows every effect against its margin, and any attribution."""

import math
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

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
from citadels_sim.reporting.headlines import concern_of
from citadels_sim.reporting.pages import Row, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import Reading, game_caveat, label, line_up, method
from citadels_sim.verbs.compare import report

_MOST_IN_ONE_PANEL = 10
_MARKS: dict[str, dict[str, Any]] = {
    "changes": {"marker": "D", "color": ORANGE},
    "negligible": {"marker": "o", "color": BLUE},
    "undecided": {"marker": "o", "color": GREY, "markerfacecolor": "white"},
}


def title(run: Run, tables: Tables) -> str:
    variants = report.by_variant(run, tables["effects"])
    return " ".join(report.headline(run, name, rows) for name, rows in variants.items())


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
    labels = [Reading(run, row).title + f", {row['variant']}" * (len(variants) > 1) for row in shown]
    _effect_marks(axes, run, shown, _reach([Reading(run, row) for row in shown]), labels)
    axes.set_xlabel(f"Change ({unit})")


def plot(run: Run, tables: Tables) -> Plot:
    variants = report.by_variant(run, tables["effects"])
    columns = {f"{name} less {report.baseline(run)}": rows for name, rows in variants.items()}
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
    drawn = new_plot(
        width,
        sum(heights),
        title(run, tables),
        f"{method(run, report.EACH)} Players: {line_up(run)}.",
        game_caveat(run),
    )
    parts = drawn.subfigures(len(heights), height_ratios=heights, squeeze=False)[:, 0]
    for part, effects in zip(parts, filter(None, split), strict=False):
        _shares(part, run, tables, effects)
    _effects(parts[-1], run, columns, units)
    return drawn


def _shares(part: SubFigure, run: Run, tables: Tables, effects: Sequence[Row]) -> None:
    part.suptitle(plain(f"Each option's share in {effects[0]['variant']}"), fontsize=10)
    for axes, effect in zip(
        part.subplots(1, len(effects), sharey=True, squeeze=False)[0], effects, strict=True
    ):
        rows = report.shares_of(tables, effect)
        _effect_marks(
            axes, run, rows, _reach([Reading(run, row) for row in rows]), [row["option"] for row in rows]
        )
        axes.set_xlabel(
            plain(f"{Reading(run, effect).title}\n({Reading(run, effect).difference_unit})"),
            fontsize=9,
            labelpad=1,
        )


def _effects(part: SubFigure, run: Run, columns: dict[str, list[Row]], units: list[str]) -> None:
    sizes = {unit: units.count(unit) for unit in units}
    ratios = [size + 0.2 for size in sizes.values()]
    grid = part.subplots(
        len(sizes), len(columns), sharex="row", sharey="row", squeeze=False, height_ratios=ratios
    )
    for panels, unit in zip(grid, sizes, strict=True):
        shown = [
            [row for row, each in zip(rows, units, strict=True) if each == unit] for rows in columns.values()
        ]
        reach = _reach([Reading(run, row) for rows in shown for row in rows])
        for axes, rows in zip(panels, shown, strict=True):
            _effect_marks(axes, run, rows, reach, [Reading(run, row).title for row in rows])
            axes.set_xlabel(f"Change ({unit})", fontsize=9, labelpad=1)
    keys = [Line2D([], [], linestyle="", label=verdict, **mark) for verdict, mark in _MARKS.items()]
    for axes, name in zip(grid[0], columns, strict=True):
        axes.legend(
            handles=[*keys, Patch(color=PALE, label="margin")],
            title=plain(name),
            loc="lower center",
            bbox_to_anchor=(0.5, 1),
            ncols=4,
            frameon=False,
            fontsize=9,
            columnspacing=1,
            handletextpad=0.3,
        )


def _shared_rows(columns: dict[str, list[Row]]) -> dict[str, list[Row]]:
    """Keep only the figures that every column has, since the columns share their labels."""
    shared = set.intersection(*(set(map(label, rows)) for rows in columns.values()))
    return {name: [row for row in rows if label(row) in shared] for name, rows in columns.items()}


def _reach(readings: Sequence[Reading]) -> float:
    ends = (
        each.factor * abs(end)
        for each in readings
        for end in (each.row["low"], each.row["high"], 1.2 * each.margin)
    )
    return 1.1 * max(end for end in ends if math.isfinite(end))


def _effect_marks(axes: Axes, run: Run, rows: Sequence[Row], reach: float, labels: list[str]) -> None:
    for place, row in enumerate(rows):
        reading, mark = Reading(run, row), _MARKS[row["verdict"]]
        margin = reading.margin * reading.factor
        axes.barh(place, 2 * margin, 1, left=-margin, color=PALE)
        ends = [finite(row[end] * reading.factor, reach) for end in ("low", "high")]
        axes.plot(ends, [place, place], color=mark["color"])
        axes.plot(row["estimate"] * reading.factor, place, markersize=4.5, **mark)
        text = f"{reading.number(row['estimate'], '+')} ({reading.interval('+')})"
        note_row(axes, place, text, "black" if row["verdict"] == "changes" else GREY)
    axes.axvline(0, color="black", linewidth=0.8, zorder=1)
    axes.set_xlim(-reach, reach)
    label_rows(axes, labels, width=48)
