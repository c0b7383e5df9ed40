"""What a learned player costs, in play and in training."""

import time
from statistics import median

from benchmarks.measuring import from_the_shell, rate
from citadels_sim.games import GAMES
from citadels_sim.strategies.defaults import USUAL
from citadels_sim.training.course import Course, Sample, usual_budget, usual_settings
from citadels_sim.training.trainer import Trainer
from citadels_sim.verbs.arguments import Setup

TURNS, DECISIONS = 7, 1e6  # of each timing


def training_rate(game, workers):
    """Return a function that trains `master` a little further, as `learn` would, and gives the games a second."""
    variant = Setup(game, seed=1).plan(["master"] * game.usual_players).variants[0]
    sample = Sample.of(variant, 1)
    course = Course(
        [(variant, sample, "win_rate")],
        usual_budget(game, sample),
        1,
        usual_settings(sample, variant.scripts[0], USUAL.method),
    )
    trainer = Trainer(course, workers)

    def timed():
        before, started = trainer.games_done, time.perf_counter()
        trainer.advance(trainer.updates_done + round(DECISIONS / sample.decisions / course.batch))
        return (trainer.games_done - before) / (time.perf_counter() - started)

    return timed


def rows():
    for game in GAMES:
        one, two, turns = training_rate(game, 1), training_rate(game, 2), []
        for _ in range(TURNS):
            script, alone = rate(game.name, games=3e4), one()
            playing = rate(game.name, ["master"] * game.usual_players, games=1e4)
            turns.append((script / playing, script / alone, two() / alone))
        playing, training, doubled = map(median, zip(*turns, strict=True))
        yield (
            f"{game.title}: time for a game of `master`s, and of training, over `balanced`",
            f"{playing:.1f}×, and {training:.1f}×",
        )
        yield f"{game.title}: 2 workers over one, in training", f"{doubled:.2f}×"
    (_, small), (seconds, usual) = (
        from_the_shell(f"learn citadels --seed 1 {flags}") for flags in ("--budget 5e4", "")
    )
    yield "`learn citadels`, whole, with its usual budget", f"{seconds:.0f} s"
    yield "peak memory for that, and for a budget of 50,000 games", f"{usual:.0f} MB, and {small:.0f} MB"
    few, many = (
        from_the_shell(f"simulate citadels --players learned:budget=500:runs={runs} --games 1e4")[1]
        for runs in (4, 32)
    )
    yield "peak memory for a `simulate` with 4 learners, and with 32", f"{few:.0f} MB, and {many:.0f} MB"
