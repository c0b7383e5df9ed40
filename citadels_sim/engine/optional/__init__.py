"""The optional parts of a game, which only some verbs need: saves, a solver and observers."""
