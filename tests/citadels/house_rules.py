"""The players, rules and cards that games are drawn from, to put before the referee."""

from itertools import combinations, permutations
from pathlib import Path

PRESETS = ["standard", "first-edition", "arclight-2006", "english-2010", "german-2000"]
PLAYER_COUNTS = range(2, 8)
STRATEGIES = [
    "random",
    "balanced",
    "aggressive",
    "builder",
    "crown",
    "hoarder",
    "merchant",
    "richard",
    "rush",
]

# A short deck, with each power on several cheap cards, so that they meet often.
ODD_DECK = str(Path(__file__).with_name("odd_districts.csv"))


def _joined(arrange, names):
    return ["none", *("+".join(some) for count in range(len(names)) for some in arrange(names, count + 1))]


OPTIONS = {
    "tie_break": _joined(permutations, ["district-value", "district-cost", "gold"]),
    "early_income": _joined(combinations, ["king", "bishop", "merchant", "warlord"]),
    "destroy_price": ["cost", "value"],
    "killed_reveal": ["when-called", "round-end"],
    "duplicates": ["forbidden", "allowed"],
    "king_face_up": [True, False],
    "haunted_last_round": [True, False],
    "ability_timing": ["any-time", "fixed"],
    "killed_gathers": [False, True],
    "thief_takes": ["all", "half"],
    "districts_to_finish": range(1, 11),
    "starting_gold": range(13),
    "starting_cards": range(8),
    "gather_gold": range(6),
    "first_bonus": range(7),
    "finish_bonus": range(7),
    "colour_bonus": range(7),
    "smithy_price": range(5),
    "smithy_cards": range(6),
    "laboratory_gold": range(4),
    "merchant_gold": range(4),
    "architect_cards": range(5),
    "architect_builds": range(5),
    "destroy_discount": range(5),
    "max_rounds": range(1, 26),
}

CARD_EDITS = {
    "haunted_city.copies": range(5),
    "keep.copies": range(5),
    "laboratory.copies": range(5),
    "smithy.copies": range(5),
    "observatory.copies": range(5),
    "graveyard.copies": range(5),
    "library.copies": range(5),
    "school_of_magic.copies": range(5),
    "great_wall.copies": range(5),
    "graveyard.cost": range(1, 6),
    "library.cost": range(1, 7),
    "great_wall.cost": range(1, 7),
    "university.cost": range(3, 9),
    "temple.cost": range(3),
    "manor.value": range(6),
}
