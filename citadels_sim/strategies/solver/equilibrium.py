"""A solver for games in sequence form, with proven bounds on the value."""

import math
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

import numpy as np

from citadels_sim.engine import slow_work
from citadels_sim.jit.kernels import entry
from citadels_sim.strategies.solver.sequence_form import (
    Choices,
    Part,
    Policies,
    SequenceGame,
    Stretch,
    Vector,
)

# A response works back through a stretch. Given each sequence's gains, it adds each set's value to its parent's.
Response = Callable[[Stretch, Vector], None]
# A sharing applies a function to each part of a game, in any order, and returns the results in the parts' order.
Sharing = Callable[[Callable[[Part], Vector], Sequence[Part]], Iterable[Vector]]

_CHECK_EVERY = 20  # iterations


@dataclass(frozen=True)
class Equilibrium:
    policies: Policies
    low: float  # the game's value is proven to lie between these
    high: float


def solve(game: SequenceGame, gap: float, workers: int = 1) -> Equilibrium:
    """Find policies whose bounds are at most `gap` apart. They do not depend on the number of workers.

    The method is DCFR+ (Xu and others, 2024): CFR+, with early regrets and early plans discounted. Only the
    speed rests on it, since the bounds come from exact best responses.
    """
    policies = [_normalised(each, each.zeros()) for each in game.choices]
    regrets, sums = ([each.zeros() for each in game.choices] for _ in range(2))
    low, high, checked = 0.0, 0.0, 0  # the latest bounds, and their iteration
    with ThreadPoolExecutor(workers) as pool:
        share = partial(_share, pool, min(workers, len(game.parts)))
        for iteration in count(1):
            age = iteration * math.sqrt(iteration)  # `**` may round differently on another machine
            for player, rival in (0, 1), (1, 0):
                learn = partial(_learn, age / (age + 1), regrets[player], policies[player])
                _meet(game, player, learn, policies[rival], share, float(iteration**4), sums[rival])
            if iteration % _CHECK_EVERY:
                continue
            # The bounds close about as fast as 1 / iteration². They are costly, so none are computed until even
            # 1 / iteration³ would have brought them within the gap.
            if (high - low) * (checked / iteration) ** 3 <= gap:
                first, second = map(_normalised, game.choices, sums)
                low, high = -best_response(game, 1, first, share), best_response(game, 0, second, share)
                checked = iteration
            if high - low <= gap:
                break
            done = math.sqrt(gap / (high - low)) * iteration / checked
            slow_work.report(f"Solving: the bounds are {high - low:.5f} apart", done)
    return Equilibrium((first, second), low, high)


def best_response(game: SequenceGame, player: int, rival_policy: Vector, share: Sharing = map) -> float:
    """Return the most that a player can expect against a policy."""
    return _meet(game, player, _take_best, rival_policy, share, 0.0, np.zeros(len(rival_policy)))


def _meet(
    game: SequenceGame,
    player: int,
    respond: Response,
    rival_policy: Vector,
    share: Sharing,
    weight: float,
    rival_sums: Vector,
) -> float:
    """Play the rival's policy down the game and a response back up it, and return the response's value.

    On the way, the rival's plan is added to its sums with a weight.
    """
    rival = 1 - player
    trunk_plan = game.trunk[rival].zeros()
    trunk_plan[0] = 1.0
    game.trunk[rival].fill_plan(rival_policy, trunk_plan)
    rival_sums[: len(trunk_plan)] += weight * trunk_plan

    def entrance_values(part: Part) -> Vector:
        own, theirs = part.stretches[player], part.stretches[rival]
        gains, plan = own.zeros(), theirs.zeros()
        plan[theirs.length :] = trunk_plan[theirs.entrances]
        played = theirs.fill_plan(rival_policy, plan)
        part.losses[rival].add(plan, played, weight, rival_sums[theirs.sequences], gains)
        respond(own, gains)
        return gains[own.length :].copy()

    values = np.concatenate(list(share(entrance_values, game.parts)))
    entrances = np.concatenate([part.stretches[player].entrances for part in game.parts])
    gains = game.trunk[player].zeros()
    np.add.at(gains, entrances[::-1], values[::-1])  # from the last set to the first, as within a stretch
    respond(game.trunk[player], gains)
    return float(gains[0])


def _share(
    pool: ThreadPoolExecutor, workers: int, work: Callable[[Part], Vector], parts: Sequence[Part]
) -> list[Vector]:
    """Give each worker, this thread included, the largest part that is left.

    `pool.map` would leave the largest for last, and wake a thread for every part.
    """
    left, done = iter(sorted(range(len(parts)), key=lambda number: -parts[number].size)), {}

    def serve() -> None:
        for number in left:
            done[number] = work(parts[number])

    others = [pool.submit(serve) for _ in range(workers - 1)]
    serve()
    for each in others:
        each.result()
    return [done[number] for number in range(len(parts))]


def _normalised(choices: Choices, weights: Vector) -> Vector:
    """Return the policy that is proportional to some weights, and uniform where they are all 0."""
    policy = choices.zeros()
    _normalise(choices.first, weights, policy)
    return policy


def _take_best(stretch: Stretch, gains: Vector) -> None:
    _add_best(stretch.parent, stretch.first, gains)


def _learn(discount: float, regrets: Vector, policy: Vector, stretch: Stretch, gains: Vector) -> None:
    own = stretch.sequences
    _update(stretch.parent, stretch.first, gains, discount, regrets[own], policy[own])


@entry
def _normalise(first: Any, weights: Any, policy: Any) -> None:
    policy[0] = 1.0
    for infoset in range(np.uint32(len(first) - 1)):
        start, end, total = first[infoset], first[infoset + 1], 0.0
        for sequence in range(start, end):
            total += weights[sequence]
        for sequence in range(start, end):
            policy[sequence] = weights[sequence] / total if total > 0 else 1 / (end - start)


@entry
def _add_best(parent: Any, first: Any, gains: Any) -> None:
    for infoset in range(len(parent) - 1, -1, -1):
        best = gains[first[infoset]]
        for sequence in range(first[infoset], first[infoset + 1]):
            best = max(best, gains[sequence])
        gains[parent[infoset]] += best


@entry
def _update(parent: Any, first: Any, gains: Any, discount: float, regrets: Any, policy: Any) -> None:
    """Turn the gains into regrets, and those into the next policy."""
    for infoset in range(len(parent) - 1, -1, -1):
        start, end, value, is_reached = first[infoset], first[infoset + 1], 0.0, False
        for sequence in range(start, end):
            value += policy[sequence] * gains[sequence]
            is_reached |= gains[sequence] != 0
        if not is_reached:
            continue
        gains[parent[infoset]] += value
        total = 0.0
        for sequence in range(start, end):
            regrets[sequence] = max(discount * regrets[sequence] + gains[sequence] - value, 0.0)
            total += regrets[sequence]
        if total > 0:
            for sequence in range(start, end):
                policy[sequence] = regrets[sequence] * (1 / total)
