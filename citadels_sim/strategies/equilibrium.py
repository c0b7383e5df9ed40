"""Solve a zero-sum game for two, given in sequence form (von Stengel, 1996).

A sequence is one action at one information set, together with the player's own earlier actions that lead
there. Sequence 0 is the empty one. A policy gives each sequence the chance of its last action, and a plan gives
it the product of all its chances. The first player's expected payoff is then `plan₀ · payoffs · plan₁`.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from citadels_sim.engine import waiting
from citadels_sim.engine.kernels import entry
from citadels_sim.engine.memory import fetch

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Vector = NDArray[np.float64]  # a number for each of one player's sequences
Policies = tuple[Vector, Vector]
# The sequences that have any chance, which most have not, and their chances.
Plan = tuple[NDArray[np.uint32], Vector]

_CHECK_EVERY = 20  # iterations
_AHEAD = 12  # rows of payoffs, which lie too far apart for the processor to foresee


@dataclass(frozen=True)
class Choices:
    """One player's information sets. Each comes after the one that leads to it."""

    parent: NDArray[np.uint32]  # the sequence that leads to each
    first: NDArray[np.uint32]  # each has the sequences from its entry up to the next; the last is the total

    def __post_init__(self) -> None:
        if (self.parent >= self.first[:-1]).any():
            raise ValueError("an information set comes before the one that leads to it")

    def zeros(self) -> Vector:
        return np.zeros(self.first[-1])

    def normalised(self, weights: Vector) -> Vector:
        """The policy in proportion to some weights, and uniform where they are all 0."""
        policy = self.zeros()
        _normalise(self.first, weights, policy)
        return policy

    def plan(self, policy: Vector) -> Plan:
        """It is good until the next is made."""
        whole, sequences, chances = self._room
        length = _fill_plan(self.parent, self.first, policy, whole, sequences, chances)
        return sequences[:length], chances[:length]

    @cached_property
    def _room(self) -> tuple[Vector, NDArray[np.uint32], Vector]:
        return self.zeros(), np.zeros(self.first[-1], np.uint32), self.zeros()


@dataclass(frozen=True)
class SequenceGame:
    choices: tuple[Choices, Choices]
    payoffs: "csr_array"  # to the first player, times the chance of reaching them; a row for each sequence

    @cached_property
    def _losses(self) -> "tuple[csr_array, csr_array]":
        """What each player's sequences, in rows, give to the other's."""
        return -self.payoffs, self.payoffs.T.tocsr()

    def play(self, player: int, policy: Vector, rival_gains: Vector) -> Plan:
        """Add what each of the rival's sequences gains at once against a policy."""
        plan, losses = self.choices[player].plan(policy), self._losses[player]
        _add_rows(
            losses.indptr.view(np.uint32), losses.indices.view(np.uint32), losses.data, *plan, rival_gains
        )
        return plan

    def best_response(self, player: int, rival_policy: Vector) -> float:
        """The most that a player can expect against a policy."""
        own, gains = self.choices[player], self.choices[player].zeros()
        self.play(1 - player, rival_policy, gains)
        return _best_value(own.parent, own.first, gains)

    def bounds(self, policies: Policies) -> tuple[float, float]:
        """The game's value lies between what each policy guarantees."""
        return -self.best_response(1, policies[0]), self.best_response(0, policies[1])


@dataclass(frozen=True)
class Equilibrium:
    policies: Policies
    low: float  # the game's value is proven to lie between these
    high: float


def solve(game: SequenceGame, gap: float) -> Equilibrium:
    """Policies whose bounds are at most `gap` apart.

    The method is DCFR+ (Xu and others, 2024): CFR+, with early regrets and early plans discounted. Only the
    speed rests on it, since the bounds come from exact best responses.
    """
    policies = [each.normalised(each.zeros()) for each in game.choices]
    regrets, sums, gains = ([each.zeros() for each in game.choices] for _ in range(3))
    for iteration in count(1):
        age = iteration * math.sqrt(iteration)  # `**` may round differently on another machine
        for player, own in enumerate(game.choices):
            rival = 1 - player
            _add_plan(*game.play(rival, policies[rival], gains[player]), float(iteration**4), sums[rival])
            _update(own.parent, own.first, gains[player], age / (age + 1), regrets[player], policies[player])
        if iteration % _CHECK_EVERY == 0:
            average = game.choices[0].normalised(sums[0]), game.choices[1].normalised(sums[1])
            low, high = game.bounds(average)
            # The bounds close about as fast as 1 / iteration².
            share = math.sqrt(gap / max(high - low, gap))
            waiting.report(f"Solving: the bounds are {high - low:.5f} apart", share)
            if high - low <= gap:
                break
    return Equilibrium(average, low, high)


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
def _fill_plan(parent: Any, first: Any, policy: Any, whole: Any, sequences: Any, chances: Any) -> int:
    whole[0], chances[0], length = 1.0, 1.0, 1
    for infoset in range(len(parent)):
        reach, start = whole[parent[infoset]], first[infoset]
        for sequence in range(start, first[infoset + 1]):
            chance = whole[sequence] = reach * policy[sequence]
            sequences[length], chances[length] = sequence, chance
            length += chance > 0
    return length


@entry
def _add_plan(sequences: Any, chances: Any, weight: float, sums: Any) -> None:
    for place in range(len(sequences)):
        sums[sequences[place]] += weight * chances[place]


@entry
def _add_rows(starts: Any, columns: Any, entries: Any, rows: Any, weights: Any, gains: Any) -> None:
    for number in range(len(rows)):
        coming = starts[rows[min(number + _AHEAD, len(rows) - 1)]]
        fetch(columns.ctypes.data + 4 * coming)
        fetch(entries.ctypes.data + 8 * coming)
        weight, row = weights[number], rows[number]
        for place in range(starts[row], starts[row + 1]):
            gains[columns[place]] += weight * entries[place]


@entry
def _best_value(parent: Any, first: Any, gains: Any) -> float:
    for infoset in range(len(parent) - 1, -1, -1):
        best = gains[first[infoset]]
        for sequence in range(first[infoset], first[infoset + 1]):
            best = max(best, gains[sequence])
        gains[parent[infoset]] += best
    return float(gains[0])


@entry
def _update(parent: Any, first: Any, gains: Any, discount: float, regrets: Any, policy: Any) -> None:
    """Turn the gains into regrets, and those into the next policy. The gains are left at 0."""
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
            gains[sequence] = 0.0
        if total > 0:
            for sequence in range(start, end):
                policy[sequence] = regrets[sequence] * (1 / total)
    gains[0] = 0.0
