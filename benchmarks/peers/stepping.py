"""Steps of Leduc poker with observations and masks, each with a random legal action.

One step of ours is the agent's move and the random rival's replies. One step of a peer's is a single move.
"""

import time
from statistics import median

import jax
import numpy as np
import pettingzoo
import pgx
from pgx.experimental import act_randomly, auto_reset

import citadels_sim as cs
from benchmarks.measuring import LEDUC, in_turns

COUNT, STEPS = 4096, 100


def timed(play, steps):
    def rate():
        started = time.perf_counter()
        play()
        return steps / (time.perf_counter() - started)

    play()  # this compiles
    return rate


def ours():
    games = cs.vector_env(LEDUC, COUNT, "random", autoreset_mode="SameStep")  # as pgx does
    games.reset(seed=1)
    return timed(lambda: [games.step(games.action_space.sample()) for _ in range(STEPS)], COUNT * STEPS)


def of_pgx():
    game = pgx.make("leduc_holdem")
    first = jax.jit(jax.vmap(game.init))(jax.random.split(jax.random.PRNGKey(1), COUNT))

    @jax.jit
    def step(states, key):
        key, for_actions, for_steps = jax.random.split(key, 3)
        actions = act_randomly(for_actions, states.legal_action_mask)
        return jax.vmap(auto_reset(game.step, game.init))(
            states, actions, jax.random.split(for_steps, COUNT)
        ), key

    def play():
        states, key = first, jax.random.PRNGKey(2)
        for _ in range(STEPS):
            states, key = step(states, key)
        states.observation.block_until_ready()

    return timed(play, COUNT * STEPS)


def of_pettingzoo(steps=2000):
    game, rng = pettingzoo.make("aec", "classic/leduc_holdem-v4"), np.random.default_rng(1)
    game.reset(seed=1)

    def play():
        for _ in range(steps):
            if any(game.terminations.values()):
                game.reset()
            legal = np.flatnonzero(game.last()[0]["action_mask"])
            game.step(legal[int(rng.random() * len(legal))])

    return timed(play, steps)


def rows():
    mine, *peers = in_turns(ours(), of_pgx(), of_pettingzoo())
    for name, theirs, aim in zip(("pgx", "PettingZoo"), peers, ("1×", "100×"), strict=True):
        ratio = median(np.divide(mine, theirs))
        figures = f"{median(theirs):,.0f}", f"{median(mine):,.0f}", f"{ratio:.{int(ratio < 10)}f}×"
        yield "steps of Leduc with observations, a second", name, *figures, aim
