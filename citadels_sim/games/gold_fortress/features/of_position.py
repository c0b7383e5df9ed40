"""Features of the position, for any decision."""

from citadels_sim.games.gold_fortress.features.common import FEATURES, OUT_OF_REACH
from citadels_sim.games.gold_fortress.options import Rules
from citadels_sim.games.gold_fortress.rules.assumed import has_glow_of_power, has_room_for_task
from citadels_sim.games.gold_fortress.state import Secret, Table
from citadels_sim.games.gold_fortress.symbols import lacking, total
from citadels_sim.jit.bits import members

feature = FEATURES.of_position


@feature
def mana_left(table: Table, secret: Secret, rules: Rules) -> int:
    """Cards in the mana deck."""
    return table.mana_left


@feature
def treasures_left(table: Table, secret: Secret, rules: Rules) -> int:
    """Cards in the treasure deck."""
    return table.treasures_left


@feature
def to_go(table: Table, secret: Secret, rules: Rules) -> int:
    """Treasures that the altar lacks for a win."""
    return rules.treasures_to_win - table.gained


@feature
def tasks(table: Table, secret: Secret, rules: Rules) -> int:
    """How many tasks there are."""
    return table.tasks.cards


@feature
def room_for_task(table: Table, secret: Secret, rules: Rules) -> bool:
    """There are fewer than `max_tasks` tasks, and the treasure deck has a card."""
    return has_room_for_task(table, rules)


@feature
def glowing(table: Table, secret: Secret, rules: Rules) -> bool:
    """The tops show the glow of power."""
    return has_glow_of_power(rules, table.stand.tops)


@feature
def missing(table: Table, secret: Secret, rules: Rules) -> int:
    """The symbols that the tops lack for the nearest task, or 99 with no task."""
    least = OUT_OF_REACH
    for task in members(table.tasks.kinds):
        least = min(least, total(lacking(table.stand.tops, rules.treasures.symbols[task])))
    return least


@feature
def stand_size(table: Table, secret: Secret, rules: Rules) -> int:
    """Cards in all the columns."""
    cards = 0
    for column in range(rules.columns):
        cards += table.stand.height[column]
    return cards
