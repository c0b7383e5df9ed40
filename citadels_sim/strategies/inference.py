"""Draws of the hidden state, weighed by how likely each makes the rivals' earlier choices.

By Bayes' rule, a state's weight is the product of the odds that each rival's policy gives to what that rival did.
States are drawn by rejection, against the largest weight in a pilot sample (Caffo, Booth and Davison, 2002).
"""

from functools import cache
from typing import Any

from citadels_sim.engine.game import Game
from citadels_sim.engine.hooks import NO_MORE_CHOICES
from citadels_sim.engine.machine import MAX_SEATS, BaseRules, BaseState
from citadels_sim.engine.play import WorkerContext, seat_players
from citadels_sim.engine.policy import weigh
from citadels_sim.engine.positions import Knowledge, draw_state
from citadels_sim.engine.rng import Key, Stream, branch, draw_fraction, restart
from citadels_sim.jit.bits import count, several
from citadels_sim.jit.kernels import Entry, entry, kernel, specialised
from citadels_sim.jit.memory import address_of, at, call
from citadels_sim.jit.records import Address, Record, Row, row
from citadels_sim.strategies.scratch import Inference, ThreadScratch

_SLIP = 0.002  # the chance that a rival chooses at random, so that no position is impossible
# A state takes at most this many tries on average. The ceiling is lowered to fit, so the likeliest count too little.
_MOST_TRIES = 200
PILOT_DRAWS, PILOT_KEY = 2000, 0
_MOST_SEATINGS = 4096


class InferredStart(Record):
    """A position to play on from, for one table of players."""

    known: Address
    recall: Address
    infer: Address
    strategies: int
    table_of_strategy: Row[Address] = row(MAX_SEATS)  # the policy that explains each one's earlier choices
    # The ceiling depends on who sits where. Whichever thread first needs one finds it, and all find the same.
    ceilings: Row[float] = row(_MOST_SEATINGS)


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


@entry
def start_inferred(
    state: BaseState, rules: BaseRules, key: Key, start: InferredStart, stream: Stream, context: WorkerContext
) -> None:
    """Take the place of the game's `start`, and draw the state as `advise` does."""
    rollouts, log, seating = at(ThreadScratch, context.policies[0].scratch).rollouts, state.log, 0
    inference, past = rollouts.inference, address_of(rollouts.drawn)
    inference.known, inference.recall = start.known, start.recall
    for seat in range(rules.seats):
        context.policies[seat].policy_table = start.table_of_strategy[context.strategy_of_seat[seat]]
        seating = seating * start.strategies + context.strategy_of_seat[seat]
    inference.ceiling, inference.pilot_draws = start.ceilings[seating] if seating < _MOST_SEATINGS else 0.0, 0
    if inference.ceiling == 0:
        inference.pilot_draws = PILOT_DRAWS
        _restart_policies(context, rules.seats, PILOT_KEY)
        call(start.infer, inference, state, past, rules, context, PILOT_KEY)
        if seating < _MOST_SEATINGS:
            start.ceilings[seating] = inference.ceiling
    _restart_policies(context, rules.seats, key)
    call(start.infer, inference, state, past, rules, context, key)
    state.log = log
    deal_key = branch(context.config.seed, context.index // context.rotations)
    seat_players(context, rules.seats, deal_key, context.index % context.rotations)


@kernel
def _restart_policies(context: WorkerContext, seats: int, key: Key) -> None:
    """A Python strategy draws random numbers even while it is weighed."""
    for seat in range(seats):
        restart(context.policies[seat].rng, branch(key, seat))
