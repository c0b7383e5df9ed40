"""Referees many games of Citadels: python -m tests.citadels.long_referee [GAMES] [--edition classic|2016]"""

import argparse

from tests.citadels.house_rules import (
    CARD_EDITS,
    CARD_EDITS_2016,
    ODD_DECK,
    OPTIONS,
    PLAYER_COUNTS,
    PRESETS,
    PRESETS_2016,
    STRATEGIES,
    UNIQUES,
    draw_cast,
    draw_uniques,
)
from tests.citadels.inventions import TRIGGERS, with_inventions
from tests.citadels.referee import check
from tests.citadels.referee.box import RANK
from tests.support import refereeing
from tests.support.inventing import everything_in, sometimes
from tests.support.refereeing import Sitting

CLASSIC_POWERS = [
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
RARE_RULES = [
    "confiscation",
    "free green",
    "killed emperor",
    "late favour",
    "loan",
    "museum moved",
    "museum razed",
]
POWERS_2016 = [*RANK, *(name.replace("haunted-quarter", "haunted-city") for name in UNIQUES), *RARE_RULES]


def draw_players(rng, count):
    return ",".join(rng.choices(rng.choice([["random"], STRATEGIES, STRATEGIES]), k=count))


def draw_some(rng, choices):
    return {name: rng.choice(values) for name, values in choices.items() if rng.random() < 0.5}


def draw_classic(rng):
    """Half the tables play a preset as it is. The rest have house rules, and some of those the odd deck."""
    players = draw_players(rng, rng.choice(PLAYER_COUNTS))
    preset = rng.choice(PRESETS)
    kind = rng.random()
    if kind < 0.5:
        return Sitting(players, preset)
    if kind < 0.8:
        return Sitting(players, {"extends": preset, **draw_some(rng, OPTIONS), **draw_some(rng, CARD_EDITS)})
    return Sitting(players, draw_some(rng, OPTIONS), ODD_DECK)


def draw_2016(rng):
    """Some tables play a named set. The rest have any cast and uniques, and some of those house rules."""
    count = rng.choice(PLAYER_COUNTS)
    players = draw_players(rng, count)
    preset = rng.choice(PRESETS_2016)
    kind = rng.random()
    if kind < 0.15:
        return Sitting(players, preset)
    rules = {"extends": preset, **draw_cast(rng, count), "uniques": draw_uniques(rng)}
    if kind < 0.75:
        return Sitting(players, rules)
    return Sitting(players, rules | draw_some(rng, OPTIONS) | draw_some(rng, CARD_EDITS_2016))


def draw_either(rng):
    return rng.choice([draw_classic, draw_2016])(rng)


EFFECTS = [*everything_in(TRIGGERS), "right guess", "new character"]
EDITIONS = {
    "classic": (sometimes(with_inventions, draw_classic), CLASSIC_POWERS + EFFECTS),
    "2016": (sometimes(with_inventions, draw_2016), POWERS_2016 + EFFECTS),
    "both": (sometimes(with_inventions, draw_either), CLASSIC_POWERS + POWERS_2016 + EFFECTS),
}


def main(arguments=None):
    parser = argparse.ArgumentParser(description="Check games of Citadels against its referee.")
    parser.add_argument("games", nargs="?", type=int, default=20_000, help="how many (default: %(default)s)")
    parser.add_argument("--edition", choices=EDITIONS, default="both", help="(default: %(default)s)")
    chosen = parser.parse_args(arguments)
    refereeing.main("citadels", check, *EDITIONS[chosen.edition], [str(chosen.games)])


if __name__ == "__main__":
    main()
