"""The most that can be won from a strategy, by someone who knows it."""

from typing import Any

import numpy as np

from citadels_sim.engine.bits import count, members
from citadels_sim.engine.kernels import entry
from citadels_sim.engine.mind import Mind, Sheet, weigh
from citadels_sim.engine.records import Address
from citadels_sim.games.tower_of_doubt.options import Rules
from citadels_sim.games.tower_of_doubt.solver.round import RoundGame
from citadels_sim.games.tower_of_doubt.solver.rows import SHOWN
from citadels_sim.games.tower_of_doubt.solver.tree import play_moves
from citadels_sim.games.tower_of_doubt.state import State
from citadels_sim.strategies.equilibrium import best_response
from citadels_sim.strategies.sequence_form import Policies


def best_responses(rules: Rules, chains: Address) -> tuple[float, float]:
    game = RoundGame(rules)
    as_starter, as_second = policies_of(game, chains)
    laid_out = game.sequence_form()
    return best_response(laid_out, 0, as_second), best_response(laid_out, 1, as_starter)


def policies_of(game: RoundGame, chains: Address) -> Policies:
    """Put one row of towers for each view before the strategy, and take down its exact odds."""
    rows, state, mind, sheet = game.rows, State.new(), Mind.new(), Sheet.new()
    mind.chains = chains
    policies: tuple[list[Any], list[Any]] = [[1.0]], [[1.0]]
    for node in game.decisions:
        assert node.views
        examples, moves = node.views.example, np.array(node.moves, np.int64)
        odds = np.empty((len(examples), rows.towers))
        _weigh_rows(state, game.rules, mind, sheet, rows.faces[examples], rows.vanished, moves, odds)
        untouched = slice(node.touched, rows.ordinary)
        is_kind = rows.sights[node.seat, examples, untouched, None] == np.arange(SHOWN)
        by_kind = (odds[:, untouched, None] * is_kind).sum(1)
        by_action = np.column_stack([odds[:, list(members(node.named))], by_kind])
        is_action = np.column_stack([np.ones((len(examples), count(node.named)), bool), is_kind.any(1)])
        policies[node.seat].append(by_action[is_action])
    return np.concatenate(policies[0]), np.concatenate(policies[1])


@entry
def _weigh_rows(
    state: State, rules: Rules, mind: Mind, sheet: Sheet, faces: Any, vanished: int, moves: Any, odds: Any
) -> None:
    for row in range(len(faces)):
        play_moves(state, rules, faces, row, vanished, moves)
        weigh(state.table, state.secrets[state.table.seat], rules, mind, sheet)
        for tower in range(faces.shape[1]):
            odds[row, tower] = sheet.of[tower]
