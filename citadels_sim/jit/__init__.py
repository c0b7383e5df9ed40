"""Compiles Python functions to native code with Numba. Nothing here knows what a game is."""
