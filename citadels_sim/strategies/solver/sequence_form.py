"""A zero-sum game for two, in sequence form (von Stengel, 1996).

A sequence is one action at one information set, together with the player's own earlier actions that lead
there. Sequence 0 is the empty one. A policy gives each sequence the chance of its last action, and a plan gives
it the product of all its chances. The first player's expected payoff is then `plan₀ · payoffs · plan₁`.

The game is kept as a short trunk and the subgames below it. Each is worked through by itself, so that its
sums stay in the processor's cache, and threads can share the work without changing any result.
"""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from citadels_sim.jit.bits import below
from citadels_sim.jit.kernels import entry
from citadels_sim.jit.memory import fetch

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
class Part:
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


def _part(choices: Sequence[Choices], subgame: Subgame) -> Part:
    stretches = list(map(Stretch, choices, subgame.sequences))
    first, second = (pair - span.start for pair, span in zip(subgame.pairs, subgame.sequences, strict=True))
    shape = [each.length for each in stretches]
    if ((first < 0) | (first >= shape[0]) | (second < 0) | (second >= shape[1])).any():
        raise ValueError("a subgame ends with a sequence that is not its own")
    amounts = np.unique(subgame.payoffs)
    codes = np.searchsorted(amounts, subgame.payoffs)
    losses = Losses(first, second, shape, codes, -amounts), Losses(second, first, shape[::-1], codes, amounts)
    return Part(stretches, losses, len(codes))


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
