"""Strategies that work in any game: scripts, tree search, Python functions and the solver."""
