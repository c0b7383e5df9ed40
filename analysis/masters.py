"""Train each game's `master`, on every preset and table size at once. The same code gives the same weights.

Usage: python analysis/masters.py [GAME …]

A saved run keeps a copy of the `master` that it began with, so a new one changes none of its games.
"""

import random
import sys
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import product

from citadels_sim.catalogue import find_game
from citadels_sim.games.citadels.words import ROLES, Rank
from citadels_sim.inputs.errors import InputError
from citadels_sim.kit.advanced import word
from citadels_sim.runner.batches import available_cores
from citadels_sim.runner.plan import default_metric
from citadels_sim.training.course import Course, Hyperparameters, Sample
from citadels_sim.training.trainer import Trainer
from citadels_sim.verbs.arguments import Setup

SEED = 1


@dataclass(frozen=True)
class Stage:
    """Each stage goes on from the player of the one before it."""

    games: float
    settings: Hyperparameters
    extra: list[tuple[str, int]]  # rules and seats
    sizes: tuple[int, ...] | None = None  # at which it also plays every preset. By default, all of them
    against: tuple[tuple[str, int, str], ...] = ()  # rules, seats and rival, where it is not self-play


@dataclass(frozen=True)
class Recipe:
    stages: list[Stage]
    teacher: str = "expert"
    method: str = "by self-play"
    solo: Stage | None = None  # for a network of its own


def mixed_casts(number):
    """A player that meets each character in only one cast can be beaten by a habit in any other."""
    game, rng, tables = find_game("citadels"), random.Random(SEED), []
    presets = [name for name, each in game.presets.items() if "uniques" in each.settings]
    by_rank = [[word(each) for each, role in ROLES.items() if role.rank == rank] for rank in Rank]
    # The classic characters are the likeliest company.
    choices = [[names[0], *names] for names in by_rank[:-1]] + [[*by_rank[-1], "none", "none"]]
    while len(tables) < number:
        cast = (f"rank_{rank}={rng.choice(names)}" for rank, names in enumerate(choices, 1))
        rules, seats = ":".join([rng.choice(presets), *cast]), rng.choice([2, 3, 4, 4, 5, 5, 5, 6, 7, 8])
        with suppress(InputError):  # not every character may sit at every table
            Setup(game, rules, SEED).plan(["random"] * seats)
            tables.append((rules, seats))
    return tables


long_game = partial(Hyperparameters, least_advantage=0.1, critic_stride=2, least_batch=64)
uncentred = partial(Hyperparameters, is_centred=False)
CASTS = mixed_casts(150)
CITIES = [
    ("standard", seats)
    for seats, times in {2: 45, 3: 15, 4: 180, 5: 10, 6: 8, 7: 12}.items()
    for _ in range(times)
]
ONE_ROUND = (("standard:rounds_to_win=1", 2, "random"), ("vanished:rounds_to_win=1", 2, "random"))
LONG_INNS = [("standard:length=long", seats) for seats in range(1, 5)]
INNS = [("standard", 4)] * 8 + LONG_INNS[1:]
RECIPES = {
    "citadels": Recipe(
        [
            Stage(6e5, long_game(rate=(0.007, 0.002), entropy=(0.1, 0.04)), [("standard", 4)], sizes=()),
            Stage(9e6, long_game(rate=(0.002, 0), entropy=(0.06, 0.001)), [*[("standard", 4)] * 230, *CASTS]),
            Stage(7e6, long_game(rate=(0.002, 0), entropy=(0.025, 0.0005)), [*CITIES, *CASTS]),
        ]
    ),
    # A first stage on many sizes of table settles for a weaker way to play. So does a network that also plays solo.
    "bloody-inn": Recipe(
        [
            Stage(5e5, long_game(rate=(0.007, 0), entropy=(0.06, 0.01)), [("standard", 4)], sizes=()),
            Stage(3e6, long_game(rate=(0.003, 0), entropy=(0.04, 0.002)), INNS, sizes=(2, 3, 4)),
        ],
        solo=Stage(
            2e6, Hyperparameters(rate=(0.005, 0), entropy=(0.008, 0.0005)), LONG_INNS[:1] * 4, sizes=(1,)
        ),
    ),
    # Self-play leaves a player of this game more exploitable than imitating the solution does.
    # Random rivals lead it into the positions that a perfect rival never would.
    "tower-of-doubt": Recipe(
        [Stage(1.5e7, uncentred(rate=(0.005, 0), imitation=1, smoothing=0), [], against=ONE_ROUND * 5)],
        "optimal",
        "by imitating optimal",
    ),
    "gold-fortress": Recipe(
        [
            Stage(1e7, uncentred(rate=(0.004, 0), entropy=(0.008, 0.0005)), []),
            Stage(6e6, uncentred(rate=(0.002, 0), entropy=(0.002, 0), lead_share=0.1), []),
        ]
    ),
}


@cache
def lesson(game, rules, players):
    plan = Setup(game, rules, SEED).plan(players)
    return plan.variants[0], Sample.of(plan.variants[0], SEED), default_metric(plan)


def train(game, stage, number, start):
    usual = product(game.presets, game.player_counts if stage.sizes is None else stage.sizes)
    tables = [(rules, (start,) * seats) for rules, seats in (*usual, *stage.extra)]
    tables += [(rules, (start, *[rival] * (seats - 1))) for rules, seats, rival in stage.against]
    lessons = [lesson(game, *table) for table in tables]
    random.Random(SEED).shuffle(lessons)
    trainer = Trainer(Course(lessons, int(stage.games), SEED + number, stage.settings), available_cores())
    while trainer.updates_done < trainer.updates:
        trainer.advance(min(trainer.updates_done + 100, trainer.updates))
        print(f"\r{game.title}: {trainer.games_done:,} of {stage.games:,.0f} games", end="", flush=True)
    print()
    return trainer.player("")


def main(name):
    game, recipe = find_game(name), RECIPES[name]
    player = recipe.teacher
    for number, stage in enumerate(recipe.stages):
        player = train(game, stage, number, player)
    if recipe.solo:
        player = player.with_specialist(train(game, recipe.solo, 0, recipe.teacher), seats=1)
    summary = f"A network that learned every preset and table size {recipe.method}. Strong, and quick."
    player = replace(player, summary=summary)
    (game.folder / "strategies" / "master.npz").write_bytes(player.packed())


if __name__ == "__main__":
    for each in sys.argv[1:] or RECIPES:
        main(each)
