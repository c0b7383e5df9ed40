"""A digest of the source code. Equal digests mean equal results, but unequal ones may mean only a new comment."""

from functools import cache
from pathlib import Path
from typing import Any

from citadels_sim.engine.game import Game
from citadels_sim.jit.digests import digest, fingerprint

_PACKAGE = Path(__file__).parents[1]


@cache
def code_digest(game: Game) -> str:
    """Return a digest of this package's code, and of a user's own game."""
    return digest(sorted(map(digest, [*_package_texts(), *_own_texts(game)])))


@cache
def package_digest() -> str:
    return digest(sorted(map(digest, _package_texts())))


@cache
def _package_texts() -> list[str]:
    return [path.read_text("utf-8") for path in _PACKAGE.rglob("*.py")]


def _own_texts(game: Game) -> list[str]:
    if game.file:
        return [game.file.text, _in_memory(game)]
    file = getattr(game.module, "__file__", None)
    if file and Path(file).is_relative_to(_PACKAGE):
        return [game.name]
    return [*([Path(file).read_text("utf-8")] if file else []), _in_memory(game)]


def _in_memory(game: Game) -> str:
    """Digest the game's objects, since a notebook's game has no file and any game may import kernels from elsewhere."""
    features = [each.compute for each in game.features.values()]
    compiled: list[Any] = [game.start, game.apply, game.resample, game.measure, *features]
    return digest(
        [fingerprint(each.function) for each in compiled],
        [list(game.features), list(game.metrics.by_name)],
        [game.scripts, game.presets, game.options, game.questions.keys(), game.player_counts],
    )
