"""The rules that are assumed, because the manual is not public. The published game may differ in any."""

from citadels_sim.engine.rng import Key
from citadels_sim.games.gold_fortress.options import Rules
from citadels_sim.games.gold_fortress.rules.known import welcomable
from citadels_sim.games.gold_fortress.rules.places import (
    draw_task,
    draw_to_sanctum,
    lay_out_stand,
    note_decks,
    shuffle_decks,
)
from citadels_sim.games.gold_fortress.state import Stand, State, Table
from citadels_sim.games.gold_fortress.symbols import Symbols, covers, has_of_one_kind
from citadels_sim.games.gold_fortress.words import Move, Payment, Treasure
from citadels_sim.jit.bits import Mask, bit, has, members, only_if
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.memory import copy


@kernel
def set_up(state: State, rules: Rules, key: Key) -> None:
    table = state.table
    copy(state.mana_deck, rules.spirits.deck)
    copy(state.treasure_deck, rules.treasures.deck)
    table.mana_left, table.treasures_left = rules.spirits.cards, rules.treasures.cards
    shuffle_decks(state, key)
    note_decks(state)
    lay_out_stand(table.stand, rules)
    for _ in range(rules.sanctum):
        draw_to_sanctum(state)
    for _ in range(rules.opening_tasks):
        draw_task(state)


@kernel
def legal_moves(table: Table, rules: Rules) -> Mask:
    """A turn is one action, and there is no passing."""
    return (
        only_if(welcomable(table) != 0, bit(Move.WELCOME))
        | only_if(can_reveal(table, rules), bit(Move.REVEAL))
        | only_if(gainable(table, rules) != 0, bit(Move.GAIN))
    )


@kernel
def refill_sanctum(state: State) -> None:
    if state.table.mana_left > 0:
        draw_to_sanctum(state)


# Revealing a treasure


@kernel
def has_glow_of_power(rules: Rules, shown: Symbols) -> bool:
    return has_of_one_kind(shown, rules.power_symbols)


@kernel
def has_room_for_task(table: Table, rules: Rules) -> bool:
    return (table.tasks.cards < rules.max_tasks) & (table.treasures_left > 0)


@kernel
def can_reveal(table: Table, rules: Rules) -> bool:
    is_glowing = has_glow_of_power(rules, table.stand.tops)
    return is_glowing & has_room_for_task(table, rules) & (not table.just_revealed)


# Gaining a treasure. That it needs the glow of life and no other is known (FAQ 2), but not what that is.


@kernel
def has_glow_of_life(rules: Rules, shown: Symbols, task: Treasure) -> bool:
    return covers(shown, rules.treasures.symbols[task])


@kernel
def gainable(table: Table, rules: Rules) -> Mask:
    tasks = 0
    for task in members(table.tasks.kinds):
        tasks |= only_if(has_glow_of_life(rules, table.stand.tops, task), bit(task))
    return tasks


@kernel
def payments_for(stand: Stand, rules: Rules, task: Treasure) -> Mask:
    """Every set of tops with the glow of life for a gainable task. It may hold cards that are not needed."""
    needed, spare = 0, 0
    for column in range(rules.columns):
        is_needed = not has_glow_of_life(rules, stand.tops - stand.top[column], task)
        needed |= only_if(is_needed, bit(column))
        spare |= only_if((not is_needed) & (stand.height[column] > 0), bit(column))
    payments, extra = bit(needed | spare), spare
    while extra:
        extra = (extra - 1) & spare  # the next smaller set of spare columns
        is_enough = has_glow_of_life(rules, _paid(stand, rules, needed | extra), task)
        payments |= only_if(is_enough, bit(needed | extra))
    return payments


@kernel
def _paid(stand: Stand, rules: Rules, payment: Payment) -> Symbols:
    symbols = 0
    for column in range(rules.columns):
        symbols += only_if(has(payment, column), stand.top[column])
    return symbols
