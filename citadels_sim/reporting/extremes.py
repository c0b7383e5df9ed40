"""Wider intervals for a row that is quoted because it is the highest or the lowest."""

import math
from collections.abc import Sequence

from citadels_sim.reporting.pages import Row
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import measured
from citadels_sim.stats.extremes import widened
from citadels_sim.stats.ratios import Estimate

UNBOUNDED, RATE, CHANGE_OF_RATE = (-math.inf, math.inf), (0.0, 1.0), (-1.0, 1.0)
WIDENED = "A figure that is picked as the highest or lowest has a wider interval, if others come close to it."

FREEDOM = 63  # the degrees of freedom of a figure from blocks; a figure from single deals has more


def picked(
    run: Run, row: Row, among: Sequence[Row], bounds: tuple[float, float] = UNBOUNDED, freedom: int = FREEDOM
) -> Row:
    """Widen the row's interval to allow for its being picked from `among`, which includes it."""
    if not measured([row]):
        return row
    own, *rivals = (Estimate(each["estimate"], each["low"], each["high"]) for each in measured([row, *among]))
    if "learning" in run:
        freedom = max(run["learning"]["runs"] - 1, 1)
    found = widened(own, rivals, run["confidence"], freedom)
    return {**row, "low": max(found.low, bounds[0]), "high": min(found.high, bounds[1])}
