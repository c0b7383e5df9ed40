"""Train each game's `master`, on every preset and table size at once. The same code gives the same weights.

Usage: python analysis/masters.py [GAME …]

Saved runs rely on what `master` does, so a game that gets other weights needs a higher `version` too.
"""

import random
import sys
from dataclasses import dataclass

from citadels_sim.games import find_game
from citadels_sim.runner.threads import available_cores
from citadels_sim.runner.training.course import Course, Sample, Settings
from citadels_sim.runner.training.trainer import Trainer
from citadels_sim.runs.arguments import default_metric, read_plan

SEED = 1


@dataclass(frozen=True)
class Recipe:
    games: float
    extra: dict[str, int]  # rules that are played so many more times than the others, at the usual table
    settings: Settings


RECIPES = {
    "citadels": Recipe(8e6, {"standard": 45}, Settings(entropy=(0.04, 0.008))),
    "bloody-inn": Recipe(3.5e6, {"standard": 6, "rulebook": 1}, Settings(entropy=(0.03, 0.004))),
    "gold-fortress": Recipe(1e7, {}, Settings(entropy=(0.01, 0.0005))),
}


def lesson(game, rules, seats):
    plan = read_plan(game, [rules], ["expert"] * seats, None, SEED)
    return plan.variants[0], Sample.of(plan.variants[0], SEED), default_metric(plan)


def train(name):
    game, recipe = find_game(name), RECIPES[name]
    lessons = [lesson(game, preset, seats) for preset in game.presets for seats in game.player_counts]
    for rules, times in recipe.extra.items():
        lessons += [lesson(game, rules, game.usual_players)] * times
    random.Random(SEED).shuffle(lessons)
    trainer = Trainer(Course(lessons, int(recipe.games), SEED, recipe.settings), available_cores())
    while trainer.updates_done < trainer.updates:
        trainer.advance(min(trainer.updates_done + 100, trainer.updates))
        print(f"\r{game.title}: {trainer.games_done:,} of {recipe.games:,.0f} games", end="", flush=True)
    print()
    player = trainer.player(
        "A network that learned every preset and table size by self-play. Strong, and quick."
    )
    (game.folder / "strategies" / "master.npz").write_bytes(player.packed())


if __name__ == "__main__":
    for each in sys.argv[1:] or RECIPES:
        train(each)
