"""What the features share."""

from citadels_sim.engine.features import Features

FEATURES = Features()

OUT_OF_REACH = 99
