"""What a game is: records, kernels, luck, options, the play loop. Nothing here names a game."""
