"""Positions: what one seat knows at one decision, as a file and as a place to start games from."""
