"""Tree search and Python strategies, against scripts."""

from statistics import median

import citadels_sim as cs
from benchmarks.measuring import played, rate
from citadels_sim.games import GAMES

ITERATIONS = 1000
SCRIPT = {
    "pick": {"best": "earns + held_chance + 2 * is_architect * (gold >= 4)"},
    "build": {"best": "value + 2 * new_colour"},
    "keep": {"best": "value - 20 * dead"},
}


@cs.strategy("citadels", *SCRIPT)
def as_python(view):
    best, top = None, -1e9
    for option in view.options:
        if view.decision == "pick":
            worth = (
                view.earns(option) + view.held_chance(option) + 2 * (option == "architect") * (view.gold >= 4)
            )
        elif view.decision == "build":
            worth = view.value(option) + 2 * view.new_colour(option)
        else:
            worth = view.value(option) - 20 * view.dead(option)
        if worth > top:
            best, top = option, worth
    return best


def rows():
    for game in GAMES:
        searchers = [f"ismcts:iterations={ITERATIONS}"] * game.usual_players
        timing = played(game.name, searchers, games=4)["timing"]
        iterations = ITERATIONS * timing["decisions"] / timing["play_s"]
        yield (
            f"`ismcts` iterations a second, over games a second: {game.title}",
            f"{iterations / rate(game.name, games=1e5):.2f}×",
        )
    ratios = (
        rate("citadels", [as_python] * 4, games=1e5) / rate("citadels", [SCRIPT] * 4, games=1e5)
        for _ in range(3)
    )
    yield (
        "a Python strategy for three of Citadels' decisions, over the same as a script",
        f"{median(ratios):.2f}×",
    )
