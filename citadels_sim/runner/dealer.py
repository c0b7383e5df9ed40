"""One thread's means of playing a plan."""

from typing import Any

from citadels_sim.engine.kernels import Entry
from citadels_sim.runner.plan import Plan
from citadels_sim.strategies.python.advisor import failure
from citadels_sim.strategies.python.asking import StrategyFailedError


class Dealer:
    def __init__(self, plan: Plan) -> None:
        self.match, self._state = plan.match(plan.variants[0]), plan.game.state.new()

    def play(self, games: Entry[..., None], *arguments: Any) -> int:
        """Call `games(match, state, *arguments)`, and return how many real decisions that took."""
        self.match.decisions = 0
        try:
            games(self.match, self._state, *arguments)
        except StrategyFailedError:
            error = failure(self.match.index)
        else:
            return int(self.match.decisions)
        raise error
