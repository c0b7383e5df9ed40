"""The compiler of Python functions to native code, built on Numba. Nothing here knows what a game is."""
