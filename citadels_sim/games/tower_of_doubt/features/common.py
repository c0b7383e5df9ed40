"""What the features share."""

from citadels_sim.engine.features import Features

FEATURES = Features()
