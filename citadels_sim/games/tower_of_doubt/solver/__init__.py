"""The exact solution of one round."""

from citadels_sim.games.tower_of_doubt.options import Rules
from citadels_sim.games.tower_of_doubt.solver.advice import advice
from citadels_sim.games.tower_of_doubt.solver.book import advise, book
from citadels_sim.games.tower_of_doubt.solver.figures import best_responses, figures
from citadels_sim.games.tower_of_doubt.solver.round import RoundGame
from citadels_sim.kit.advanced import Solution, Solver

_CHIPS = "the solver treats one round, whatever the chips"


def solve(rules: Rules, gap: float, workers: int) -> Solution:
    game = RoundGame(rules)
    equilibrium = game.equilibrium(gap, workers)
    return Solution(figures(game, equilibrium), advice(game, equilibrium.policies))


SOLVER = Solver(
    solve=solve,
    best_responses=best_responses,
    unreadable={
        "chips": _CHIPS,
        "rival_chips": _CHIPS,
        "position": "the solver treats the towers alike wherever they stand",
    },
    advise=advise,
    book=book,
)
