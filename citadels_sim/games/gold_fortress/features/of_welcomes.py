"""Features of a card in the sanctum, and of a column to put it on."""

from citadels_sim.engine.bits import count, has, members, only_if
from citadels_sim.engine.kernels import kernel
from citadels_sim.games.gold_fortress.features.common import FEATURES, OUT_OF_REACH, missing_for, missing_from
from citadels_sim.games.gold_fortress.options import Rules
from citadels_sim.games.gold_fortress.rules.assumed import has_glow_of_power
from citadels_sim.games.gold_fortress.rules.known import columns_for
from citadels_sim.games.gold_fortress.state import Secret, Table
from citadels_sim.games.gold_fortress.symbols import Symbols, total
from citadels_sim.games.gold_fortress.words import Column, Spirit

of_spirit, of_column = FEATURES.of("spirit"), FEATURES.of("column")


@kernel
def _tops_with(table: Table, rules: Rules, card: Spirit, column: Column) -> Symbols:
    return table.stand.tops - table.stand.top[column] + rules.spirits.symbols[card]


@of_spirit
def symbols(table: Table, secret: Secret, rules: Rules, card: Spirit) -> int:
    """The symbols that it carries."""
    return total(rules.spirits.symbols[card])


@of_spirit
def missing_at_best(table: Table, secret: Secret, rules: Rules, card: Spirit) -> int:
    """The least `missing_after` of the columns that may take it."""
    least, columns = OUT_OF_REACH, columns_for(table.stand, rules, card)
    for task in members(table.tasks.kinds):
        for column in range(rules.columns):
            tops = only_if(has(columns, column), _tops_with(table, rules, card, column))
            least = min(least, missing_for(rules, task, tops))
    return least


@of_spirit
def can_glow(table: Table, secret: Secret, rules: Rules, card: Spirit) -> bool:
    """Some column that may take it has `glows_after`."""
    glows, columns = False, columns_for(table.stand, rules, card)
    for column in range(rules.columns):
        glows |= has(columns, column) & has_glow_of_power(rules, _tops_with(table, rules, card, column))
    return glows


@of_spirit
def open_columns(table: Table, secret: Secret, rules: Rules, card: Spirit) -> int:
    """How many columns may take it."""
    return count(columns_for(table.stand, rules, card))


@of_spirit
def in_sanctum(table: Table, secret: Secret, rules: Rules, card: Spirit) -> int:
    """Cards of its name in the sanctum."""
    return table.sanctum.copies[card]


@of_column
def missing_after(table: Table, secret: Secret, rules: Rules, column: Column) -> int:
    """What `missing` would be with the card on this column."""
    return missing_from(table, rules, _tops_with(table, rules, table.chosen, column))


@of_column
def glows_after(table: Table, secret: Secret, rules: Rules, column: Column) -> bool:
    """The tops would show the glow of power with the card on this column."""
    return has_glow_of_power(rules, _tops_with(table, rules, table.chosen, column))


@of_column
def height(table: Table, secret: Secret, rules: Rules, column: Column) -> int:
    """Cards in it."""
    return table.stand.height[column]


@of_column
def top_symbols(table: Table, secret: Secret, rules: Rules, column: Column) -> int:
    """The symbols on its top card, or 0 if it is empty."""
    return total(table.stand.top[column])
