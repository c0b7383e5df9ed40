"""Whether the prices of `cards --costs` hold, and how long a sheet takes."""

import os
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import pandas as pd

import citadels_sim as cs
from citadels_sim.reporting.wording import joined

HEADINGS = ("measure", "figure", "aim")
SHEET = Path(__file__).parents[1] / "tests" / "effects" / "fan-districts.csv"
COSTS = "1..7"
POWERLESS = {"Blank": "", "Dud": "end if gold > 99: score 1"}
LADDER = {f"Bonus {points}": f"end: score {points}" for points in (1, 2, 4)}
_OFF_THE_LIST = {"strong": "over 7", "weak": "under 1", "plain": "any", "undecided": "undecided"}


def priced(cards, rules=None, **settings):
    rules = {"add": cards, **(rules or {})}
    return cs.cards("citadels", rules=rules, costs=COSTS, seed=1, quiet=True, **settings).tables


def worse_when_cheaper(prices):
    """Return each card and cost whose worth, with its points fixed, is clearly under that of the next cost up."""
    worths = prices.query("points == 'fixed' and metric == 'worth'").itertuples()
    pairs = [(cheap, dear) for cheap, dear in pairwise(worths) if cheap.card == dear.card]
    found = [(cheap.card, cheap.cost) for cheap, dear in pairs if cheap.high < dear.low]
    named = f" ({joined([f'{card} at {cost}' for card, cost in found])})" if found else ""
    return list(dict.fromkeys(card for card, _ in found)), f"{len(found)} of {len(pairs)}{named}"


def of_a_sheet():
    cards = pd.read_csv(SHEET).head(12).to_dict("records")
    cs.simulate(
        "citadels", "4xlearned:budget=100:runs=2", rules={"add": cards}, games=10, quiet=True
    )  # which compiles it
    with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, CITADELS_SIM_CACHE=cache):
        start, tables = time.perf_counter(), priced(cards)
    yield "a sheet of twelve cards at seven costs", f"{time.perf_counter() - start:.0f} s", "about 300 s"
    names, figure = worse_when_cheaper(tables["prices"])
    yield (
        "its costs at which a card is clearly worth less than at the next, with its points fixed",
        figure,
        "0",
    )
    if names:
        again = priced(cards, {"destroy_price": "value"}, only="+".join(names), games=9000)
        yield (
            "the same for those cards, if the Warlord pays by points",
            worse_when_cheaper(again["prices"])[1],
            "0",
        )
    printed = tables["yardsticks"]
    others = [f"{row.card} is {row.flag}" for row in printed.itertuples() if row.flag != "fair"]
    yield (
        "printed purple districts that are fair within one gold of their cost",
        f"{len(printed) - len(others)} of {len(printed)}" + (f" ({joined(others)})" if others else ""),
        "most",
    )


def of_known_cards():
    effects = POWERLESS | LADDER
    tables = priced(
        [{"name": name, "colour": "purple", "cost": 4, "effect": effects[name]} for name in effects]
    )
    fair = tables["prices"].query("metric == 'power' and points == 'as-cost' and flag == 'fair'").card
    for name, effect in POWERLESS.items():
        card = f"`{effect}`" if effect else "no effect"
        yield f"costs at which a card with {card} is fair", f"{sum(fair == name)} of 7", "7"
    answers = tables["fair_costs"].set_index("card").loc[list(LADDER)]
    yield (
        f"the prices of {joined([f'`{each}`' for each in LADDER.values()])}",
        joined([_OFF_THE_LIST.get(row.flag) or f"{row.price:g}" for row in answers.itertuples()]),
        "rising",
    )


def rows():
    yield from of_a_sheet()
    yield from of_known_cards()
