"""Train each game's `master`, on every preset and table size at once. The same code gives the same weights.

Usage: python analysis/masters.py [GAME …]

Saved runs rely on what `master` does, so a game that gets other weights needs a higher `version` too.
"""

import random
import sys
from dataclasses import dataclass
from functools import cache

from citadels_sim.games import find_game
from citadels_sim.runner.threads import available_cores
from citadels_sim.runner.training.course import Course, Sample, Settings
from citadels_sim.runner.training.trainer import Trainer
from citadels_sim.runs.arguments import default_metric, read_plan

SEED = 1


@dataclass(frozen=True)
class Recipe:
    games: float
    settings: Settings
    extra: list[tuple[str, str]]  # rules and players, besides one table of each preset and size
    teacher: str = "expert"
    method: str = "by self-play"


ONE_ROUND = ["standard:rounds_to_win=1", "vanished:rounds_to_win=1"]
RECIPES = {
    "citadels": Recipe(8e6, Settings(entropy=(0.04, 0.008)), [("standard", "4xexpert")] * 45),
    "bloody-inn": Recipe(
        3e6,
        Settings(entropy=(0.03, 0.004)),
        [("standard", "4xexpert")] * 6 + [("rulebook", "4xexpert"), ("standard:length=long", "4xexpert")],
    ),
    # Self-play leaves a player of this game three times as exploitable as imitating the solution does.
    # Random rivals lead it into the positions that a perfect rival never would.
    "tower-of-doubt": Recipe(
        1.5e7,
        Settings(rate=(0.005, 0), imitation=1, smoothing=0),
        [(rules, "optimal,random") for rules in ONE_ROUND] * 5,
        "optimal",
        "by imitating optimal",
    ),
    "gold-fortress": Recipe(1e7, Settings(rate=(0.004, 0), entropy=(0.008, 0.0005)), []),
}


@cache
def lesson(game, rules, players):
    plan = read_plan(game, [rules], players, None, SEED)
    return plan.variants[0], Sample.of(plan.variants[0], SEED), default_metric(plan)


def train(name):
    game, recipe = find_game(name), RECIPES[name]
    tables = [
        (preset, f"{seats}x{recipe.teacher}") for preset in game.presets for seats in game.player_counts
    ]
    lessons = [lesson(game, *table) for table in tables + recipe.extra]
    random.Random(SEED).shuffle(lessons)
    trainer = Trainer(Course(lessons, int(recipe.games), SEED, recipe.settings), available_cores())
    while trainer.updates_done < trainer.updates:
        trainer.advance(min(trainer.updates_done + 100, trainer.updates))
        print(f"\r{game.title}: {trainer.games_done:,} of {recipe.games:,.0f} games", end="", flush=True)
    print()
    player = trainer.player(
        f"A network that learned every preset and table size {recipe.method}. Strong, and quick."
    )
    (game.folder / "strategies" / "master.npz").write_bytes(player.packed())


if __name__ == "__main__":
    for each in sys.argv[1:] or RECIPES:
        train(each)
