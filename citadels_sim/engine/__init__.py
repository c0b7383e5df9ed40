"""What a game is, and the loop that plays one. Nothing here names a game."""
