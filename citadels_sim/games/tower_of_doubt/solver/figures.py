"""The exact figures of a round under any two strategies, and the best response to a script."""

from itertools import product
from typing import Any

import numpy as np

from citadels_sim.games.tower_of_doubt.metrics import METRICS
from citadels_sim.games.tower_of_doubt.options import Rules
from citadels_sim.games.tower_of_doubt.rules import next_starter
from citadels_sim.games.tower_of_doubt.solver.round import SHOWN, RoundGame, play_moves
from citadels_sim.games.tower_of_doubt.state import SEATS, State
from citadels_sim.kit import count, entry, members
from citadels_sim.kit.advanced import (
    ActionScores,
    Address,
    Equilibrium,
    Exact,
    Policies,
    PolicyState,
    address_of,
    best_response,
    thread_scratch,
    weigh,
)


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


# Best responses: the most that a player who knows a strategy can win from it.


def best_responses(rules: Rules, tables: Address) -> tuple[float, float]:
    game = RoundGame(rules)
    as_starter, as_second = policies_of(game, tables)
    laid_out = game.sequence_form()
    return best_response(laid_out, 0, as_second), best_response(laid_out, 1, as_starter)


def policies_of(game: RoundGame, tables: Address) -> Policies:
    """Get a strategy's exact probabilities, by asking it about one example row of towers for each view."""
    rows, state, policy, scores = game.rows, State.new(), PolicyState.new(), ActionScores.new()
    policy.policy_table, policy.scratch = tables, address_of(thread_scratch())
    policies: tuple[list[Any], list[Any]] = [[1.0]], [[1.0]]
    for node in game.decisions:
        assert node.views
        examples, moves = node.views.example, np.array(node.moves, np.int64)
        odds = np.empty((len(examples), rows.towers))
        _weigh_rows(state, game.rules, policy, scores, rows.faces[examples], rows.vanished, moves, odds)
        untouched = slice(node.touched, rows.ordinary)
        is_kind = rows.sights[node.seat, examples, untouched, None] == np.arange(SHOWN)
        by_kind = (odds[:, untouched, None] * is_kind).sum(1)
        by_action = np.column_stack([odds[:, list(members(node.named))], by_kind])
        is_action = np.column_stack([np.ones((len(examples), count(node.named)), bool), is_kind.any(1)])
        policies[node.seat].append(by_action[is_action])
    return np.concatenate(policies[0]), np.concatenate(policies[1])


@entry
def _weigh_rows(
    state: State,
    rules: Rules,
    policy: PolicyState,
    scores: ActionScores,
    faces: Any,
    vanished: int,
    moves: Any,
    odds: Any,
) -> None:
    for row in range(len(faces)):
        play_moves(state, rules, faces, row, vanished, moves)
        weigh(state.table, state.secrets[state.table.seat], rules, policy, scores)
        for tower in range(faces.shape[1]):
            odds[row, tower] = scores.of[tower]
