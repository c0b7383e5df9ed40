"""Best responses: the most that a player who knows a strategy can win from it."""

from typing import Any

import numpy as np

from citadels_sim.engine.policy import ActionScores, PolicyState, weigh
from citadels_sim.games.tower_of_doubt.options import Rules
from citadels_sim.games.tower_of_doubt.solver.round import RoundGame
from citadels_sim.games.tower_of_doubt.solver.rows import SHOWN
from citadels_sim.games.tower_of_doubt.solver.tree import play_moves
from citadels_sim.games.tower_of_doubt.state import State
from citadels_sim.jit.bits import count, members
from citadels_sim.jit.kernels import entry
from citadels_sim.jit.memory import address_of
from citadels_sim.jit.records import Address
from citadels_sim.strategies.scratch import thread_scratch
from citadels_sim.strategies.solver.equilibrium import best_response
from citadels_sim.strategies.solver.sequence_form import Policies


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
