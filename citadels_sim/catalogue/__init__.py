"""The catalogue of games: those that are built in, those that a user has registered, and those in files."""

import os
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path

from citadels_sim.catalogue.declarations import check_declarations
from citadels_sim.catalogue.guards import with_checked_steps
from citadels_sim.catalogue.identity import Identity
from citadels_sim.catalogue.trial import explaining_the_compiler, try_out
from citadels_sim.engine.game import Game, GameFile
from citadels_sim.engine.piles import holds_a_pile
from citadels_sim.engine.views import every_field
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.files import input_path, read_text
from citadels_sim.inputs.names import find, look_up, normal
from citadels_sim.strategies.python.decorator import run_file

_HINT = "See `citadels-sim games`. Name a game of your own by its .py file, or `kit.register` it first."
_MOST_KEPT = 16
_registered: dict[str, Game] = {}
_from_files: dict[tuple[GameFile, str], Game] = {}  # by file and digest, so that none is tried out twice


def built_in_games() -> list[Game]:
    """They are imported on first use, since they are written on the kit, and the kit offers `register`."""
    return list(import_module("citadels_sim.games").GAMES)


def all_games() -> list[Game]:
    return [*built_in_games(), *_registered.values()]


def register(game: Game) -> None:
    """Let every verb find a game of your own by its name, in place of any that had that name before.

    It is compiled first, and plays a few games at random.

    Raises:
        InputError: If it is wrongly declared, does not compile, or asks what cannot be answered.
    """
    others = [each for each in all_games() if each is not _registered.get(_key(game))]
    try_out(game := _checked(game, others))
    _registered[_key(game)] = game


def find_game(name: str | os.PathLike[str]) -> Game:
    """Find a game by its name or its file. A file is run, as any program would be."""
    if is_game_file(name):
        return _game_in(input_path(name))
    if isinstance(name, Game):
        raise InputError(f'`kit.register` the game, and then give its name, "{name.name}".')
    by_name = {alias: game for game in all_games() for alias in (game.name, *game.aliases)}
    found = look_up(name, by_name, "game", _HINT)
    if found.is_built_in:
        return found
    Identity(found).check_is_current()
    if (fresh := _holding_its_cards(found)).card_files != found.card_files:
        try_out(fresh)
        _registered[_key(fresh)] = found = fresh
    return found


def is_game_file(name: object) -> bool:
    return isinstance(name, str | os.PathLike) and os.fspath(name).lower().endswith(".py")


def _game_in(path: Path) -> Game:
    """Run the file afresh, so that a change to it or to anything that it reads takes effect at once."""
    file = GameFile(str(path), read_text(path))
    with error_context(path):
        identity = Identity(game := _run(file))
        if (key := (file, identity.digest)) not in _from_files:
            if Identity(_run(file)).of_kernels != identity.of_kernels:
                raise InputError(
                    "its kernels name a value that changes each time that the file is run, such as a shuffled array. "
                    "Draw from the state's Stream in `start`, so that every game can be played again."
                )
            try_out(game)
            if len(_from_files) == _MOST_KEPT:
                del _from_files[next(iter(_from_files))]
            _from_files[key] = game
        return _from_files[key]


def _run(file: GameFile) -> Game:
    game = run_file(Path(file.name), file.text).get("GAME")
    if not isinstance(game, Game):
        raise InputError("this file has no `GAME = Game(…)`.")
    return _checked(replace(game, file=file), built_in_games())


def _key(game: Game) -> str:
    if not isinstance(game, Game):
        raise InputError(f"expected a `kit.Game`, not {type(game).__name__}. A file needs no registering.")
    return normal(game.name)


def _checked(game: Game, others: list[Game]) -> Game:
    """Check how a game is declared, and return it with the checks that it is to be played with."""
    check_declarations(game)
    for other in others:
        for name in (game.name, *game.aliases):
            if find(name, [other.name, *other.aliases]):
                raise InputError(f'the name "{name}" is taken by {other.title}.')
    game = with_checked_steps(_holding_its_cards(_with_cards_in_place(game)))
    with explaining_the_compiler():
        Identity(game).check_is_current()
    return game


def _with_cards_in_place(game: Game) -> Game:
    """Look for the card files beside the game's own file, and fill in what follows from them."""
    home = game.file.name if game.file else game.start.function.__globals__.get("__file__", "")
    folder = Path(home).parent  # a notebook has no file, so this is the working folder
    files = {
        name: replace(each, built_in=input_path(each.built_in, folder))
        for name, each in game.card_files.items()
    }
    view, given = game.view, game.intervention
    if len(files) == 1 and view is every_field and holds_a_pile(game.state.dtype):
        view = partial(every_field, kind=next(iter(files.values())).kind)
    if given and not given.kind:
        given = replace(given, kind=files[given.file].kind or "")
    return replace(game, card_files=files, view=view, intervention=given)


def _holding_its_cards(game: Game) -> Game:
    files = {name: replace(each, held=each.read(each.built_in)) for name, each in game.card_files.items()}
    return replace(game, card_files=files)
