"""What a runner can be given to do."""

from collections.abc import Callable
from typing import Any, Protocol

from citadels_sim.runner.plan import Plan

# Named arrays of whole numbers, so that merging parts is exact. Each part counts its "decisions".
Part = dict[str, Any]
Worker = Callable[[range], Part]
RECORDS = "records"  # the key of a part's rows for each game and seat, which are passed on and never merged


class Work(Protocol):
    """Numbered units, such as deals. What comes of each depends on nothing but its number."""

    @property
    def plan(self) -> Plan: ...

    @property
    def units(self) -> range: ...

    @property
    def games_a_unit(self) -> float: ...

    @property
    def with_records(self) -> bool: ...

    @property
    def key(self) -> str:
        """Tells it from the other work of the same run. More units at the end do not change it."""

    def new_worker(self) -> Worker:
        """For this thread alone. The first call compiles."""

    def merge(self, earlier: Part, later: Part) -> Part: ...
