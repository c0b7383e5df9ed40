"""The report of `cards`: its page and its hint."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import itemgetter

from citadels_sim.inputs.schemas import Row, Tables
from citadels_sim.reporting.document import (
    BRIEF,
    FULL,
    Block,
    Finding,
    Grid,
    Hint,
    Note,
    Paragraph,
    findings_in,
    full,
)
from citadels_sim.reporting.headlines import CHANGE_OF_RATE, UNBOUNDED, WIDENED, picked
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import (
    Reading,
    accuracy,
    as_rate,
    both_ends,
    counted,
    evenly,
    joined,
    left_out,
    line_up,
    measured,
    method_notes,
    setting_blocks,
)
from citadels_sim.verbs.cards import answer
from citadels_sim.verbs.cards.answer import reading
from citadels_sim.verbs.cards.prices import AS_COST, FIXED
from citadels_sim.verbs.hints import Request
from citadels_sim.verbs.reports import Report

EACH = " with each card"  # follows the number of games in the method note
_WIDEST_SHOWN, _MOST_NAMED = 0.1, 5
_FLAGS = {"strong": "too strong", "weak": "too weak", "undecided": "uncertain"}  # in the short answer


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
        also = f". It looks fair at {joined(spans[:-1])} too, but not in between" if spans[:-1] else ""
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


def _price_grids(run: Run, tables: Tables, worth: str) -> Iterator[Grid]:
    """The short answer has only the first card, with its points as the rules give them."""
    cost, worths, plain = run["intervention"]["cost"], series(tables, "worth"), series(tables, "plain_worth")
    for place, (card, by_points) in enumerate(series(tables, "beyond_cost").items()):
        for points, rows in by_points.items():
            cells = [
                [str(row["cost"]), *(reading(run, each).change for each in (own, line, row)), row["flag"]]
                for own, line, row in zip(worths[card][points], plain[card][points], rows, strict=True)
            ]
            beyond = "its power, less a printed card's" if "fair_costs" in tables else "beyond that"
            is_extra = points == FIXED and AS_COST in by_points
            title = f"{card}, with its points fixed at {run['fixed_points'][card]}" if is_extra else card
            yield Grid(title, [cost, "worth", "a plain card's", beyond, "flag"], cells, range(4), shown=FULL)
            if not (place or is_extra or "fair_costs" in tables):
                some = [[*each[:3], _flag(each[-1])] for each in evenly(cells)]
                yield Grid(card, [cost, worth, "what a typical card adds", ""], some, range(3), shown=BRIEF)


def _fair_range(run: Run, tables: Tables) -> str:
    first, costs = reading(run, tables["prices"][0]), [row["cost"] for row in tables["plain_cards"]]
    told = (
        f"Fair means within {first.number(run['tolerance'])} {first.difference_unit} of a straight line through the "
        f"worths of {len(costs)} other cards."
    )
    if all(min(costs) <= row["cost"] <= max(costs) for row in tables["prices"]):
        return told
    span = f"{run['intervention']['cost']} of {min(costs):g} to {max(costs):g}"
    return f"{told} They have a {span}, and beyond that the line is a guess."


def character_worths(tables: Tables) -> list[Row]:
    rows = [row for row in tables.get("characters", ()) if row["metric"] == "worth"]
    return sorted(rows, key=lambda row: -row["estimate"])


def character_findings(run: Run, tables: Tables) -> list[str]:
    if not (rows := character_worths(tables)):
        return []
    bounds = UNBOUNDED if reading(run, rows[0]).unit else CHANGE_OF_RATE
    ends = {row["character"]: reading(run, picked(run, row, rows, bounds)) for row in (rows[0], rows[-1])}
    told = joined([f"{each.change} for the {name.title()}" for name, each in ends.items()])
    span = ", which are the highest and the lowest" if len(rows) > 2 else ""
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
            reading(run, row),
            reading(run, rows[name, "beyond_cost"]),
            as_rate(run, rows[name, "win_rate_when_played"]),
        )
        for (name, metric), row in rows.items()
        if metric == "worth"
    ]
    return sorted(cards, key=lambda each: -each.worth.row["estimate"])


def headline(run: Run, tables: Tables) -> str:
    return findings_in(page(run, tables))[0]


def extremes(run: Run, cards: Sequence[Weighed]) -> str:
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


def _mispriced(cards: Sequence[Weighed], cost: str, most: int) -> str:
    starts = {flag: f"Too {flag} for their {cost}" for flag in ("strong", "weak")}
    starts["unused"] = "Hardly ever played"
    sentences = []
    for flag, start in starts.items():
        names = [each.name for each in cards if each.flag == flag]
        if len(names) > most:
            names[most:] = [counted(len(names) - most, "other")]
        if names:
            sentences.append(f"{start}: {joined(names)}.")
    return " ".join(sentences) or f"No card is clearly far from what its {cost} predicts."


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


def page(run: Run, tables: Tables) -> Iterator[Block]:
    cards, characters = weighed(run, tables), character_worths(tables)
    worth = f"what it adds to your {'score' if run['metrics'][run['aim']]['unit'] else 'win rate'}"
    if "fair_costs" in tables:
        yield from answer.blocks(run, tables)
        yield from full(_price_grids(run, tables, worth))
    elif "prices" in tables:
        yield from map(Finding, fair_costs(run, tables))
        yield from _price_grids(run, tables, worth)
        yield Paragraph(_fair_range(run, tables))
    elif cards:
        yield from _of_cards(run, cards, worth)
    else:
        cells = [[row["character"], reading(run, row).change] for row in both_ends(characters)]
        yield Grid("", ["character", f"{worth}, if always taken"], cells, [1], shown=BRIEF)
    yield from map(Finding, character_findings(run, tables))
    yield from setting_blocks(setting(run, tables))
    yield from full(
        [
            *_every_card(run, [] if "fair_costs" in tables else cards),
            *character_grids(run, tables),
            *_draft(tables),
            Note(WIDENED),
        ]
    )
    yield from method_notes(run, EACH)


def _of_cards(run: Run, cards: Sequence[Weighed], worth: str) -> Iterator[Block]:
    cost, played = run["intervention"]["cost"], run["intervention"]["played"]
    yield Finding(extremes(run, cards))
    if cost or any(each.flag for each in cards):
        yield Finding(_mispriced(cards, cost, _MOST_NAMED), shown=BRIEF)
        yield Finding(_mispriced(cards, cost, len(cards)), shown=FULL)
    if any(each.flag == "unused" for each in cards):
        holding = "the figures of a card that is hardly ever played show only the worth of holding it."
        yield Finding(f"Played means that {played}, so {holding}", shown=FULL)
    if absent := run.get("without_copies"):
        yield Finding(f"Not weighed, since the deck has no copies: {joined(absent)}.", shown=FULL)
    cells = [[each.name, f"{each.cost:g}", each.worth.change, _flag(each.flag)] for each in both_ends(cards)]
    flags = f"for its {cost}" if any(row[-1] for row in cells) else ""
    if cost:
        yield Grid("", ["card", cost, worth, flags], cells, [1, 2], shown=BRIEF)
    else:
        yield Grid("", ["card", worth], [row[::2] for row in cells], [1], shown=BRIEF)
    if len(cards) > 1:
        wider = "The best and the last card have wider intervals above, as each was picked from many."
        rest = (each.text for each in left_out(len(cells), len(cards), "card", " between"))
        yield Paragraph(" ".join([wider, *rest]), shown=BRIEF)


def _every_card(run: Run, cards: Sequence[Weighed]) -> Iterator[Block]:
    if not cards:
        return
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
        for each in cards
    ]
    headings = ["card", cost, "worth", f"beyond its {cost}", "flag", "wins when played"]
    if cost:
        yield Grid("Cards", headings, cells, [1, 2, 3, 5])
    else:
        short = itemgetter(0, 2, 4, 5)
        yield Grid("Cards", short(headings), list(map(short, cells)), [1, 3])
    yield Note(
        f"Worth is a cause. Wins when played ({run['intervention']['played']}) is only a correlation, since "
        f"winners play more cards; it comes from {run['watched']['games']:,} ordinary games, as do any picks."
    )


def _draft(tables: Tables) -> list[Grid]:
    picks, wins = (draft_cells(tables, "place", metric) for metric in ("pick_rate", "win_rate"))
    if not picks:
        return []

    def cell(option: str, place: int) -> str:
        rates = (each.get(option, {}).get(place) for each in (picks, wins))
        return " / ".join("–" if rate is None else f"{rate:.0%}" for rate in rates)

    places = sorted({place for each in picks.values() for place in each})
    lines = [[option, *(cell(option, place) for place in places)] for option in picks]
    bound = accuracy(draft_rows(tables, "place", "pick_rate", "win_rate"))
    title = f"By place in the draft: picked when on offer / games then won ({bound})"
    return [Grid(title, ["", *map(str, places)], lines, range(1, len(places) + 1))]


def _flag(flag: str) -> str:
    return _FLAGS.get(flag, flag)


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    cards, costs = weighed(run, tables), run["intervention"].get("costs")
    if "fair_costs" in tables:
        return answer.hint(run, tables, request)
    if "prices" in tables or not cards or not costs:
        return None
    if added := [each.name for each in cards if each.name in run.get("added_cards", ())]:
        whose = added[0] if len(added) == 1 else "each of your cards"
        purpose = f"find a fair {run['intervention']['cost']} for {whose}"
        return request.again(purpose, costs=costs, skill_levels=None)
    card = max(cards, key=lambda each: abs(each.beyond_cost.row["estimate"]))
    purpose = (
        f"find a fair {run['intervention']['cost']} for {card.name}, the card that is furthest from its price"
    )
    return request.again(purpose, only=card.name, costs=costs, skill_levels=None)


REPORT = Report(page, hint)
