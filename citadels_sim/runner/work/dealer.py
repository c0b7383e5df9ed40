"""The `Dealer`, which holds the context and the state with which one thread plays a plan."""

from collections.abc import Callable
from typing import Any

from citadels_sim.engine.play import naming_the_game
from citadels_sim.runner.plan import Plan
from citadels_sim.strategies.python.answering import failure
from citadels_sim.strategies.python.asking import StrategyFailedError


class Dealer:
    def __init__(self, plan: Plan) -> None:
        self._seated = plan.variants[0].in_deal(0)
        self.context, self._state = plan.context(plan.variants[0]), plan.game.state.new()

    def seat_players(self, seats: int) -> None:
        """Seat them in their listed order, without dealing."""
        config = self.context.config
        for seat in range(seats):
            self.context.policies[seat].policy_table = config.table_of_strategy[
                config.strategy_of_player[seat]
            ]

    def play(self, games: Callable[..., None], *arguments: Any) -> int:
        """Call `games(context, state, *arguments)`, and return how many decisions had more than one legal action."""
        self.context.decisions = 0
        try:
            with naming_the_game(self.context):
                games(self.context, self._state, *arguments)
        except StrategyFailedError:
            error = failure(self.context.index)
        else:
            return int(self.context.decisions)
        raise error
