"""Every row in which the towers can stand, and the views (information sets) that group those rows.

The solver numbers the towers in the order in which they are first chosen, and the vanished one last. So
an untouched tower is always the next number, and choosing one comes down to choosing how many diamonds it shows.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import permutations, product

import numpy as np
from numpy.typing import NDArray

from citadels_sim.games.tower_of_doubt.words import FRONT, NO_TOWER, SIDES, UNSEEN, turned
from citadels_sim.jit.bits import count

Integers = NDArray[np.int32]

SHOWN = UNSEEN  # an ordinary tower shows fewer diamonds than this


@dataclass(frozen=True)
class Views:
    """The rows that one player cannot tell apart, once some towers are touched.

    A view's code has these digits, from the lowest: what each touched tower shows, what the others show in
    rising order, and one more than the value that the player has seen.
    """

    of_row: Integers
    codes: Integers
    example: Integers  # a row with each view
    untouched: Integers  # by view: how many untouched towers show 0, 1 and 2
    next_sight: Integers  # by row: what the next untouched tower shows. Empty if there is none

    @cached_property
    def kinds_before(self) -> Integers:
        """For each view, and one beyond, the total number of kinds of untouched tower in the earlier views."""
        return np.concatenate([[0], np.cumsum((self.untouched > 0).sum(1))], dtype=np.int32)

    @cached_property
    def next_kind(self) -> Integers:
        """For each row, the next untouched tower's index among the kinds."""
        kinds: Integers = np.cumsum(self.untouched > 0, axis=1, dtype=np.int32)
        return kinds[self.of_row, self.next_sight] - 1

    @cached_property
    def orders(self) -> NDArray[np.float64]:
        """For each row, how many orders of the untouched towers it stands for once the next one's kind is chosen.

        A row has one particular tower in the next place, and a player who chooses that kind gets it or an equal.
        """
        untouched: Integers = self.untouched.sum(1)
        return untouched[self.of_row] / self.untouched[self.of_row, self.next_sight]


class Rows:
    """Arrays with an entry for each row of towers. Seat 0 is the starter."""

    def __init__(self, towers: Sequence[int], has_vanished: bool) -> None:
        self.towers = len(towers)
        self.ordinary = self.towers - has_vanished
        self.vanished = self.ordinary if has_vanished else NO_TOWER
        ways: Counter[tuple[int, ...]] = Counter()
        for faces, number in Counter(map(_alike, product(*map(_turns, towers)))).items():
            for row in permutations(faces):
                ways[(*row[: self.ordinary], *(_plain(count(each), 0) for each in row[self.ordinary :]))] += (
                    number
                )
        self.faces = np.array(list(ways), np.int8)
        self.chance = np.array(list(ways.values())) / ways.total()
        self.values = np.bitwise_count(self.faces).astype(np.int32)
        front = np.bitwise_count(self.faces & FRONT).astype(np.int32)
        self.sights = np.stack([front, self.values - front])[:, :, : self.ordinary]
        self.views = cache(self._views)

    def _views(self, seat: int, touched: int, looked: int) -> Views:
        sights = self.sights[seat]
        rest = np.sort(sights[:, touched:])
        seen = np.zeros(len(sights), np.int32) if looked == NO_TOWER else self.values[:, looked] + 1
        code = np.column_stack([sights[:, :touched], rest, seen]) @ SHOWN ** np.arange(self.ordinary + 1)
        # Views with equally many actions are adjacent, so that the processor can predict the solver's loops.
        kinds = (np.diff(rest) > 0).sum(1)
        _, example, of_row = np.unique(kinds << 32 | code, return_index=True, return_inverse=True)
        untouched = (rest[example, :, None] == np.arange(SHOWN)).sum(1)
        fields = of_row, code[example], example, untouched, sights[:, touched : touched + 1].ravel()
        return Views(*(each.astype(np.int32) for each in fields))


def _turns(faces: int) -> list[int]:
    return [turned(faces, quarters) for quarters in range(SIDES)]


def _alike(row: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(_plain(count(faces), count(faces & FRONT)) for faces in row)


def _plain(value: int, front: int) -> int:
    """Return one set of faces to stand for all that have this value and show this much to seat 0."""
    front = max(front, value - 2)
    return (1 << front) - 1 | (1 << value - front) - 1 << 2
