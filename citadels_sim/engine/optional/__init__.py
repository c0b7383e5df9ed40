"""What a game may offer if it wants some verbs: saves, a solver and observers."""
