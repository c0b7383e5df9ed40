"""The list of games. Each built-in game is a package with one `GAME`, and a user may add others."""

import os
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from citadels_sim.engine.game import Game, GameFile
from citadels_sim.games import bloody_inn, citadels, gold_fortress, tower_of_doubt
from citadels_sim.games.declarations import check_declarations
from citadels_sim.games.trial import try_out
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.files import input_path, read_text
from citadels_sim.inputs.names import find, look_up, normal
from citadels_sim.strategies.python.declaring import run_file

GAMES = (citadels.GAME, tower_of_doubt.GAME, bloody_inn.GAME, gold_fortress.GAME)

_HINT = "See `citadels-sim games`. Name a game of your own by its .py file, or `kit.register` it first."
_registered: dict[str, Game] = {}


def all_games() -> list[Game]:
    return [*GAMES, *_registered.values()]


def register(game: Game) -> None:
    """Let every verb find a game of your own by its name, in place of any that had that name before.

    It is compiled first, and plays a few games at random.

    Raises:
        InputError: If it is wrongly declared, does not compile, or asks what cannot be answered.
    """
    _admit(game, [each for each in all_games() if each is not _registered.get(_key(game))])
    _registered[_key(game)] = game


def find_game(name: str | os.PathLike[str]) -> Game:
    """Find a game by its name or its file. A file is run, as any program would be."""
    if is_game_file(name):
        path = input_path(name)
        return _game_in(path, read_text(path))
    if isinstance(name, Game):
        raise InputError(f'`kit.register` the game, and then give its name, "{name.name}".')
    by_name = {alias: game for game in all_games() for alias in (game.name, *game.aliases)}
    return look_up(name, by_name, "game", _HINT)


def is_game_file(name: object) -> bool:
    return isinstance(name, str | os.PathLike) and os.fspath(name).lower().endswith(".py")


@lru_cache(maxsize=16)  # the text is part of the key, so that an edit takes effect at once
def _game_in(path: Path, text: str) -> Game:
    with error_context(path):
        game = run_file(path, text).get("GAME")
        if not isinstance(game, Game):
            raise InputError("this file has no `GAME = Game(…)`.")
        game = replace(game, file=GameFile(str(path), text))
        _admit(game, list(GAMES))
        return game


def _key(game: Game) -> str:
    if not isinstance(game, Game):
        raise InputError(f"expected a `kit.Game`, not {type(game).__name__}. A file needs no registering.")
    return normal(game.name)


def _admit(game: Game, others: list[Game]) -> None:
    check_declarations(game)
    for other in others:
        for name in (game.name, *game.aliases):
            if find(name, [other.name, *other.aliases]):
                raise InputError(f'the name "{name}" is taken by {other.title}.')
    try_out(game)
