"""What scripts may read, and how a guide words it. Every feature sees only the table and the deciding seat's secret."""

from citadels_sim.games.gold_fortress.options import Rules
from citadels_sim.games.gold_fortress.rules import columns_for, has_glow_of_power, has_room_for_task
from citadels_sim.games.gold_fortress.state import Secret, Table
from citadels_sim.games.gold_fortress.symbols import lacking, of_each_kind, total
from citadels_sim.games.gold_fortress.words import Payment, Spirit, Treasure
from citadels_sim.kit import Features, count, kernel, members
from citadels_sim.kit.advanced import (
    Mask,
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

FEATURES = Features()

OUT_OF_REACH = 99


# Features of a task that can be gained, and of a way to pay for it.


of_treasure, of_payment = FEATURES.of("treasure"), FEATURES.of("payment")


@of_treasure
def asks(table: Table, secret: Secret, rules: Rules, task: Treasure) -> int:
    """The symbols that it asks for."""
    return total(rules.treasures.symbols[task])


@of_treasure
def asks_for_glow(table: Table, secret: Secret, rules: Rules, task: Treasure) -> bool:
    """Any tops that cover it also show the glow of power."""
    return has_glow_of_power(rules, rules.treasures.symbols[task])


@of_payment
def cards_paid(table: Table, secret: Secret, rules: Rules, payment: Payment) -> int:
    """How many cards it takes."""
    return count(payment)


@of_payment
def heights(table: Table, secret: Secret, rules: Rules, payment: Payment) -> int:
    """Cards in the columns that it takes from."""
    cards = 0
    for column in members(payment):
        cards += table.stand.height[column]
    return cards


# Features of the position, for any decision.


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


# Features of a card in the sanctum, and of a column to put it on.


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
def _completing_with(table: Table, rules: Rules, card: Spirit) -> Mask:
    return ~true_lanes(_missing_with(table, rules, card) > 0)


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
def can_complete(table: Table, secret: Secret, rules: Rules, card: Spirit) -> bool:
    """Some column that may take it has `completes`."""
    return _completing_with(table, rules, card) & columns_for(table.stand, rules, card) != 0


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
def completes(table: Table, secret: Secret, rules: Rules) -> Mask:
    """The tops would cover a task with the card on this column."""
    return _completing_with(table, rules, table.chosen)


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


# The features that a person can see or count at the table, and a guide's words. See `verbs/guide/wording.py`.


_SHORT = (
    "To count how many symbols you are short, set the top cards of the columns against each task in turn, "
    "and take the task that lacks fewest. A card that is covered no longer counts. With no task, all options tie."
)
_GLOW = (
    "The glow of power shows when the top cards together have at least {power_symbols} symbols of one kind."
)
_COMPLETE = "A task is complete when the top cards of the columns together show all its symbols."

PHRASES = {
    "mana_left": "the mana deck has {} card(s)",
    "to_go": "the altar lacks {} treasure(s)",
    "tasks": "you have {} task(s)",
    "room_for_task": "there is room for a task|there is no room for a task",
    "glowing": "the tops show the glow of power|the tops do not show the glow of power",
    "missing": "you are {} symbol(s) short of a task",
    "stand_size": "the columns have {} card(s)",
    "asks": "with {} symbol(s)",
    "cards_paid": "of {} card(s)",
    "symbols": "with {} symbol(s)",
    "missing_at_best": "that can leave you {} symbol(s) short of a task",
    "can_complete": "can complete a task|cannot complete a task",
    "can_glow": "can leave the glow of power showing|cannot leave the glow of power showing",
    "open_columns": "that may go on {} column(s)",
    "in_sanctum": "of which the sanctum has {} card(s)",
    "missing_after": "where it leaves you {} symbol(s) short of a task",
    "completes": "where it completes a task|where it completes no task",
    "glows_after": "where it leaves the glow of power showing|where it leaves no glow of power",
    "height": "that holds {} card(s)",
    "top_symbols": "where it covers {} symbol(s)",
    **{f"about {name}": _SHORT for name in ("missing", "missing_at_best", "missing_after")},
    **{f"about {name}": _GLOW for name in ("glowing", "can_glow", "glows_after")},
    **{f"about {name}": _COMPLETE for name in ("can_complete", "completes")},
    "about room_for_task": "There is room for a task if you have fewer than {max_tasks}, and one is left to reveal.",
    "about top_symbols": "A card covers only the symbols of the old top card, and none on an empty column.",
    "decision welcome": "welcome {spirit}",
    "decision column": "put the card on {column}",
    "decision gain": "gain {task}",
    "decision pay": "make {payment}",
    "move welcome": "to welcome a spirit",
    "move reveal": "to reveal a task",
    "move gain": "to gain a task",
}
