"""Referees many games of The Bloody Inn: python -m tests.bloody_inn.long_referee [GAMES]"""

from tests.bloody_inn.house_rules import (
    CARD_EDITS,
    LENGTHS,
    ODD_DECK,
    OPTIONS,
    PLAYER_COUNTS,
    PRESETS,
    STRATEGIES,
)
from tests.bloody_inn.inventions import TRIGGERS, with_inventions
from tests.bloody_inn.referee import check
from tests.support.inventing import everything_in, sometimes
from tests.support.refereeing import Sitting, main

ANNEXES = [
    *["Vegetable Garden", "Workshop", "Distillery", "Gardens", "Park", "Butcher's Shop"],
    *["Kiosk", "Parlor", "Room Service", "Grocery", "Store", "Brewery"],
    *["Altar", "Room", "Cellar", "Chapel", "Crypt", "Bishopric"],
    *["Large Chandelier", "King Size Bed", "Dining Room", "Stables", "Greenhouse", "Detached House"],
]


def draw_sitting(rng):
    """Half the tables play a preset as it is. The rest have house rules, and some of those the odd deck."""
    pool = rng.choice([["random"], STRATEGIES, STRATEGIES])
    players = ",".join(rng.choices(pool, k=rng.choice(PLAYER_COUNTS)))
    rules = {"extends": rng.choice(PRESETS), "length": rng.choice(LENGTHS)}
    kind = rng.random()
    if kind < 0.5:
        return Sitting(players, rules)
    if kind < 0.8:
        return Sitting(players, rules | draw_some(rng, OPTIONS) | draw_some(rng, CARD_EDITS))
    return Sitting(players, rules | draw_some(rng, OPTIONS), ODD_DECK)


def draw_some(rng, choices):
    return {name: rng.choice(values) for name, values in choices.items() if rng.random() < 0.5}


if __name__ == "__main__":
    main("bloody-inn", check, sometimes(with_inventions, draw_sitting), ANNEXES + everything_in(TRIGGERS))
