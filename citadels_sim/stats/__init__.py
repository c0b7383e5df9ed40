"""Intervals and tests. Numbers in, numbers out, and no idea of a game."""
