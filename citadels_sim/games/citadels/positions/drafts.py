"""Every way in which a round's draft could have gone, so as to keep those that fit a position."""

from collections.abc import Sequence
from itertools import permutations, product
from typing import Any

import numpy as np

from citadels_sim.engine.machine import Seat
from citadels_sim.games.citadels.options import NEVER, Rules
from citadels_sim.jit.bits import Mask, bit, has, members


def steps_of(rules: Rules, first_picker: Seat, seat: Seat) -> tuple[list[int], list[int]]:
    """Return the steps of the draft at which a seat picks, and those at which it sets a character aside."""
    place = (seat - first_picker) % int(rules.seats)
    own = [step for step in range(rules.draft_steps) if rules.draft_place[step] == place]
    aside = [step for step in own if has(rules.set_aside_steps, step)]
    return [step for step in own if step not in aside], aside


class Drafts:
    """`offered` and `taken` have a row for each draft, and a set of characters for each of its steps."""

    def __init__(self, rules: Rules, face_up: Mask, first_picker: Seat) -> None:
        self._rules, self._first_picker = rules, first_picker
        pool = int(rules.all_ranks) & ~face_up
        orders = np.array(
            list(permutations(map(bit, members(pool)))), np.int16
        )  # in which cards leave the pool
        if rules.last_card_step != NEVER:  # the last player may take the first face-down card instead
            orders = np.concatenate([orders, np.column_stack([orders[:, :-1], orders[:, 0]])])
        leaving = iter(orders.T)
        left, offered, taken = pool & ~next(leaving), [], []
        for step in range(rules.draft_steps):
            if step == rules.discard_step:
                left = left & ~next(leaving)
            offered.append(left | orders[:, 0] if step == rules.last_card_step else left)
            taken.append(next(leaving))
            left = left & ~taken[-1]
        self.offered, self.taken = np.column_stack(offered), np.column_stack(taken)

    def keep(self, fitting: Any) -> bool:
        """Drop the other drafts, and return whether any is left."""
        self.offered, self.taken = self.offered[fitting], self.taken[fitting]
        return len(self.taken) > 0

    def taken_at(self, steps: Sequence[int]) -> Any:
        return self.taken[:, list(steps)].sum(1)

    def picks(self, seat: Seat) -> list[int]:
        return steps_of(self._rules, self._first_picker, seat)[0]

    def picked_by(self, seat: Seat) -> Any:
        return self.taken_at(self.picks(seat))

    def swaps(self, one: Seat, other: Seat) -> list[tuple[Any, Any]]:
        """Return each pair of what the two seats may have given to each other."""
        return [
            (self.taken[:, mine], self.taken[:, theirs])
            for mine, theirs in product(self.picks(one), self.picks(other))
        ]
