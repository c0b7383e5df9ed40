"""The tables of a game's health: the spread of lengths and scores, and how early it is decided."""

from typing import Any

import numpy as np

from citadels_sim.engine.metrics import WHOLE_WIN
from citadels_sim.engine.optional.observers import Health
from citadels_sim.runner.plan import Plan
from citadels_sim.runs.estimates import columns
from citadels_sim.runs.jobs import Rows
from citadels_sim.stats.blocks import Measured


def progress_tables(blocks: Any, deals: int, plan: Plan, confidence: float) -> dict[str, Rows]:
    """Build the tables `spread` and `leaders` from the observer's counts."""
    counts = blocks.view(Health.dtype)[:, 0]
    counts = counts[counts["games"] > 0]

    def share(part: Any, whole: Any) -> dict[str, float]:
        return columns(Measured.ratio(part, whole, deals, plan.learners).rate(confidence))

    spread = [
        {"metric": metric, "value": int(value), **share(counts[field][:, value], counts["games"] * each)}
        for metric, field, each in (("length", "lengths", 1), ("score", "scores", plan.seats))
        for value in np.flatnonzero(counts[field].sum(0))
    ]
    leaders = [
        {
            "round": int(ended),
            "games": int(counts["led"][:, ended].sum()),
            "metric": "leader_wins",
            **share(counts["leader_wins"][:, ended] / WHOLE_WIN, counts["led"][:, ended]),
        }
        for ended in np.flatnonzero(counts["led"].sum(0))
    ]
    return {"spread": spread, **({"leaders": leaders} if plan.seats > 1 and leaders else {})}
