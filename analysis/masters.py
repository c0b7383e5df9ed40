"""Train each game's `master`, on every preset and table size at once. The same code gives the same weights.

Usage: python analysis/masters.py [GAME …]

Saved runs rely on what `master` does, so a game that gets other weights needs a higher `version` too.
"""

import random
import sys
from dataclasses import dataclass
from functools import cache
from itertools import product

from citadels_sim.catalogue import find_game
from citadels_sim.runner.batches import available_cores
from citadels_sim.runner.plan import default_metric
from citadels_sim.training.trainer import Course, Hyperparameters, Sample, Trainer
from citadels_sim.verbs.arguments import Setup

SEED = 1


@dataclass(frozen=True)
class Stage:
    """Each stage goes on from the player of the one before it."""

    games: float
    settings: Hyperparameters
    extra: list[tuple[str, int]]  # rules and seats
    has_every_table: bool = True  # one of each preset and size, besides those
    against: tuple[tuple[str, int, str], ...] = ()  # rules, seats and rival, where it is not self-play


@dataclass(frozen=True)
class Recipe:
    stages: list[Stage]
    teacher: str = "expert"
    method: str = "by self-play"


ONE_ROUND = (("standard:rounds_to_win=1", 2, "random"), ("vanished:rounds_to_win=1", 2, "random"))
INNS = [("standard", 4)] * 10 + [("rulebook", 4), ("standard:length=long", 4)]
RECIPES = {
    "citadels": Recipe([Stage(8e6, Hyperparameters(entropy=(0.04, 0.008)), [("standard", 4)] * 45)]),
    # Longer first stages, with their larger batches, settled for a weaker way to play.
    # The last stage teaches it to punish weak play, which self-play never shows it.
    "bloody-inn": Recipe(
        [
            Stage(5e5, Hyperparameters(), [("standard", 4)], has_every_table=False),
            Stage(2.5e6, Hyperparameters(rate=(0.004, 0), entropy=(0.03, 0.003)), INNS),
            Stage(
                2e6,
                Hyperparameters(rate=(0.003, 0), entropy=(0.015, 0.002)),
                INNS,
                against=(("standard", 4, "expert"),) * 16,
            ),
        ],
        method="by self-play, and last against expert too",
    ),
    # Self-play leaves a player of this game three times as exploitable as imitating the solution does.
    # Random rivals lead it into the positions that a perfect rival never would.
    "tower-of-doubt": Recipe(
        [Stage(1.5e7, Hyperparameters(rate=(0.005, 0), imitation=1, smoothing=0), [], against=ONE_ROUND * 5)],
        "optimal",
        "by imitating optimal",
    ),
    "gold-fortress": Recipe(
        [
            Stage(1e7, Hyperparameters(rate=(0.004, 0), entropy=(0.008, 0.0005)), []),
            Stage(6e6, Hyperparameters(rate=(0.002, 0), entropy=(0.002, 0), lead_share=0.1), []),
        ]
    ),
}


@cache
def lesson(game, rules, players):
    plan = Setup(game, rules, SEED).plan(players)
    return plan.variants[0], Sample.of(plan.variants[0], SEED), default_metric(plan)


def train(game, recipe, number, start):
    stage = recipe.stages[number]
    usual = product(game.presets, game.player_counts) if stage.has_every_table else ()
    tables = [(rules, (start,) * seats) for rules, seats in (*usual, *stage.extra)]
    tables += [(rules, (start, *[rival] * (seats - 1))) for rules, seats, rival in stage.against]
    lessons = [lesson(game, *table) for table in tables]
    random.Random(SEED).shuffle(lessons)
    trainer = Trainer(Course(lessons, int(stage.games), SEED + number, stage.settings), available_cores())
    while trainer.updates_done < trainer.updates:
        trainer.advance(min(trainer.updates_done + 100, trainer.updates))
        print(f"\r{game.title}: {trainer.games_done:,} of {stage.games:,.0f} games", end="", flush=True)
    print()
    return trainer.player(
        f"A network that learned every preset and table size {recipe.method}. Strong, and quick."
    )


def main(name):
    game, player = find_game(name), RECIPES[name].teacher
    for number in range(len(RECIPES[name].stages)):
        player = train(game, RECIPES[name], number, player)
    (game.folder / "strategies" / "master.npz").write_bytes(player.packed())


if __name__ == "__main__":
    for each in sys.argv[1:] or RECIPES:
        main(each)
