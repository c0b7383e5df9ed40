"""The players, rules and cards that games are drawn from, to put before the referee."""

from itertools import combinations, permutations
from pathlib import Path

from tests.citadels.referee.box import BY_RANK, CASTS, IN_ALL_EDITIONS, NEW_IN_2016

PRESETS = ["standard", "first-edition", "arclight-2006", "english-2010", "german-2000"]
PRESETS_2016 = ["edition-2016" if cast == "classic" else cast for cast in CASTS]
UNIQUES = IN_ALL_EDITIONS + NEW_IN_2016
PLAYER_COUNTS = range(2, 9)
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
    "tie_break": _joined(permutations, ["district-value", "district-cost", "gold", "last-rank"]),
    "early_income": _joined(combinations, ["king", "bishop", "merchant", "warlord"]),
    "destroy_price": ["cost", "value"],
    "killed_reveal": ["when-called", "round-end", "never"],
    "duplicates": ["forbidden", "allowed"],
    "king_face_up": [True, False],
    "haunted_last_round": [True, False],
    "vaults_stack": [True, False],
    "ability_timing": ["any-time", "fixed"],
    "killed_gathers": [False, True],
    "thief_takes": ["all", "half"],
    "districts_to_finish": range(1, 11),
    "starting_gold": range(13),
    "starting_cards": range(6),  # eight hands must fit in the smallest deck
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
    "small_table_extra": range(3),
    "face_up_first": [False, True],
    "three_need_nine": [False, True],
    "library_keeps": range(1, 4),
    **{f"seat_{seat}_gold": range(4) for seat in range(8)},
    **{f"seat_{seat}_cards": [0, 0, 0, 1] for seat in range(8)},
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

# Cheap purples, and several of each, so that their powers meet often. A deck has one Museum and one Theater.
CARD_EDITS_2016 = {
    **{f"{power.replace('-', '_')}.cost": range(4) for power in NEW_IN_2016 if power != "secret-vault"},
    **{
        f"{power.replace('-', '_')}.copies": range(1, 4)
        for power in NEW_IN_2016
        if power not in ("museum", "theater")
    },
}


def legal_characters(count):
    """For each rank, what so many players of the 2016 edition may choose."""
    too_few = {"emperor": count == 2, "queen": count < 5}
    choices = {rank: [name for name in names if not too_few.get(name)] for rank, names in BY_RANK.items()}
    if count == 2:
        choices[9] = ["none"]
    elif count not in (3, 8):
        choices[9].append("none")
    return choices


def draw_cast(rng, count):
    """The options for a legal cast, named in any of the ways that there are."""
    cast = {rank: rng.choice(names) for rank, names in legal_characters(count).items()}
    if rng.random() < 0.6:
        return {"characters": "+".join(name for name in cast.values() if name != "none")}
    some = [name for name in rng.sample(list(cast.values()), rng.randrange(4)) if name != "none"]
    ranks = {f"rank_{rank}": rng.choice(names) for rank, names in legal_characters(count).items()}
    ranks = {option: name for option, name in ranks.items() if rng.random() < 0.3}
    return {"cast": rng.choice(list(CASTS)), "characters": "+".join(some) or "none", **ranks}


def draw_uniques(rng):
    """Mostly the 14 that the box suggests, and otherwise any number."""
    count = 14 if rng.random() < 0.7 else rng.randint(1, len(UNIQUES))
    return "+".join(rng.sample(UNIQUES, count))
