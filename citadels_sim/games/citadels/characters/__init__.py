"""The abilities, in a file for each rank. `sets.ROLES` has each character's moves, income and build limit."""
