"""What scripts may read. Every feature sees only the table."""

from citadels_sim.games.gold_fortress.features import of_gains, of_position, of_welcomes
from citadels_sim.games.gold_fortress.features.common import FEATURES

__all__ = ["FEATURES", "of_gains", "of_position", "of_welcomes"]
