"""The rules that are known: from the publisher's FAQ and, where it says so, from one player's review."""

from citadels_sim.engine.components.piles import remove
from citadels_sim.engine.events import note
from citadels_sim.games.gold_fortress.narration import Event
from citadels_sim.games.gold_fortress.options import Rules
from citadels_sim.games.gold_fortress.rules.places import (
    all_columns,
    put_on_altar,
    put_on_top,
    put_under,
    take_top,
)
from citadels_sim.games.gold_fortress.state import Stand, State, Table
from citadels_sim.games.gold_fortress.words import Column, Payment, Spirit, Treasure
from citadels_sim.jit.bits import Mask, members
from citadels_sim.jit.kernels import kernel


@kernel
def columns_for(stand: Stand, rules: Rules, card: Spirit) -> Mask:
    """FAQ 1: a column never holds two cards of one name, even if the first is covered."""
    return all_columns(rules) & ~stand.holding[card]


@kernel
def welcomable(table: Table) -> Mask:
    """The cards of the sanctum that some column may take."""
    return table.sanctum.kinds & ~table.stand.in_every_column


@kernel
def welcome(state: State, rules: Rules, card: Spirit, column: Column) -> None:
    remove(state.table.sanctum, card)
    put_on_top(state.table.stand, rules, column, card)
    note(state, Event.WELCOME, (card, column))


@kernel
def gain(state: State, rules: Rules, task: Treasure, payment: Payment) -> None:
    """FAQ 3: only cards that topped their columns when the action began go to the altar."""
    remove(state.table.tasks, task)
    offering = put_on_altar(state.table, task)
    for column in members(payment):
        card = take_top(state.table.stand, rules, column)
        put_under(offering, card)
        note(state, Event.GAIN, (task, card))


@kernel
def is_won(table: Table, rules: Rules) -> bool:
    """From the review."""
    return table.gained == rules.treasures_to_win


@kernel
def is_perfect(table: Table, rules: Rules) -> bool:
    """From the review."""
    return is_won(table, rules) & (table.mana_left >= rules.perfect_cards_left)
