"""One thread's means of playing one variant."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from citadels_sim.engine.play import MARKS, play_deals
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.strategies.python.advisor import failure
from citadels_sim.strategies.python.asking import StrategyFailedError

Totals = NDArray[np.int64]


class Dealer:
    def __init__(self, plan: Plan, variant: Variant) -> None:
        self.match, self._rotations = plan.match(variant), plan.rotations
        self._state, self._rules = plan.game.state.new(), variant.rules

    def play(self, deals: range, totals: Totals) -> tuple[Any, int]:
        """Add the deals to `totals`. Returns a row of marks for each game, and the number of decisions."""
        marks = np.empty((len(deals) * self._rotations, MARKS), np.int64)
        try:
            return marks, play_deals(
                self.match, self._state, self._rules, deals.start, len(deals), totals, marks
            )
        except StrategyFailedError:
            error = failure(self.match.index)
        raise error
