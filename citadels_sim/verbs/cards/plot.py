"""The plot of `cards`, which shows each card's worth beside its win rate when played, and any draft."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from citadels_sim.reporting.canvas import (
    BLUE,
    GREY,
    ORANGE,
    Plot,
    dot,
    heat_map,
    label_rows,
    new_plot,
    note_row,
)
from citadels_sim.reporting.pages import Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import accuracy, game_caveat, is_solo, method
from citadels_sim.verbs.cards import page

_MARKS = {"": ("o", BLUE), "strong": (">", ORANGE), "weak": ("<", ORANGE), "unused": ("s", GREY)}


def title(run: Run, tables: Tables) -> str:
    return page.findings(run, tables)[0]


def main_panel(axes: Axes, run: Run, tables: Tables) -> None:
    cards = page.weighed(run, tables)
    for place, card in enumerate(cards):
        marker, colour = _MARKS[card.flag]
        dot(axes, place, card.worth.row, card.worth.factor, marker=marker, color=colour)
        expected = card.worth.row["estimate"] - card.beyond_cost.row["estimate"]
        axes.plot(expected * card.worth.factor, place, "x", color=GREY, markersize=4)
        note_row(axes, place, f"{card.worth.number(card.worth.row['estimate'], '+')} {card.flag}")
    label_rows(axes, _labels(cards))
    axes.axvline(0, color="black", linewidth=0.8)
    axes.set_xlabel(
        f"Cause: change in {cards[0].worth.phrase} ({cards[0].worth.difference_unit})\n"
        f"×: what its {run['intervention']['cost']}, in brackets, predicts"
    )


def _labels(cards: list[page.Weighed]) -> list[str]:
    return [f"{card.name} ({card.cost:g})" for card in cards]


def plot(run: Run, tables: Tables) -> Plot:
    cards, options = page.weighed(run, tables), len(page.draft_cells(tables, "round", "pick_rate"))
    heights = [1 + 0.22 * len(cards), *([2.2 + 0.48 * options] if options else [])]
    footnote = f"{page.setting(run)} {method(run, page.EACH)}"
    drawn = new_plot(11, sum(heights), title(run, tables), footnote, game_caveat(run))
    parts = drawn.subfigures(len(heights), height_ratios=heights, squeeze=False)[:, 0]
    causal, naive = parts[0].subplots(1, 2, sharey=True, width_ratios=[3, 2])
    main_panel(causal, run, tables)
    for place, card in enumerate(cards):
        dot(naive, place, card.when_played.row, 100, color=GREY)
    label_rows(naive, _labels(cards))
    if not is_solo(run):
        naive.axvline(100 / len(run["players"]), color="black", linestyle="--", linewidth=1)
    naive.set_xlabel("Correlation: games won when played (%)")
    if options:
        _draft(parts[1], tables)
    return drawn


def _draft(part: SubFigure, tables: Tables) -> None:
    titles = {"pick_rate": "Picked when on offer (%)", "win_rate": "Games won after picking it (%)"}
    grid, options = (
        part.subplots(2, 2, width_ratios=[5, 2]),
        list(page.draft_cells(tables, "round", "pick_rate")),
    )
    for panels, (metric, heading) in zip(grid, titles.items(), strict=True):
        for axes, by in zip(panels, ("round", "place"), strict=True):
            cells = page.draft_cells(tables, by, metric)
            numbers = sorted({row["number"] for row in page.draft_rows(tables, by, *titles)}) or [1]
            values = np.array(
                [[cells.get(option, {}).get(number, np.nan) for number in numbers] for option in options]
            )
            shown = page.draft_rows(tables, by, metric)
            rates = [row["estimate"] for row in shown] or [0, 1]
            span = (min(rates), max(rates))
            heat_map(axes, values, options, list(map(str, numbers)), lambda value: f"{100 * value:.0f}", span)
            axes.set_title(f"{heading}, by {by}\n({accuracy(shown)})", loc="left", fontsize=9)
