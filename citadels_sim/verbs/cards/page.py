"""The page of `cards`: its findings, grids and notes."""

from collections.abc import Iterator
from dataclasses import dataclass

from citadels_sim.reporting.extremes import CHANGE_OF_RATE, UNBOUNDED, WIDENED, picked
from citadels_sim.reporting.pages import Grid, Page, Row, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import (
    Reading,
    accuracy,
    as_rate,
    game_caveat,
    joined,
    line_up,
    measured,
    method,
    precision_note,
)
from citadels_sim.verbs.cards import page_prices

EACH = " with each card"  # follows the number of games in the method note
_WIDEST_SHOWN = 0.1


@dataclass(frozen=True)
class Weighed:
    name: str
    cost: float
    flag: str
    worth: Reading
    beyond_cost: Reading
    when_played: Reading


def weighed(run: Run, tables: Tables) -> list[Weighed]:
    """Return each card's figures, with the most valuable card first."""
    rows = {(row["card"], row["metric"]): row for row in tables.get("cards", ())}
    cards = [
        Weighed(
            name,
            row["cost"],
            row["flag"],
            Reading(run, {**row, "metric": run["aim"]}),
            Reading(run, {**rows[name, "beyond_cost"], "metric": run["aim"]}),
            as_rate(run, rows[name, "win_rate_when_played"]),
        )
        for (name, metric), row in rows.items()
        if metric == "worth"
    ]
    return sorted(cards, key=lambda each: -each.worth.row["estimate"])


def findings(run: Run, tables: Tables) -> list[str]:
    of_cards = list(page_prices.fair_costs(run, tables)) or _of_cards(run, weighed(run, tables))
    return [*of_cards, *page_prices.character_findings(run, tables)]


def extremes(run: Run, cards: list[Weighed]) -> str:
    best, worst = cards[0], cards[-1]
    rows, bounds = [each.worth.row for each in cards], UNBOUNDED if best.worth.unit else CHANGE_OF_RATE
    most, least = (Reading(run, picked(run, each.worth.row, rows, bounds)).change for each in (best, worst))
    if len(cards) == 1:
        return f"{best.name} changes {best.worth.phrase} by {most}."
    verdict = (
        "is worth most"
        if best.worth.row["low"] > cards[1].worth.row["high"]
        else "is worth most, though others are close"
    )
    return (
        f"{best.name} {verdict}: it changes {best.worth.phrase} by {most}. {worst.name} is last, at {least}."
    )


def _of_cards(run: Run, cards: list[Weighed]) -> list[str]:
    if not cards:
        return []
    cost = run["intervention"]["cost"]
    flagged = {flag: [each.name for each in cards if each.flag == flag] for flag in ("strong", "weak")}
    flags = [
        f"{flag.capitalize()} for their {cost}: {joined(names)}." for flag, names in flagged.items() if names
    ]
    return [
        extremes(run, cards),
        *(flags or [f"No card is clearly far from what its {cost} predicts."]),
        *_left_out(run, [each.name for each in cards if each.flag == "unused"]),
    ]


def _left_out(run: Run, unused: list[str]) -> Iterator[str]:
    if unused:
        yield (
            f"These players never or hardly ever play {joined(unused)} "
            f"(played means that {run['intervention']['played']}), so the figures show only the worth of holding them."
        )
    if absent := run.get("without_copies"):
        yield f"Not weighed, since the deck has no copies: {joined(absent)}."


def setting(run: Run, tables: Tables) -> str:
    table = f"The table is {line_up(run)}, under {run['rules_name']} rules."
    deals_cards = tables.get("cards") or not tables.get("characters")
    return f"{run['intervention']['help']} {table}" if deals_cards else table


def draft_rows(tables: Tables, by: str, *metrics: str) -> list[Row]:
    """Return the rows that are precise enough to show without their intervals."""
    return [
        row
        for row in measured(tables.get("draft", []))
        if row["by"] == by and row["metric"] in metrics and row["high"] - row["low"] <= _WIDEST_SHOWN
    ]


def draft_cells(tables: Tables, by: str, metric: str) -> dict[str, dict[int, float]]:
    """Return the estimates, keyed by action and then by round or place."""
    cells: dict[str, dict[int, float]] = {}
    for row in draft_rows(tables, by, metric):
        cells.setdefault(row["option"], {})[row["number"]] = row["estimate"]
    return cells


def page(run: Run, tables: Tables) -> Page:
    cost = run["intervention"]["cost"]
    cells = [
        [
            each.name,
            f"{each.cost:g}",
            each.worth.change,
            each.beyond_cost.change,
            each.flag,
            str(each.when_played),
        ]
        for each in weighed(run, tables)
    ]
    grids = [
        Grid(
            "Cards",
            ["card", cost, "worth", f"beyond its {cost}", "flag", "wins when played"],
            cells,
            [1, 2, 3, 5],
        )
    ]
    grids = [
        *page_prices.price_grids(run, tables),
        *grids * bool(cells),
        *page_prices.character_grids(run, tables),
    ]
    picks, wins = (draft_cells(tables, "place", metric) for metric in ("pick_rate", "win_rate"))
    if picks:
        places = sorted({place for each in picks.values() for place in each})
        lines = [
            [
                option,
                *(
                    " / ".join(
                        f"{each[option][place]:.0%}" if place in each.get(option, {}) else "–"
                        for each in (picks, wins)
                    )
                    for place in places
                ),
            ]
            for option in picks
        ]
        bound = accuracy(draft_rows(tables, "place", "pick_rate", "win_rate"))
        title = f"By place in the draft: picked when on offer / games then won ({bound})"
        grids.append(Grid(title, ["", *map(str, places)], lines, range(1, len(places) + 1)))
    naive = (
        f"Worth is a cause. Wins when played ({run['intervention']['played']}) is only a correlation, since "
        f"winners play more cards; it comes from {run['watched']['games']:,} ordinary games, as do any picks."
    )
    return Page(
        [*findings(run, tables), setting(run, tables), *game_caveat(run)],
        grids,
        [
            *page_prices.price_notes(run, tables),
            *[naive] * bool(cells),
            WIDENED,
            *precision_note(run),
            method(run, EACH),
        ],
    )
