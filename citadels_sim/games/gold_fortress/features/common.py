"""The game's features, and the sums that several of them share."""

from citadels_sim.engine.bits import members
from citadels_sim.engine.features import Features
from citadels_sim.engine.kernels import kernel
from citadels_sim.games.gold_fortress.options import Rules
from citadels_sim.games.gold_fortress.state import Table
from citadels_sim.games.gold_fortress.symbols import Symbols, lacking, total
from citadels_sim.games.gold_fortress.words import Treasure

FEATURES = Features()

OUT_OF_REACH = 99


@kernel
def missing_for(rules: Rules, task: Treasure, tops: Symbols) -> int:
    return total(lacking(tops, rules.treasures.symbols[task]))


@kernel
def missing_from(table: Table, rules: Rules, tops: Symbols) -> int:
    """The symbols that these tops lack for the task that they come nearest to."""
    least = OUT_OF_REACH
    for task in members(table.tasks.kinds):
        least = min(least, missing_for(rules, task, tops))
    return least
