"""The manual's table of limits comes from the code. `make update` rewrites it."""

import re

from citadels_sim.catalogue import find_game
from citadels_sim.engine import expressions
from citadels_sim.engine import policy as policy
from citadels_sim.engine.effects import MAX_STEPS
from citadels_sim.engine.rules import MAX_EXTENDS
from citadels_sim.engine.triggers import MAX_NUMBERS
from citadels_sim.games.bloody_inn import state as inn
from citadels_sim.games.citadels import options as citadels
from citadels_sim.games.citadels.words import MOST_ACTIONS
from citadels_sim.games.gold_fortress import symbols
from citadels_sim.games.gold_fortress import words as fortress
from citadels_sim.inputs import files
from citadels_sim.inputs import sheets as workbooks
from citadels_sim.inputs.tables import MAX_COLUMNS
from citadels_sim.verbs.checkup.sheet import MOST_GAMES
from tests.support.recorded import assert_is_current
from tests.test_docs import ROOT, markdown


def most(game, name):
    found = find_game(game)
    return {**found.options, **next(iter(found.card_files.values())).columns}[name].high


LIMITS = {
    "files": {
        "bytes in a text file": files.MAX_TEXT_BYTES,
        "bytes in a workbook": files.MAX_FILE_BYTES,
        "bytes that a workbook unpacks to": workbooks.MAX_UNPACKED_BYTES,
        "rows, cells and characters in a workbook, together": workbooks.MAX_CONTENT,
        "columns in a sheet": MAX_COLUMNS,
        "games in a sheet of playtests": MOST_GAMES,
        "files that extend one another": MAX_EXTENDS,
    },
    "scripts": {
        "rules for one decision, in one file": policy.MAX_RULES,
        "names in those rules' lists": policy.MAX_LISTED,
        "parameters that they read, and `is_` names likewise": policy.MAX_SLOTS,
        "characters in an expression": expressions.MAX_LENGTH,
        "depth of an expression; each term of a sum adds one": expressions.MAX_DEPTH,
    },
    "effects": {
        "steps for one card or character": MAX_STEPS,
        "numbers for one of its triggers, and `is_` names likewise": MAX_NUMBERS,
        "districts that have an `action`": MOST_ACTIONS,
    },
    "Citadels": {
        "kinds of district": citadels.MAX_KINDS,
        "cards": citadels.MAX_CARDS,
        "copies of a card": most("citadels", "copies"),
        "a district's cost, or its value": citadels.MAX_COST,
        "starting gold": most("citadels", "starting_gold"),
        "districts that complete a city": most("citadels", "districts_to_finish"),
        "rounds": most("citadels", "max_rounds"),
    },
    "The Bloody Inn": {
        "kinds of guest": inn.MAX_KINDS,
        "cards": inn.MAX_GUESTS,
        "copies of a card": most("bloody-inn", "copies"),
        "rank": inn.MAX_RANK,
        "any sum of francs on a card": most("bloody-inn", "money"),
        "the cap on cash": most("bloody-inn", "cash_cap"),
    },
    "Gold Fortress": {
        "kinds of card in each file": fortress.MAX_KINDS,
        "cards in each file": fortress.MAX_CARDS,
        "copies of a card": most("gold-fortress", "copies"),
        "kinds of symbol": symbols.MAX_SYMBOL_KINDS,
        "symbols of one kind on a card": symbols.MOST_OF_A_KIND,
    },
}


def test_the_page_of_limits_has_its_current_tables():
    rows = [[of, what, f"{limit:,}"] for of, limits in LIMITS.items() for what, limit in limits.items()]
    page, table = ROOT / "docs" / "limits.md", markdown(["of", "limit", "at most"], rows)
    text, blocks = re.subn(
        r"(?s)(?<=<!-- limits -->).*(?=<!-- end -->)", f"\n\n{table}\n\n", page.read_text("utf-8")
    )
    assert blocks == 1
    assert_is_current(page, text)
