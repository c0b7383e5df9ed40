"""A digest of the source code that decides how a game goes."""

import inspect
from functools import cache
from pathlib import Path

from citadels_sim.engine.fingerprint import digest
from citadels_sim.engine.game import Game

_PACKAGE = Path(__file__).parents[1]


@cache
def code_digest(game: Game) -> str:
    """Of the game, the engine, the strategies, and the runner that deals and adds up their games."""
    own = Path(inspect.getfile(game.state))
    layers = ["engine", "strategies", "runner"]
    groups = [sorted((_PACKAGE / layer).rglob("*.py")) for layer in layers]
    groups.append(sorted(own.parent.rglob("*.py")) if own.is_relative_to(_PACKAGE) else [own])
    return digest(sorted(digest(path.read_text("utf-8")) for group in groups for path in group))
