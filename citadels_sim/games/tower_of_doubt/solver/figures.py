"""The exact figures of a game in which both players use the solution."""

from itertools import product

import numpy as np

from citadels_sim.engine.optional.solver import Exact
from citadels_sim.games.tower_of_doubt.metrics import METRICS
from citadels_sim.games.tower_of_doubt.options import Rules
from citadels_sim.games.tower_of_doubt.rules.scoring import next_starter
from citadels_sim.games.tower_of_doubt.solver.round import RoundGame
from citadels_sim.games.tower_of_doubt.words import SEATS
from citadels_sim.jit.kernels import entry
from citadels_sim.strategies.solver.equilibrium import Equilibrium


def figures(game: RoundGame, equilibrium: Equilibrium) -> list[Exact]:
    results, placements = np.zeros(3), 0.0
    for node, reach in game.reaches(equilibrium.policies):
        if not node.views:
            results += np.bincount(game.results(node) + 1, reach, len(results))
            placements += reach.sum() * (len(node.moves) - SEATS)
    loss, draw, win = map(float, results)
    of_a_round = {"starter_round_win": win + draw / 2, "round_draw": draw, "placements": float(placements)}
    return [
        Exact(
            "starter_value",
            "The starter's value in one round: a win counts +1, a draw 0 and a loss −1.",
            "rounds",
            win - loss,
            (equilibrium.low, equilibrium.high),
        ),
        Exact(
            "starter_match_win",
            "The first starter's chance of winning the game, if both use this solution in every round.",
            None,
            match_win(game.rules, win, draw),
        ),
        *(
            Exact(name, METRICS.by_name[name].help, METRICS.by_name[name].unit, value)
            for name, value in of_a_round.items()
        ),
    ]


def match_win(rules: Rules, win: float, draw: float) -> float:
    """Return seat 0's chance of winning, given the starter's in a round. Draws can repeat, so it solves equations."""
    target = int(rules.rounds_to_win)
    # A standing is both seats' chips, and the starter.
    standings = list(product(range(target), range(target), range(SEATS)))
    steps, won = np.zeros((len(standings), len(standings))), np.zeros(len(standings))
    for now, (first, second, starter) in enumerate(standings):
        for winner, chance in ((starter, win), (1 - starter, 1 - win - draw), (None, draw)):
            chips = first + (winner == 0), second + (winner == 1)
            if target in chips:
                won[now] += chance * (winner == 0)
            else:
                steps[now, standings.index((*chips, _next_starter(rules, starter, *chips)))] += chance
    return float(np.linalg.solve(np.eye(len(standings)) - steps, won)[0])


@entry
def _next_starter(rules: Rules, starter: int, chips_0: int, chips_1: int) -> int:
    return next_starter(rules, starter, chips_0, chips_1)
