"""A digest of the source code. Equal digests mean equal results, but unequal ones may mean only a new comment."""

from functools import cache
from pathlib import Path

from citadels_sim.engine.game import Game
from citadels_sim.games.identity import Identity
from citadels_sim.jit.digests import digest

_PACKAGE = Path(__file__).parents[1]


@cache
def code_digest(game: Game) -> str:
    """Return a digest of this package's code, and of a user's own game."""
    return digest(package_digest(), game.name if game.folder else (_text_of(game), Identity(game).digest))


@cache
def package_digest() -> str:
    return digest(sorted(digest(path.read_text("utf-8")) for path in _PACKAGE.rglob("*.py")))


def _text_of(game: Game) -> str:
    if game.file:
        return game.file.text
    file = getattr(game.module, "__file__", None)
    return Path(file).read_text("utf-8") if file else ""
