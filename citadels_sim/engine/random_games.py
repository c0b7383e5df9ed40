"""Games of random play, which show what a user's game does not declare."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import numpy as np

from citadels_sim.engine.game import Game
from citadels_sim.engine.machine import Status
from citadels_sim.engine.play import key_of_deal
from citadels_sim.inputs.errors import InputError
from citadels_sim.jit.bits import Mask, below, bit, count, has, members
from citadels_sim.jit.checks import GameError

SEED = 0
_MOST_STEPS = 100_000  # in all the games together
_GAMES, _ENOUGH = 100, 20  # to play, and to have finished
_PATIENCE = 25  # times the usual steps of a random game
_LEAST_PATIENCE = 1000  # steps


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


def ample_steps(game: Game, rules: Any) -> int:
    """Return far more steps than any game takes that its players mean to end."""
    lengths = list(Counter(index for index, _ in random_states(game, rules, _ENOUGH)).values())
    return max(_PATIENCE * int(np.median(lengths)), _PATIENCE * max(lengths) // 5, _LEAST_PATIENCE)


# Who wins together. Rivals who tie share a win, but each member of a team has the whole of the team's.


def teammates_under(game: Game, rules: bytes, usual_rules: bytes) -> Mask:
    """Under rules so easy that everyone always wins, only the usual rules can tell a team's wins from draws."""
    winners, seats = _winners_at_random(game, rules)
    if set(winners) == {below(seats)}:
        winners, seats = _winners_at_random(game, usual_rules)
    if len(winners) >= _ENOUGH and set(winners) == {below(seats)}:
        raise InputError(
            f"every player won every trial game of {game.title}. If they win together, give its Game "
            "`whole_wins=True`. If those games are draws, give it `whole_wins=False`."
        )
    return teammates(winners, seats)


@lru_cache(maxsize=256)
def _winners_at_random(game: Game, packed_rules: bytes) -> tuple[list[Mask], int]:
    """Return the winners of some games, and the number of seats. It stops once it is clear that all play alone."""
    rules: Any = np.frombuffer(bytearray(packed_rules), game.rules.new().dtype)[0]
    found, seats = [], int(rules.seats)
    for table in finished_tables(game, rules, _GAMES):
        found.append(int(table.winners))
        if any(count(each) == 1 for each in found) and len(set(_results(found, seats))) == seats:
            break
    return found, seats


def teammates(winners: Sequence[Mask], seats: int) -> Mask:
    """Return the seats that are not the first of their team. If the teams change between games, that is all of them."""
    if len(winners) < _ENOUGH:
        return 0
    results, everyone, found = _results(winners, seats), below(seats), 0
    if set(winners) <= {0, everyone}:  # if they never lose, these may as well be draws
        return everyone & ~bit(0) if 0 in winners else 0
    for seat, own in enumerate(results):
        has_beaten_others = any(has(each, seat) and each != everyone for each in winners)
        if has_beaten_others and own in results[:seat]:
            found |= bit(seat)
    is_never_alone = all(count(each) != 1 for each in winners)
    return everyone if is_never_alone and not found else found


def _results(winners: Sequence[Mask], seats: int) -> list[tuple[bool, ...]]:
    return [tuple(has(each, seat) for each in winners) for seat in range(seats)]
