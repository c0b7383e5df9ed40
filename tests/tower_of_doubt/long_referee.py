"""Referees many games of Tower of Doubt: python -m tests.tower_of_doubt.long_referee [GAMES]"""

from tests.support.refereeing import Sitting, main
from tests.tower_of_doubt.house_rules import OPTIONS, PRESETS, STRATEGIES
from tests.tower_of_doubt.referee import check

RARE_RULES = [
    "vanished, looked at",
    "vanished, scored",
    "equal, both 2s",
    *(f"equal, {way}" for way in OPTIONS["equal_sums"]),
    *(f"level, {way}" for way in OPTIONS["level_starter"]),
    *(f"{count} placements" for count in range(4, 8)),
]


def draw_sitting(rng):
    """A quarter of the tables play a preset as it is. The rest have house rules."""
    pool = rng.choice([["random"], STRATEGIES, STRATEGIES])
    players = ",".join(rng.choices(pool, k=2))
    if rng.random() < 0.25:
        return Sitting(players, rng.choice(PRESETS))
    return Sitting(players, {name: rng.choice(values) for name, values in OPTIONS.items()})


if __name__ == "__main__":
    main("tower-of-doubt", check, draw_sitting, RARE_RULES)
