"""The `Work` protocol, which every kind of work implements."""

from collections.abc import Callable
from typing import Any, Protocol

from citadels_sim.runner.plan import Plan

# A part is named arrays of whole numbers, so that merging is exact. Each part counts its "decisions".
Part = dict[str, Any]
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

    @property
    def key(self) -> str:
        """A key that tells this work from the rest of its run. More units at the end do not change it."""

    def new_worker(self) -> Worker:
        """Make a worker for this thread alone. The first call compiles."""

    def merge(self, earlier: Part, later: Part) -> Part: ...
