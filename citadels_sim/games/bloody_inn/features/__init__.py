"""What scripts may read. Every feature sees only the table, which in this game is all that anybody knows."""

from citadels_sim.games.bloody_inn.features import of_cards, of_places, of_position
from citadels_sim.games.bloody_inn.features.common import FEATURES

__all__ = ["FEATURES", "of_cards", "of_places", "of_position"]
