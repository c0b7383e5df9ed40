"""The time to win 40% of Citadels against three `balanced`, from the rules alone."""

import time

import torch

import citadels_sim as cs
from analysis.maskable_ppo import as_player, new_model
from benchmarks.measuring import seconds_to_learn

GOAL, SECONDS, STAGE, SEEDS = 0.4, 600, 1 << 17, (1, 2, 3)


def win_rate(player, games=4000):
    table = cs.simulate("citadels", [player, "3xbalanced"], games=games, seed=99, quiet=True).tables[
        "strategies"
    ]
    return table.query("strategy != 'balanced' and metric == 'win_rate'").estimate.item()


def peers_time():
    """Return the seconds of training, and the win rate by then."""
    torch.set_num_threads(1)
    model, seconds, reached = new_model(), 0.0, 0.0
    while seconds < SECONDS and reached < GOAL:
        started = time.perf_counter()
        model.learn(STAGE, reset_num_timesteps=False)
        seconds += time.perf_counter() - started
        reached = win_rate(as_player(model), 400 if seconds >= SECONDS or reached > GOAL / 2 else 60)
    return seconds, reached


def rows():
    def learn(budget, seed):
        given = {"against": "3xbalanced", "start": "random", "games": 4, "workers": 1, "quiet": True}
        return cs.learn("citadels", budget=budget, seed=seed, **given).player

    ours, reached = seconds_to_learn(learn, win_rate, lambda found: found >= GOAL, SEEDS)
    theirs, their_rate = peers_time()
    over = "over " * (their_rate < GOAL)
    figures = (
        f"{over}{theirs:.0f} ({their_rate:.0%})",
        f"{ours:.1f} ({reached:.0%})",
        f"{over}{theirs / ours:.0f}×",
    )
    yield f"seconds to win {GOAL:.0%} of Citadels against three `balanced`", "MaskablePPO", *figures, "30×"
