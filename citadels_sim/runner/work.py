"""The protocols that every kind of work implements, and the `Dealer` with which one thread plays it."""

import ctypes
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

import numpy as np

from citadels_sim.engine.play import naming_the_game
from citadels_sim.jit.memory import address_of
from citadels_sim.runner.plan import Plan
from citadels_sim.strategies.python.bridge import StrategyFailedError, failure

# A part is named arrays of whole numbers, so that merging is exact. Each part counts its "decisions".
Part = dict[str, Any]
# For some of a part's arrays, what each place on the last axis holds. A place that nobody reads has an empty label.
Labels = Mapping[str, Sequence[str]]
Worker = Callable[[range], Part]
RECORDS = "records"  # the key of a part's rows for each game and seat, which are passed on and never merged


class Work(Protocol):
    """Work is a range of numbered units, such as deals. The result of each depends only on its number."""

    @property
    def plan(self) -> Plan: ...

    @property
    def units(self) -> range: ...

    @property
    def games_a_unit(self) -> float: ...

    @property
    def with_records(self) -> bool: ...

    def new_worker(self) -> Worker:
        """Make a worker for this thread alone. The first call compiles."""

    def merge(self, earlier: Part, later: Part) -> Part: ...


class Piece(Work, Protocol):
    """A piece is work that counts towards a result, and whose progress a saved run keeps."""

    @property
    def key(self) -> str:
        """The name of this kind of work, and what tells it from the rest of its run. More units do not change it."""

    @property
    def labels(self) -> Labels:
        """The labels of any arrays whose shape follows the game's metrics."""


def bytes_of(record: Any) -> Any:
    """Return an array that lies over a record."""
    return np.ctypeslib.as_array((ctypes.c_uint8 * record.dtype.itemsize).from_address(address_of(record)))


class Dealer:
    """A dealer holds the context and the state with which one thread plays a plan."""

    def __init__(self, plan: Plan) -> None:
        self._seated = plan.variants[0].in_deal(0)
        self.context, self.state = plan.context(plan.variants[0]), plan.game.state.new()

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
                games(self.context, self.state, *arguments)
        except StrategyFailedError:
            error = failure(self.context.index)
        else:
            return int(self.context.decisions)
        raise error
