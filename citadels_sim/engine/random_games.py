"""Games of random play, which show what a user's game does not declare."""

import random
from collections.abc import Iterator
from typing import Any

from citadels_sim.engine.game import Game
from citadels_sim.engine.machine import Status
from citadels_sim.engine.play import key_of_deal
from citadels_sim.jit.bits import members
from citadels_sim.jit.checks import GameError

SEED = 0
_MOST_STEPS = 100_000  # in all the games together


def finished_tables(game: Game, rules: Any, games: int) -> Iterator[Any]:
    chance, steps = random.Random(0), 0
    for index in range(games):
        state: Any = game.state.new()
        try:
            game.start(state, rules, key_of_deal(SEED, index))
            while state.table.status == Status.PLAYING and steps < _MOST_STEPS:
                legal = list(members(int(state.secrets[state.table.seat].legal)))
                game.step(state, rules, legal[int(chance.random() * len(legal))])
                steps += 1
        except GameError as error:
            raise error.in_game(SEED, index) from None
        if state.table.status == Status.FINISHED:
            yield state.table
