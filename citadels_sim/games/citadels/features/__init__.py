"""What scripts may read. Every feature sees only the table and the deciding seat's secret."""

from citadels_sim.games.citadels.features import (
    of_characters,
    of_colours,
    of_districts,
    of_position,
    of_seats,
)
from citadels_sim.games.citadels.features.common import FEATURES

__all__ = ["FEATURES", "of_characters", "of_colours", "of_districts", "of_position", "of_seats"]
