"""Draws of the hidden state, weighed by how likely each makes the rivals' earlier choices.

By Bayes' rule, a state's weight is the product of the odds that each rival's policy gives to what that rival did.
States are drawn by rejection, against the largest weight in a pilot sample (Caffo, Booth and Davison, 2002).
"""

from functools import cache
from typing import Any

from citadels_sim.engine.game import Game
from citadels_sim.engine.optional.positions import NO_MORE_CHOICES
from citadels_sim.engine.play import WorkerContext
from citadels_sim.engine.policy import weigh
from citadels_sim.engine.positions.position import Knowledge, draw_state
from citadels_sim.engine.rng import Key, draw_fraction, restart
from citadels_sim.jit.bits import count, several
from citadels_sim.jit.kernels import Entry, kernel, specialised
from citadels_sim.jit.memory import at, call
from citadels_sim.jit.records import Address
from citadels_sim.strategies.scratch import Inference

_SLIP = 0.002  # the chance that a rival chooses at random, so that no position is impossible
# A state takes at most this many tries on average. The ceiling is lowered to fit, so the likeliest count too little.
_MOST_TRIES = 200


def recall_address(game: Game) -> Address:
    return game.positions.recall.address if game.positions and game.positions.recall else 0


@kernel
def _draw(inference: Inference, state: Any, past: Any, rules: Any, context: WorkerContext) -> float:
    """Draw a state that fits what is known, and return its weight."""
    draw_state(state, at(Knowledge, inference.known), rules, inference.rng)
    weight, number = 1.0, 0
    while inference.recall:
        action = call(inference.recall, past, state, rules, number)
        if action == NO_MORE_CHOICES:
            break
        seat, number = past.table.seat, number + 1
        secret = past.secrets[seat]
        if seat != state.table.seat and several(secret.legal):
            weigh(past.table, secret, rules, context.policies[seat], inference.odds)
            weight *= inference.odds.of[action] + _SLIP / count(secret.legal)
    return weight


def _infer(inference: Inference, state: Any, past: Any, rules: Any, context: WorkerContext, key: Key) -> None:
    restart(inference.rng, key)
    largest, total, draws = 0.0, 0.0, 0
    while True:
        weight = _draw(inference, state, past, rules, context)
        largest, total, draws = max(largest, weight), total + weight, draws + 1
        if draws == inference.pilot_draws:
            inference.ceiling, inference.pilot_draws = min(largest, _MOST_TRIES * total / draws), 0
            return
        if not inference.pilot_draws and weight >= inference.ceiling * draw_fraction(inference.rng):
            return


@cache
def infer_for(game: Game) -> Entry[..., None]:
    """Return `infer(inference, state, past, rules, context, key)`, which draws `state` and uses `past` as scratch.

    The rivals' policies are the context's. While `pilot_draws` is set, a call only finds the ceiling, and clears that.
    """
    return specialised(_infer, {"state": game.state, "past": game.state, "rules": game.rules}, {})
