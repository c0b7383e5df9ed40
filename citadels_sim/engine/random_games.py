"""Games of random play, which show what a user's game does not declare."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from citadels_sim.engine.game import Game
from citadels_sim.engine.machine import Status
from citadels_sim.engine.play import key_of_deal
from citadels_sim.jit.bits import members
from citadels_sim.jit.checks import GameError

SEED = 0
_MOST_STEPS = 100_000  # in all the games together


@contextmanager
def in_random_game(index: int) -> Iterator[None]:
    """Name the game in the error of a check that fails."""
    try:
        yield
    except GameError as error:
        raise error.in_game(SEED, index) from None


def random_states(game: Game, rules: Any, games: int) -> Iterator[tuple[int, Any]]:
    """Yield each game's index and its state, at every decision and at the end."""
    chance, steps = random.Random(0), 0
    for index in range(games):
        state: Any = game.state.new()
        with in_random_game(index):
            game.start(state, rules, key_of_deal(SEED, index))
            yield index, state
            while state.table.status == Status.PLAYING and steps < _MOST_STEPS:
                legal = list(members(int(state.secrets[state.table.seat].legal)))
                game.step(state, rules, legal[int(chance.random() * len(legal))])
                steps += 1
                yield index, state


def finished_tables(game: Game, rules: Any, games: int) -> Iterator[Any]:
    tables = (state.table for _, state in random_states(game, rules, games))
    return (table for table in tables if table.status == Status.FINISHED)
