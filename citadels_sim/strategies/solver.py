"""The equilibrium of a zero-sum game for two, with proven bounds, and the policy that plays it."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from citadels_sim.engine import slow_work
from citadels_sim.engine.rules import Ruleset
from citadels_sim.jit.bits import below
from citadels_sim.jit.kernels import entry
from citadels_sim.jit.memory import fetch
from citadels_sim.jit.records import Address
from citadels_sim.strategies.policies import CodeStage, Reason

# A zero-sum game for two, in sequence form (von Stengel, 1996).
#
# A sequence is one action at one information set, together with the player's own earlier actions that lead
# there. Sequence 0 is the empty one. A policy gives each sequence the chance of its last action, and a plan gives
# it the product of all its chances. The first player's expected payoff is then `plan₀ · payoffs · plan₁`.
#
# The game is kept as a short trunk and the subgames below it. Each is worked through by itself, so that its
# sums stay in the processor's cache, and threads can share the work without changing any result.


Vector = NDArray[np.float64]  # a number for each of one player's sequences
Policies = tuple[Vector, Vector]
Places = NDArray[np.uint32]

# The played sequences are too scattered for the processor to predict, so the kernels prefetch this far ahead.
_ROWS_AHEAD, _SEQUENCES_AHEAD = 20, 128
_ENTRIES_IN_A_LINE = 16  # of the processor's cache


@dataclass(frozen=True)
class Choices:
    """One player's information sets. Each comes after the one that leads to it."""

    parent: Places  # the sequence that leads to each
    first: Places  # each has the sequences from its entry up to the next; the last is the total

    def __post_init__(self) -> None:
        if (self.parent >= self.first[:-1]).any():
            raise ValueError("an information set comes before the one that leads to it")

    def zeros(self) -> Vector:
        return np.zeros(self.first[-1])


@dataclass(frozen=True)
class Subgame:
    """All that may follow some public moves, or else the whole game."""

    sequences: tuple[range, range]  # each player's
    pairs: tuple[NDArray[np.int32], NDArray[np.int32]]  # the sequences with which it may end
    payoffs: Vector  # of each pair to the first player, times the chance of reaching it


class Stretch:
    """One player's choices in the trunk or in a subgame, with their sequences numbered from 0.

    After those come the entrances: a stand-in for the parent of each information set that is led to from outside.
    """

    def __init__(self, choices: Choices, sequences: range) -> None:
        start, stop = np.searchsorted(choices.first, [sequences.start, sequences.stop])
        parent = choices.parent[start:stop]
        is_entrance = parent < sequences.start
        self.sequences, self.length = slice(sequences.start, sequences.stop), len(sequences)
        self.entrances = parent[is_entrance]
        self.first = choices.first[start : stop + 1] - np.uint32(sequences.start)
        self.parent = parent - np.uint32(sequences.start)
        self.parent[is_entrance] = self.length + np.arange(len(self.entrances))

    def zeros(self) -> Vector:
        return np.zeros(self.length + len(self.entrances))

    def fill_plan(self, policy: Vector, plan: Vector) -> Places:
        """Carry a plan down from the entrances, and return the few sequences whose probability is above 0."""
        played = np.empty(self.length + 1, np.uint32)
        return played[: _fill_plan(self.parent, self.first, policy[self.sequences], plan, played)]


class Losses:
    """What each of one player's sequences gives to the rival's, in sparse rows.

    Reading these is most of the solver's work, and few amounts occur. So an entry is one small
    integer: the rival's sequence, followed by the amount's place in a list.
    """

    def __init__(self, rows: Any, columns: Any, shape: Sequence[int], codes: Any, amounts: Vector) -> None:
        self._amounts, self._code_bits = amounts, len(amounts).bit_length()
        is_small = shape[1] << self._code_bits <= 1 << 32
        self._entries = np.empty(len(codes), np.uint32 if is_small else np.int64)
        self._starts = np.bincount(rows, minlength=shape[0] + 1).cumsum(dtype=np.uint32)
        _file_in_rows(rows, columns, self._code_bits, codes, self._starts, self._entries)

    def add(self, plan: Vector, played: Places, weight: float, plan_sums: Vector, gains: Vector) -> None:
        """Add what the rival's sequences gain at once against a plan, and add the weighted plan to its sums."""
        rows = self._starts, self._entries, self._code_bits, self._amounts
        _add_rows(*rows, plan, played, weight, plan_sums, gains)


@dataclass(frozen=True)
class LaidOut:
    """A subgame, laid out for the solver."""

    stretches: Sequence[Stretch]  # by player
    losses: Sequence[Losses]
    size: int  # the number of its payoffs, which says how long it takes


