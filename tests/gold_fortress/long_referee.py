"""Referees many games of Gold Fortress: python -m tests.gold_fortress.long_referee [GAMES]"""

from tests.gold_fortress.house_rules import OPTIONS, STRATEGIES, playable
from tests.gold_fortress.referee import check
from tests.support.refereeing import Sitting, main

RARE_RULES = [
    "covered twin",
    "no treasure left",
    "too many tasks",
    "second reveal",
    "surplus card",
    "twin tasks",
    "stuck with mana",
    "only just perfect",
]


def draw_sitting(rng):
    """A quarter of the tables play the preset as it is. The rest have house rules, and some other cards."""
    player = rng.choice(STRATEGIES)
    if rng.random() < 0.25:
        return Sitting(player, "reconstruction")
    options = {name: rng.choice(values) for name, values in OPTIONS.items()}
    return Sitting(player, playable(options, rng.choice(["stand-in", "stand-in", "odd", "odd", "wide"])))


if __name__ == "__main__":
    main("gold-fortress", check, draw_sitting, RARE_RULES)
