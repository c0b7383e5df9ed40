"""The measures of a game's length and leader."""

from citadels_sim.engine.optional.observers import Progress, round_number, score_so_far

PROGRESS = Progress("rounds", round_number, score_so_far)
