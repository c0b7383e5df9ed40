"""The plot of `cards`, which shows each card's worth beside its win rate when played, and any draft."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from citadels_sim.inputs.schemas import Tables
from citadels_sim.reporting.canvas import BLUE, GREY, ORANGE, PALE, Plot, ink, new_plot, plain
from citadels_sim.reporting.charts import Dot, PlotRow, Symbol, band, dot_plot, heat_map, reference_line
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import accuracy, fair_share, game_caveat, method
from citadels_sim.verbs.cards import answer, report
from citadels_sim.verbs.cards.prices import AS_COST, FIXED

_SYMBOLS = {
    "": Symbol.ESTIMATE,
    "strong": Symbol.TOO_HIGH,
    "weak": Symbol.TOO_LOW,
    "unused": Symbol.RULED_OUT,
}

title = report.headline


def main_panel(axes: Axes, run: Run, tables: Tables) -> None:
    if "fair_costs" in tables:
        _powers(axes, run, tables, tables["prices"][0]["card"])
        axes.legend(frameon=False, fontsize=9)
    elif "prices" in tables:
        _prices(axes, run, tables, tables["prices"][0]["card"])
    elif "cards" in tables:
        _worths(axes, run, tables)
    else:
        _characters(axes, run, tables)


def _powers(axes: Axes, run: Run, tables: Tables, card: str) -> None:
    """The card's power at each cost, across the band in which the game's own cards lie."""
    rows, line = (next(iter(report.series(tables, each)[card].values())) for each in ("power", "usual_power"))
    reading, costs = answer.reading(run, rows[0]), [row["cost"] for row in rows]
    low, high = (
        [(row["estimate"] + side * run["tolerance"]) * reading.factor for row in line] for side in (-1, 1)
    )
    axes.fill_between(costs, low, high, color=PALE, label="fair")
    printed = [(row["cost"], row["estimate"] * reading.factor) for row in tables["yardsticks"]]
    axes.plot(*zip(*printed, strict=True), ".", color=GREY, markersize=6, label="the game's own cards")
    band(axes, costs, rows, reading.factor, color=BLUE, marker="o", label="this card")
    found = next(row for row in tables["fair_costs"] if row["card"] == card)
    for row in (each for each in tables["yardsticks"] if each["card"] == found["like"]):
        place = row["cost"], row["estimate"] * reading.factor
        axes.annotate(plain(row["card"]), place, xytext=(4, 4), textcoords="offset points", fontsize=8)
    axes.axhline(0, color=ink(), linewidth=0.6)
    axes.set_title(plain(f"{card}: {answer.price(found, costs)}"), loc="left", fontsize=10)
    axes.set_xticks(costs)
    axes.set_xlabel(run["intervention"]["cost"].capitalize())
    axes.set_ylabel(f"What its power adds\n({reading.difference_unit})")
    axes.spines[["top", "right"]].set_visible(False)


def _prices(axes: Axes, run: Run, tables: Tables, card: str) -> None:
    worths, line = (
        report.series(tables, "worth")[card],
        report.series(tables, "plain_worth")[card][FIXED],
    )
    reading, costs = answer.reading(run, line[0]), [row["cost"] for row in line]
    low, high = (
        [(row["estimate"] + side * run["tolerance"]) * reading.factor for row in line] for side in (-1, 1)
    )
    axes.fill_between(costs, low, high, color=PALE, label="fair")
    others = [(row["cost"], row["estimate"] * reading.factor) for row in tables["plain_cards"]]
    axes.plot(*zip(*others, strict=True), ".", color=GREY, markersize=5, label="other cards")
    styles: dict[str, dict[str, Any]] = {
        AS_COST: {"color": BLUE, "marker": "o", "label": plain(card)},
        FIXED: {
            "color": ORANGE,
            "marker": "P",
            "linestyle": "--",
            "label": f"with its points fixed at {run['fixed_points'].get(card)}",
        },
    }
    for points, rows in worths.items():
        band(axes, costs, rows, reading.factor, **styles[points if len(worths) > 1 else AS_COST])
    axes.set_xticks(costs)
    axes.set_xlabel(run["intervention"]["cost"].capitalize())
    axes.set_ylabel(f"Change in {reading.phrase}\n({reading.difference_unit})")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, fontsize=9)


def _characters(axes: Axes, run: Run, tables: Tables) -> None:
    rows = report.character_worths(tables)
    reading = answer.reading(run, rows[0])
    dot_plot(axes, [PlotRow(row["character"], [Dot(row, reading.factor, expected=0)]) for row in rows])
    axes.set_xlabel(f"Always taking it, less never: change in {reading.phrase} ({reading.difference_unit})")


def _worths(axes: Axes, run: Run, tables: Tables) -> None:
    cards, lines, cost = report.weighed(run, tables), [], run["intervention"]["cost"]
    for card in cards:
        row, note = card.worth.row, f"{card.worth.number(card.worth.row['estimate'], '+')} {card.flag}"
        dot = Dot(
            row, card.worth.factor, _SYMBOLS[card.flag], row["estimate"] - card.beyond_cost.row["estimate"]
        )
        lines.append(PlotRow(_label(card) if cost else card.name, [dot], note))
    dot_plot(axes, lines)
    axes.axvline(0, color=ink(), linewidth=0.8)
    axes.set_xlabel(
        f"Cause: change in {cards[0].worth.phrase} ({cards[0].worth.difference_unit})\n"
        + (f"Tick: what its {cost}, in brackets, predicts" if cost else "Tick: a typical card")
    )


def _label(card: report.Weighed) -> str:
    return f"{card.name} ({card.cost:g})"


def plot(run: Run, tables: Tables) -> Plot:
    cards, options = report.weighed(run, tables), len(report.draft_cells(tables, "round", "pick_rate"))
    footnote, priced = (
        f"{report.setting(run, tables)} {method(run, report.EACH)}",
        list(report.series(tables, "worth")),
    )
    if "fair_costs" in tables:
        across = min(len(priced), 3)
        down = -(-len(priced) // across)
        drawn = new_plot(
            max(8, 4 * across), max(4.2, 2.7 * down), title(run, tables), footnote, game_caveat(run)
        )
        panels = drawn.subplots(down, across, squeeze=False).ravel()
        main_panel(panels[0], run, tables)
        for axes, name in zip(panels[1:], priced[1:], strict=False):
            _powers(axes, run, tables, name)
        for axes in panels[len(priced) :]:
            axes.remove()
        return drawn
    if priced:
        drawn = new_plot(8, 4.2 * len(priced), title(run, tables), footnote, game_caveat(run))
        for axes, name in zip(drawn.subplots(len(priced), squeeze=False)[:, 0], priced, strict=True):
            _prices(axes, run, tables, name)
        return drawn
    characters = report.character_worths(tables)
    heights = [
        *(1 + 0.22 * len(each) for each in (cards, characters) if each),
        *([2.2 + 0.48 * options] if options else []),
    ]
    drawn = new_plot(11, sum(heights), title(run, tables), footnote, game_caveat(run))
    parts = drawn.subfigures(len(heights), height_ratios=heights, squeeze=False)[:, 0]
    if cards:
        _cards(parts[0], run, tables)
    if characters:
        _characters(parts[int(bool(cards))].subplots(), run, tables)
    if options:
        _draft(parts[-1], tables)
    return drawn


def _cards(part: SubFigure, run: Run, tables: Tables) -> None:
    cards = report.weighed(run, tables)
    causal, naive = part.subplots(1, 2, sharey=True, width_ratios=[3, 2])
    _worths(causal, run, tables)
    dot_plot(naive, [PlotRow(_label(card), [Dot(card.when_played.row, 100)]) for card in cards])
    if share := fair_share(run, len(run["players"])):
        naive.axvline(100 * share, **reference_line())
    naive.set_xlabel("Correlation: games won when played (%)")


def _draft(part: SubFigure, tables: Tables) -> None:
    titles = {"pick_rate": "Picked when on offer (%)", "win_rate": "Games won after picking it (%)"}
    grid, options = (
        part.subplots(2, 2, width_ratios=[5, 2]),
        list(report.draft_cells(tables, "round", "pick_rate")),
    )
    for panels, (metric, heading) in zip(grid, titles.items(), strict=True):
        for axes, by in zip(panels, ("round", "place"), strict=True):
            cells = report.draft_cells(tables, by, metric)
            numbers = sorted({row["number"] for row in report.draft_rows(tables, by, *titles)}) or [1]
            values = np.array(
                [[cells.get(option, {}).get(number, np.nan) for number in numbers] for option in options]
            )
            shown = report.draft_rows(tables, by, metric)
            rates = [row["estimate"] for row in shown] or [0, 1]
            span = (min(rates), max(rates))
            heat_map(axes, values, options, list(map(str, numbers)), lambda value: f"{100 * value:.0f}", span)
            axes.set_title(f"{heading}, by {by}\n({accuracy(shown)})", loc="left", fontsize=9)
