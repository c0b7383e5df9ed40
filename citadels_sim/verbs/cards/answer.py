"""The short answer of `cards`."""

from collections.abc import Sequence

from citadels_sim.reporting.pages import Grid, Hint, Page, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.shortening import both_ends, evenly, left_out
from citadels_sim.reporting.wording import counted, joined, method
from citadels_sim.runs.commands import Request
from citadels_sim.verbs.cards import page, page_prices
from citadels_sim.verbs.cards.prices import AS_COST, FIXED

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
    cards, characters = page.weighed(run, tables), page_prices.characters(tables)
    cost, aim = run["intervention"]["cost"], run["metrics"][run["aim"]]
    worth = f"what it adds to your {'score' if aim['unit'] else 'win rate'}"
    if "prices" in tables:
        findings, grids = list(page_prices.fair_costs(run, tables)), [_prices(run, tables, worth)]
        closing = list(page_prices.price_notes(run, tables))
    elif cards:
        findings = [
            page.extremes(run, cards),
            _mispriced(cards, cost),
            *page_prices.character_findings(run, tables),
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
        findings = page_prices.character_findings(run, tables)
        cells = [[row["character"], page_prices.reading(run, row).change] for row in both_ends(characters)]
        grids = [Grid("", ["character", f"{worth}, if always taken"], cells, [1])]
        closing = []
    notes = [page.setting(run, tables), method(run, page.EACH)]
    return Page(findings, grids, notes, closing=closing)


def _mispriced(cards: Sequence[page.Weighed], cost: str) -> str:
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
    card, by_points = next(iter(page_prices.series(tables, "beyond_cost").items()))
    points = AS_COST if AS_COST in by_points else FIXED
    own, plain = (page_prices.series(tables, metric)[card][points] for metric in ("worth", "plain_worth"))
    cells = [
        [str(row["cost"]), *(page_prices.reading(run, each).change for each in pair), _FLAGS[row["flag"]]]
        for row, *pair in zip(by_points[points], own, plain, strict=True)
    ]
    return Grid(
        card, [run["intervention"]["cost"], worth, "what a typical card adds", ""], evenly(cells), [0, 1, 2]
    )


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    cards, costs = page.weighed(run, tables), run["intervention"].get("costs")
    if "prices" in tables or not cards or not costs:
        return None
    card = max(cards, key=lambda each: abs(each.beyond_cost.row["estimate"]))
    purpose = (
        f"find a fair {run['intervention']['cost']} for {card.name}, the card that is furthest from its price"
    )
    return request.again(purpose, only=card.name, costs=costs, skill_levels=None)
