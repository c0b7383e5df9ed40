"""The catalogue of games: those that are built in, those that a user has registered, and those in files."""

import os
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from citadels_sim.catalogue.declarations import check_declarations, check_scripts
from citadels_sim.catalogue.guards import with_checked_steps
from citadels_sim.catalogue.identity import Identity
from citadels_sim.catalogue.trial import explaining_the_compiler, try_out
from citadels_sim.engine.game import Game, GameFile
from citadels_sim.engine.piles import holds_a_pile
from citadels_sim.engine.rules import read_rules
from citadels_sim.engine.views import every_field
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.files import input_path, read_text
from citadels_sim.inputs.names import find, look_up, normal
from citadels_sim.strategies.lookup import built_in_names, read_script
from citadels_sim.strategies.python.decorator import run_file
from citadels_sim.strategies.strategy import Strategy

_HINT = "See `citadels-sim games`. Name a game of your own by its .py file, or `kit.register` it first."
_MOST_KEPT = 16
_registered: dict[str, Game] = {}
_of_classes: dict[type, Game] = {}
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
    if is_game_class(game):
        _game_of_class(game)
        return
    others = [each for each in all_games() if each is not _registered.get(_key(game))]
    try_out(game := _checked(game, others))
    _registered[_key(game)] = game


def find_game(name: str | os.PathLike[str] | type) -> Game:
    """Find a game by its name, its file or its class. A file is run, as any program would be."""
    if isinstance(name, type):
        return _game_of_class(name)
    if is_game_file(name):
        return _game_in(input_path(name))
    if isinstance(name, Game):
        raise InputError(f'`kit.register` the game, and then give its name, "{name.name}".')
    by_name = {alias: game for game in all_games() for alias in (game.name, *game.aliases)}
    found = look_up(name, by_name, "game", _HINT)
    if found.is_built_in or found in _of_classes.values():
        return found
    Identity(found).check_is_current()
    if (fresh := _holding_its_cards(found)).card_files != found.card_files:
        try_out(fresh)
        _registered[_key(fresh)] = found = fresh
    return found


def is_game_file(name: object) -> bool:
    return isinstance(name, str | os.PathLike) and os.fspath(name).lower().endswith(".py")


def is_game_class(value: object) -> bool:
    """A game in plain Python is a class that can turn itself into a `Game`. That package lies above this one."""
    return isinstance(value, type) and hasattr(value, "_as_kit_game") and hasattr(value, "players")


def _game_of_class(declared: Any) -> Game:
    """It is translated afresh, so that a change to a global or a sheet takes effect. Its name then finds it too."""
    if not hasattr(declared, "_as_kit_game"):
        raise InputError(f"{declared.__name__} must extend `citadels_sim.tabletop.Game`.")
    game, earlier = _translated(declared, None), _of_classes.get(declared)
    if earlier and Identity(earlier).digest == Identity(game).digest:
        game = earlier
    _registered[_key(game)] = _of_classes[declared] = game
    return game


def _translated(declared: Any, file: GameFile | None) -> Game:
    game: Game = declared._as_kit_game(file)
    check_scripts(game)
    _check_name(game, built_in_games())
    for name in built_in_names(game):
        Strategy(read_script(game, name), read_rules(game, None))
    return game


def _game_in(path: Path) -> Game:
    """Run the file afresh, so that a change to it or to anything that it reads takes effect at once."""
    file = GameFile(str(path), read_text(path))
    with error_context(path):
        game, is_translated = _run(file)
        if (key := (file, (identity := Identity(game)).digest)) not in _from_files:
            if not is_translated:
                _try_out_file(game, file, identity)
            if len(_from_files) == _MOST_KEPT:
                del _from_files[next(iter(_from_files))]
            _from_files[key] = game
        return _from_files[key]


def _try_out_file(game: Game, file: GameFile, identity: Identity) -> None:
    if Identity(_run(file)[0]).of_kernels != identity.of_kernels:
        raise InputError(
            "its kernels name a value that changes each time that the file is run, such as a shuffled array. "
            "Draw from the state's Stream in `start`, so that every game can be played again."
        )
    try_out(game)


def _run(file: GameFile) -> tuple[Game, bool]:
    """Return the game, and whether it is one in plain Python. Of several classes, it is the one that none extends."""
    names = run_file(Path(file.name), file.text)
    if isinstance(game := names.get("GAME"), Game):
        return _checked(replace(game, file=file), built_in_games()), False
    own = [
        each
        for each in names.values()
        if hasattr(each, "_as_kit_game") and each.__module__ == names["__name__"]
    ]
    last = [each for each in dict.fromkeys(own) if not any(each in other.__mro__[1:] for other in own)]
    if len(last) != 1:
        raise InputError(
            "a game's file has one class that extends `tabletop.Game`, or the kit's `GAME = Game(…)`."
        )
    return _translated(last[0], file), True


def _key(game: Game) -> str:
    if not isinstance(game, Game):
        raise InputError(f"expected a `kit.Game`, not {type(game).__name__}. A file needs no registering.")
    return normal(game.name)


def _checked(game: Game, others: list[Game]) -> Game:
    """Check how a game is declared, and return it with the checks that it is to be played with."""
    check_declarations(game)
    _check_name(game, others)
    game = with_checked_steps(_holding_its_cards(_with_cards_in_place(game)))
    with explaining_the_compiler():
        Identity(game).check_is_current()
    return game


def _check_name(game: Game, others: list[Game]) -> None:
    for other in others:
        for name in (game.name, *game.aliases):
            if find(name, [other.name, *other.aliases]):
                raise InputError(f'the name "{name}" is taken by {other.title}.')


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
