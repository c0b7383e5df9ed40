"""Features of a card in the sanctum, and of a column to put it on."""

from citadels_sim.games.gold_fortress.features.common import FEATURES, OUT_OF_REACH
from citadels_sim.games.gold_fortress.options import Rules
from citadels_sim.games.gold_fortress.rules.known import columns_for
from citadels_sim.games.gold_fortress.state import Secret, Table
from citadels_sim.games.gold_fortress.symbols import of_each_kind, total
from citadels_sim.games.gold_fortress.words import Spirit
from citadels_sim.jit.bits import Mask, count, members
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.vectors import (
    Packs,
    SimdVector,
    excess,
    least,
    packs,
    smaller,
    true_lanes,
    vector,
    where,
)

of_spirit, of_column = FEATURES.of("spirit"), FEATURES.vector_of("column")


@kernel
def _tops_with(table: Table, rules: Rules, card: Spirit) -> Packs:
    """The symbols that would show with the card on each column."""
    return table.stand.tops - packs(table.stand.top) + rules.spirits.symbols[card]


@kernel
def _missing_with(table: Table, rules: Rules, card: Spirit) -> SimdVector:
    missing, tops = vector(OUT_OF_REACH), _tops_with(table, rules, card)
    for task in members(table.tasks.kinds):
        missing = smaller(excess(rules.treasures.symbols[task], tops), missing)
    return missing


@kernel
def _glowing_with(table: Table, rules: Rules, card: Spirit) -> Mask:
    too_few = of_each_kind(rules.power_symbols - 1)
    return true_lanes(excess(_tops_with(table, rules, card), too_few) > 0)


@of_spirit
def symbols(table: Table, secret: Secret, rules: Rules, card: Spirit) -> int:
    """The symbols that it carries."""
    return total(rules.spirits.symbols[card])


@of_spirit
def missing_at_best(table: Table, secret: Secret, rules: Rules, card: Spirit) -> float:
    """The least `missing_after` of the columns that may take it."""
    columns = columns_for(table.stand, rules, card)
    return least(where(columns, _missing_with(table, rules, card), OUT_OF_REACH))


@of_spirit
def can_glow(table: Table, secret: Secret, rules: Rules, card: Spirit) -> bool:
    """Some column that may take it has `glows_after`."""
    return _glowing_with(table, rules, card) & columns_for(table.stand, rules, card) != 0


@of_spirit
def open_columns(table: Table, secret: Secret, rules: Rules, card: Spirit) -> int:
    """How many columns may take it."""
    return count(columns_for(table.stand, rules, card))


@of_spirit
def in_sanctum(table: Table, secret: Secret, rules: Rules, card: Spirit) -> int:
    """Cards of its name in the sanctum."""
    return table.sanctum.copies[card]


@of_column
def missing_after(table: Table, secret: Secret, rules: Rules) -> SimdVector:
    """What `missing` would be with the card on this column."""
    return _missing_with(table, rules, table.chosen)


@FEATURES.set_of("column")
def glows_after(table: Table, secret: Secret, rules: Rules) -> Mask:
    """The tops would show the glow of power with the card on this column."""
    return _glowing_with(table, rules, table.chosen)


@of_column
def height(table: Table, secret: Secret, rules: Rules) -> SimdVector:
    """Cards in it."""
    return vector(table.stand.height)


@of_column
def top_symbols(table: Table, secret: Secret, rules: Rules) -> SimdVector:
    """The symbols on its top card, or 0 if it is empty."""
    return excess(packs(table.stand.top), 0)
