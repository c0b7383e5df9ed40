"""A digest of the source code that decides how a game goes."""

from functools import cache
from pathlib import Path
from typing import Any

from citadels_sim.engine.fingerprint import digest, fingerprint
from citadels_sim.engine.game import Game

_PACKAGE = Path(__file__).parents[1]


@cache
def code_digest(game: Game) -> str:
    """Of the game, the engine, the strategies, and the runner that deals and adds up their games."""
    layers = ["engine", "strategies", "runner"]
    texts = [path.read_text("utf-8") for layer in layers for path in (_PACKAGE / layer).rglob("*.py")]
    return digest(sorted(map(digest, [*texts, *_own_texts(game)])))


def _own_texts(game: Game) -> list[str]:
    if game.file:
        return [game.file.text, _in_memory(game)]
    file = getattr(game.module, "__file__", None)
    if file and Path(file).is_relative_to(_PACKAGE):
        return [path.read_text("utf-8") for path in Path(file).parent.rglob("*.py")]
    return [*([Path(file).read_text("utf-8")] if file else []), _in_memory(game)]


def _in_memory(game: Game) -> str:
    """A notebook's game has no file, and any user's game may import kernels from elsewhere."""
    features = [each.compute for each in game.features.values()]
    compiled: list[Any] = [game.start, game.apply, game.resample, game.measure, *features]
    return digest(
        [fingerprint(each.function) for each in compiled],
        [list(game.features), list(game.metrics.by_name)],
        [game.scripts, game.presets, game.options, game.questions.keys(), game.player_counts],
    )
