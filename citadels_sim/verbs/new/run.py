"""The verb `new`, which writes a commented file to start from. The file works without editing."""

import json
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from citadels_sim.catalogue import find_game
from citadels_sim.engine.game import Game
from citadels_sim.inputs import values
from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.files import user_path, write_new_file
from citadels_sim.inputs.names import look_up
from citadels_sim.verbs.new import templates
from citadels_sim.verbs.new.templates import SHEET_FORMATS

_EXAMPLES = Path(__file__).parents[2] / "examples"


@dataclass(frozen=True)
class Kind:
    endings: tuple[str, ...]
    files: Callable[[Any, Path], Mapping[Path, str | bytes]]  # it gets what `find` returns
    find: Callable[[str], object] = find_game


def _find_example(name: str) -> Path:
    return look_up(
        name,
        {each.stem.replace("_", "-"): each for each in sorted(_EXAMPLES.glob("[a-z]*.py"))},
        "example game",
    )


def _card_files(game: Game, path: Path) -> dict[Path, bytes]:
    """A game with several card lists gets a file for each, such as `mine-spells.csv`."""
    if not game.card_files:
        raise InputError(f"{game.title} has no cards.")
    has_several = len(game.card_files) > 1
    paths = {name: path.with_stem(f"{path.stem}-{name}") if has_several else path for name in game.card_files}
    write = SHEET_FORMATS[path.suffix.lower()]
    return {each: write(templates.cards(game, name, paths)) for name, each in paths.items()}


def _game_files(example: Path, path: Path) -> dict[Path, str | bytes]:
    """An example's cards are copied too, under the new game's name."""
    source, cards, copy = (
        templates.own_game(example, path),
        example.with_suffix(".csv"),
        path.with_suffix(".csv"),
    )
    if not cards.is_file():
        return {path: source}
    return {
        path: source.replace(f'"{cards.name}"', json.dumps(copy.name, ensure_ascii=False)),
        copy: cards.read_bytes(),
    }


KINDS = {
    "strategy": Kind((".toml",), lambda game, path: {path: templates.strategy(game, path)}),
    "rules": Kind((".toml",), lambda game, path: {path: templates.rules(game, path)}),
    "cards": Kind(tuple(SHEET_FORMATS), _card_files),
    "position": Kind((".toml",), lambda game, path: {path: templates.position(game, path)}),
    "study": Kind((".toml",), lambda game, path: {path: templates.study(game, path)}),
    "game": Kind((".py",), _game_files, _find_example),
}


def new(kind: str, game: str, file: str | os.PathLike[str]) -> list[Path]:
    """Write a file to start from, and return the paths of the new files.

    Args:
        kind: It is "strategy", "rules", "cards", "position", "study" or "game".
        game: The game that the file is for. For a new game, it is the example to copy: "night-market", "hearts",
            "goofspiel" or "liars-dice" in plain Python, and "leduc", "kit-hearts" or "market" on the kit.
        file: Its name. A game with several card lists gets a file for each.
    """
    chosen = look_up(kind, KINDS, "kind of file")
    found = chosen.find(game)
    if not isinstance(file, str | os.PathLike) or user_path(file).suffix.lower() not in chosen.endings:
        raise InputError(f"name a file that ends in {' or '.join(chosen.endings)}, not {values.shown(file)}.")
    written: list[Path] = []
    try:
        for path, content in chosen.files(found, user_path(file)).items():
            write_new_file(path, content)
            written.append(path)
    except InputError:
        for path in written:  # files left behind would block another try
            path.unlink()
        raise
    return written
