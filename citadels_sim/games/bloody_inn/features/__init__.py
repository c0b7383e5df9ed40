"""What scripts may read."""

from citadels_sim.engine.features import Features

FEATURES = Features()
