"""Referees many games of Citadels: python -m tests.citadels.long_referee [GAMES]"""

from tests.citadels.house_rules import CARD_EDITS, ODD_DECK, OPTIONS, PLAYER_COUNTS, PRESETS, STRATEGIES
from tests.citadels.referee import check
from tests.support.refereeing import Sitting, main

POWERS = [
    "haunted-city",
    "keep",
    "laboratory",
    "smithy",
    "observatory",
    "graveyard",
    "library",
    "school-of-magic",
    "great-wall",
]


def draw_sitting(rng):
    """Half the tables play a preset as it is. The rest have house rules, and some of those the odd deck."""
    pool = rng.choice([["random"], STRATEGIES, STRATEGIES])
    players = ",".join(rng.choices(pool, k=rng.choice(PLAYER_COUNTS)))
    preset = rng.choice(PRESETS)
    kind = rng.random()
    if kind < 0.5:
        return Sitting(players, preset)
    if kind < 0.8:
        return Sitting(players, {"extends": preset, **draw_some(rng, OPTIONS), **draw_some(rng, CARD_EDITS)})
    return Sitting(players, draw_some(rng, OPTIONS), ODD_DECK)


def draw_some(rng, choices):
    return {name: rng.choice(values) for name, values in choices.items() if rng.random() < 0.5}


if __name__ == "__main__":
    main("citadels", check, draw_sitting, POWERS)
