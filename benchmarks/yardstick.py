"""OpenSpiel's C++ Hearts with four random bots. It is a different game, and serves only as a yardstick."""

import time

import pyspiel

_HEARTS = pyspiel.load_game("hearts")


def hearts_rate(games: int = 4000) -> float:
    """Whole games a second, on one core."""
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(4)]
    started = time.perf_counter()
    for seed in range(games):
        pyspiel.evaluate_bots(_HEARTS.new_initial_state(), bots, seed)
    return games / (time.perf_counter() - started)
