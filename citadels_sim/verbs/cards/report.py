"""The report of `cards`: its full page, its short answer and its hint."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from citadels_sim.reporting.headlines import CHANGE_OF_RATE, UNBOUNDED, WIDENED, picked
from citadels_sim.reporting.pages import Grid, Hint, Page, Row, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import (
    Reading,
    accuracy,
    as_rate,
    both_ends,
    counted,
    evenly,
    game_caveat,
    joined,
    left_out,
    line_up,
    measured,
    method,
    precision_note,
)
from citadels_sim.verbs.cards.worth import AS_COST, FIXED
from citadels_sim.verbs.hints import Request


def reading(run: Run, row: Row) -> Reading:
    return Reading(run, {**row, "metric": run["aim"]})


def series(tables: Tables, metric: str) -> dict[str, dict[str, list[Row]]]:
    """Return the rows by card and by what its points do, from the lowest cost up."""
    found: dict[str, dict[str, list[Row]]] = {}
    for row in tables.get("prices", ()):
        if row["metric"] == metric:
            found.setdefault(row["card"], {}).setdefault(row["points"], []).append(row)
    return found


def _verdict(rows: Sequence[Row], cost: str) -> str:
    """The dearest fair range is the answer. A very cheap card may look fair only because it scores little."""
    runs = [
        [row["cost"] for row in each]
        for flag, each in groupby(rows, lambda row: row["flag"])
        if flag == "fair"
    ]
    if runs:
        spans = [f"{each[0]} to {each[-1]}" if len(each) > 1 else str(each[0]) for each in runs]
        also = f". It looks fair at {joined(spans[:-1])} too, but not in between" * (len(spans) > 1)
        return f"is fair at a {cost} of {spans[-1]}{also}"
    flags = {row["flag"] for row in rows}
    if "undecided" in flags:
        return f"is not shown to be fair at any {cost}, and more games would tell"
    if len(flags) == 1:
        return f"is too {flags.pop()} at every {cost} that was tried"
    crossings = [
        f"{one['cost']} and {other['cost']}" for one, other in pairwise(rows) if one["flag"] != other["flag"]
    ]
    return f"has no fair {cost} among these, but would have one between {', or '.join(crossings)}"


def fair_costs(run: Run, tables: Tables) -> Iterator[str]:
    cost = run["intervention"]["cost"]
    for card, by_points in series(tables, "beyond_cost").items():
        yield f"{card} {_verdict(by_points.get(AS_COST) or by_points[FIXED], cost)}."
        if AS_COST in by_points:
            yield (
                f"Its points follow its {cost}, so a dearer one need not be weaker. "
                f"With its points fixed at {run['fixed_points'][card]}, it {_verdict(by_points[FIXED], cost)}."
            )
        if any(one["high"] < other["low"] for one, other in pairwise(series(tables, "worth")[card][FIXED])):
            yield (
                f"{card} is sometimes worth more for a higher {cost} alone. That may be the rules' doing, "
                "or a habit of these players."
            )


def price_grids(run: Run, tables: Tables) -> Iterator[Grid]:
    cost, worths, plain = run["intervention"]["cost"], series(tables, "worth"), series(tables, "plain_worth")
    for card, by_points in series(tables, "beyond_cost").items():
        for points, rows in by_points.items():
            cells = [
                [
                    str(surplus["cost"]),
                    *(reading(run, each).change for each in (worth, line, surplus)),
                    surplus["flag"],
                ]
                for worth, line, surplus in zip(worths[card][points], plain[card][points], rows, strict=True)
            ]
            fixed = (
                f", with its points fixed at {run['fixed_points'][card]}"
                if len(by_points) > 1 and points == FIXED
                else ""
            )
            yield Grid(
                f"{card}{fixed}", [cost, "worth", "a plain card's", "beyond that", "flag"], cells, range(4)
            )


def price_notes(run: Run, tables: Tables) -> list[str]:
    if "prices" not in tables:
        return []
    first, costs = reading(run, tables["prices"][0]), [row["cost"] for row in tables["plain_cards"]]
    cost, is_beyond = (
        run["intervention"]["cost"],
        any(not min(costs) <= row["cost"] <= max(costs) for row in tables["prices"]),
    )
    return [
        f"Fair means within {first.number(run['tolerance'])} {first.difference_unit} of a straight line through the "
        f"worths of {len(costs)} other cards."
        + f" They have a {cost} of {min(costs):g} to {max(costs):g}, and beyond that the line is a guess."
        * is_beyond
    ]


def character_worths(tables: Tables) -> list[Row]:
    rows = [row for row in tables.get("characters", ()) if row["metric"] == "worth"]
    return sorted(rows, key=lambda row: -row["estimate"])


def character_findings(run: Run, tables: Tables) -> list[str]:
    if not (rows := character_worths(tables)):
        return []
    bounds = UNBOUNDED if reading(run, rows[0]).unit else CHANGE_OF_RATE
    ends = {row["character"]: reading(run, picked(run, row, rows, bounds)) for row in (rows[0], rows[-1])}
    told = joined([f"{each.change} for the {name.title()}" for name, each in ends.items()])
    span = ", which are the highest and the lowest" * (len(rows) > 2)
    return [
        f"Always taking a character, in place of never, changes {reading(run, rows[0]).phrase} by {told}{span}."
    ]


def character_grids(run: Run, tables: Tables) -> list[Grid]:
    rows = {
        (row["character"], row["metric"]): reading(run, row).change for row in tables.get("characters", ())
    }
    cells = [
        [row["character"], *(rows[row["character"], metric] for metric in ("worth", "always", "never"))]
        for row in character_worths(tables)
    ]
    headings = ["character", "worth", "always taken, less free choice", "never taken, less free choice"]
    return [Grid("Characters", headings, cells, [1, 2, 3])] if cells else []


# The page of `cards`: its findings, grids and notes.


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
    of_cards = list(fair_costs(run, tables)) or _of_cards(run, weighed(run, tables))
    return [*of_cards, *character_findings(run, tables)]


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
        *price_grids(run, tables),
        *grids * bool(cells),
        *character_grids(run, tables),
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
            *price_notes(run, tables),
            *[naive] * bool(cells),
            WIDENED,
            *precision_note(run),
            method(run, EACH),
        ],
    )


# The short answer of `cards`.


_MOST_NAMED = 5
_FLAGS = {
    "": "",
    "fair": "fair",
    "strong": "too strong",
    "weak": "too weak",
    "undecided": "uncertain",
    "unused": "unused",
}


def answer(run: Run, tables: Tables) -> Page:
    cards, characters = weighed(run, tables), character_worths(tables)
    cost, aim = run["intervention"]["cost"], run["metrics"][run["aim"]]
    worth = f"what it adds to your {'score' if aim['unit'] else 'win rate'}"
    if "prices" in tables:
        findings, grids = list(fair_costs(run, tables)), [_prices(run, tables, worth)]
        closing = list(price_notes(run, tables))
    elif cards:
        findings = [
            extremes(run, cards),
            _mispriced(cards, cost),
            *character_findings(run, tables),
        ]
        cells = [
            [each.name, f"{each.cost:g}", each.worth.change, _FLAGS[each.flag]] for each in both_ends(cards)
        ]
        headings = ["card", cost, worth, f"for its {cost}" * any(row[-1] for row in cells)]
        grids = [Grid("", headings, cells, [1, 2])]
        closing = left_out(len(cells), len(cards), "card", " between")
        if len(cards) > 1:
            closing = [
                " ".join(
                    [
                        "The best and the last card have wider intervals above, as each was picked from many.",
                        *closing,
                    ]
                )
            ]
    else:
        findings = character_findings(run, tables)
        cells = [[row["character"], reading(run, row).change] for row in both_ends(characters)]
        grids = [Grid("", ["character", f"{worth}, if always taken"], cells, [1])]
        closing = []
    notes = [setting(run, tables), method(run, EACH)]
    return Page(findings, grids, notes, closing=closing)


def _mispriced(cards: Sequence[Weighed], cost: str) -> str:
    sentences = []
    starts = {each: f"Too {each} for their {cost}" for each in ("strong", "weak")} | {
        "unused": "Hardly ever played"
    }
    for flag, start in starts.items():
        if names := [each.name for each in cards if each.flag == flag]:
            more = [counted(len(names) - _MOST_NAMED, "other")] * (len(names) > _MOST_NAMED)
            sentences.append(f"{start}: {joined([*names[:_MOST_NAMED], *more])}.")
    return " ".join(sentences) or f"No card is clearly far from what its {cost} predicts."


def _prices(run: Run, tables: Tables, worth: str) -> Grid:
    """Show the first card's costs, with its points as the rules give them."""
    card, by_points = next(iter(series(tables, "beyond_cost").items()))
    points = AS_COST if AS_COST in by_points else FIXED
    own, plain = (series(tables, metric)[card][points] for metric in ("worth", "plain_worth"))
    cells = [
        [str(row["cost"]), *(reading(run, each).change for each in pair), _FLAGS[row["flag"]]]
        for row, *pair in zip(by_points[points], own, plain, strict=True)
    ]
    return Grid(
        card, [run["intervention"]["cost"], worth, "what a typical card adds", ""], evenly(cells), [0, 1, 2]
    )


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    cards, costs = weighed(run, tables), run["intervention"].get("costs")
    if "prices" in tables or not cards or not costs:
        return None
    card = max(cards, key=lambda each: abs(each.beyond_cost.row["estimate"]))
    purpose = (
        f"find a fair {run['intervention']['cost']} for {card.name}, the card that is furthest from its price"
    )
    return request.again(purpose, only=card.name, costs=costs, skill_levels=None)
