"""The direction of scoring. If a game does not say whether a high or a low score wins, random games show it."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from citadels_sim.engine.game import Game
from citadels_sim.engine.random_games import finished_tables
from citadels_sim.engine.rules import Ruleset
from citadels_sim.jit.bits import has

_GAMES = 300
_CLEAR = 3  # the winners' scores must be lower by this many standard errors


def score_sign(ruleset: Ruleset) -> int:
    """Return 1 if players want a high score, and -1 if they want a low one."""
    lowest_wins = ruleset.lowest_score_wins
    if lowest_wins is None:
        rules = ruleset.playable(ruleset.seats or ruleset.game.usual_players)
        lowest_wins = _do_winners_score_less(ruleset.game, rules.tobytes())
    return -1 if lowest_wins else 1


@lru_cache(maxsize=256)
def _do_winners_score_less(game: Game, packed_rules: bytes) -> bool:
    rules: Any = np.frombuffer(bytearray(packed_rules), game.rules.new().dtype)[0]
    seats, tables = range(rules.seats), list(finished_tables(game, rules, _GAMES))
    if len(tables) < 2:
        return False
    scores = np.array([[table.scores[seat] for seat in seats] for table in tables], float)
    wins = np.array([[has(table.winners, seat) for seat in seats] for table in tables], float)
    rivals = 1 if len(seats) > 1 else 0  # the axis to compare along: a lone player has only other games
    products = (
        (scores - scores.mean(rivals, keepdims=True)) * (wins - wins.mean(rivals, keepdims=True))
    ).sum(1)
    return bool(products.mean() < -_CLEAR * products.std() / math.sqrt(len(products)))
