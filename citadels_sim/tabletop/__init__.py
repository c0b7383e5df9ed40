"""Games in plain Python, which run at compiled speed. The names in `__all__` are public: see docs/your-game.md."""

from citadels_sim.engine.options import number, switch
from citadels_sim.tabletop.decks import Card, Cards
from citadels_sim.tabletop.pieces import (
    EVERYONE,
    NOBODY,
    OTHERS,
    OWNER,
    Game,
    Player,
    Players,
    Zone,
    announce,
    choice,
    feature,
    metric,
    secret,
)

__all__ = [
    "EVERYONE",
    "NOBODY",
    "OTHERS",
    "OWNER",
    "Card",
    "Cards",
    "Game",
    "Player",
    "Players",
    "Zone",
    "announce",
    "choice",
    "feature",
    "metric",
    "number",
    "secret",
    "switch",
]