class SequenceGame:
    """The trunk is the sequences before the first subgame's. No game ends in it."""

    def __init__(self, choices: Sequence[Choices], subgames: Iterable[Subgame], workers: int = 1) -> None:
        in_order = sorted(subgames, key=lambda subgame: subgame.sequences[0].start)
        with ThreadPoolExecutor(workers) as pool:
            self.choices, self.parts = choices, list(pool.map(partial(_part, choices), in_order))
        self.trunk = [
            Stretch(own, range(stretch.sequences.start))
            for own, stretch in zip(choices, self.parts[0].stretches, strict=True)
        ]


def _part(choices: Sequence[Choices], subgame: Subgame) -> LaidOut:
    stretches = list(map(Stretch, choices, subgame.sequences))
    first, second = (pair - span.start for pair, span in zip(subgame.pairs, subgame.sequences, strict=True))
    shape = [each.length for each in stretches]
    if ((first < 0) | (first >= shape[0]) | (second < 0) | (second >= shape[1])).any():
        raise ValueError("a subgame ends with a sequence that is not its own")
    amounts = np.unique(subgame.payoffs)
    codes = np.searchsorted(amounts, subgame.payoffs)
    losses = Losses(first, second, shape, codes, -amounts), Losses(second, first, shape[::-1], codes, amounts)
    return LaidOut(stretches, losses, len(codes))


@entry
def _file_in_rows(rows: Any, columns: Any, code_bits: int, codes: Any, starts: Any, entries: Any) -> None:
    """Sort the entries into sparse rows. At first, `starts` holds where each row ends."""
    for place in range(len(rows) - 1, -1, -1):
        starts[rows[place]] -= 1
        entries[starts[rows[place]]] = columns[place] << code_bits | codes[place]


# Indices are unsigned below, since Numba would otherwise test each for being negative.


@entry
def _fill_plan(parent: Any, first: Any, policy: Any, plan: Any, played: Any) -> int:
    length = 0
    for infoset in range(np.uint32(len(parent))):
        start, reach = first[infoset], plan[parent[infoset]]
        fetch(policy, start + _SEQUENCES_AHEAD)
        if reach > 0:
            for sequence in range(start, first[np.uint32(infoset + 1)]):
                chance = plan[sequence] = reach * policy[sequence]
                played[np.uint32(length)] = sequence
                length += chance > 0
    return length


@entry
def _add_rows(
    starts: Any,
    entries: Any,
    code_bits: int,
    amounts: Any,
    plan: Any,
    played: Any,
    weight: float,
    plan_sums: Any,
    gains: Any,
) -> None:
    last = len(played) - 1
    for number in range(np.uint32(len(played))):
        soon, later = played[min(number + _ROWS_AHEAD, last)], played[min(number + 2 * _ROWS_AHEAD, last)]
        fetch(entries, starts[soon])
        fetch(entries, starts[soon] + _ENTRIES_IN_A_LINE)
        fetch(starts, later)
        fetch(plan, later)
        fetch(plan_sums, later)
        row = played[number]
        chance = plan[row]
        plan_sums[row] += weight * chance
        for place in range(starts[row], starts[np.uint32(row + 1)]):
            column, code = entries[place] >> code_bits, entries[place] & below(code_bits)
            gains[np.uint32(column)] += chance * amounts[np.uint32(code)]


# A solver for games in sequence form, with proven bounds on the value.


# A response works back through a stretch. Given each sequence's gains, it adds each set's value to its parent's.
Response = Callable[[Stretch, Vector], None]
# A sharing applies a function to each part of a game, in any order, and returns the results in the parts' order.
Sharing = Callable[[Callable[[LaidOut], Vector], Sequence[LaidOut]], Iterable[Vector]]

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

    def entrance_values(part: LaidOut) -> Vector:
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
    pool: ThreadPoolExecutor, workers: int, work: Callable[[LaidOut], Vector], parts: Sequence[LaidOut]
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


# The policy `optimal`, which plays the solution of a game that has a solver.


@dataclass(frozen=True)
class Optimal:
    def stages(self, ruleset: Ruleset, parameters: Mapping[str, float]) -> dict[str, CodeStage]:
        solver = ruleset.game.solver
        assert solver

        def prepare(parent: Address) -> tuple[Address, Any]:
            return solver.advise.address, solver.book(ruleset.record(2))

        return {name: CodeStage(prepare, Reason("optimal")) for name in ruleset.game.decisions}
