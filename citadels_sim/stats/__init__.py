"""Intervals, tests and ratings. This package works on numbers alone, and knows no game."""
