"""What scripts may read. Every feature sees only the table and the deciding seat's secret."""

from citadels_sim.games.tower_of_doubt.features import of_position, of_towers
from citadels_sim.games.tower_of_doubt.features.common import FEATURES

__all__ = ["FEATURES", "of_position", "of_towers"]
