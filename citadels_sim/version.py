__version__ = "0.3.0"

# It goes up whenever a change outside the games' own folders makes the same seed give another game.
ENGINE_VERSION = 1
