"""How far a game has got, and who leads."""

from citadels_sim.engine.watching import Course, round_number, score_so_far

COURSE = Course("rounds", round_number, score_so_far)
