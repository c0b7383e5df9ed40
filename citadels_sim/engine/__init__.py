"""The definition of a game, and the loop that plays one. Nothing here names a particular game."""
