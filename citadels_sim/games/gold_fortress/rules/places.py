"""Moving cards between the places on the table. Nothing here says when that is allowed."""

from citadels_sim.engine.components.piles import add
from citadels_sim.engine.events import note
from citadels_sim.engine.rng import Key, branch, restart, shuffle
from citadels_sim.games.gold_fortress.narration import Event
from citadels_sim.games.gold_fortress.options import Rules
from citadels_sim.games.gold_fortress.state import PLAYER, Offering, Stand, State, Table
from citadels_sim.games.gold_fortress.words import NO_CARD, Column, Spirit, Treasure
from citadels_sim.jit.bits import Mask, below, bit, only_if
from citadels_sim.jit.kernels import kernel

_MANA_STREAM, _TREASURE_STREAM = 0, 1


# The decks


@kernel
def shuffle_decks(state: State, key: Key) -> None:
    restart(state.stream, branch(key, _MANA_STREAM))
    shuffle(state.stream, state.mana_deck, state.table.mana_left)
    restart(state.stream, branch(key, _TREASURE_STREAM))
    shuffle(state.stream, state.treasure_deck, state.table.treasures_left)


@kernel
def note_decks(state: State) -> None:
    for place in range(state.table.mana_left - 1, -1, -1):
        note(state, Event.MANA_DECK, (state.mana_deck[place],))
    for place in range(state.table.treasures_left - 1, -1, -1):
        note(state, Event.TREASURE_DECK, (state.treasure_deck[place],))


@kernel
def draw_to_sanctum(state: State) -> None:
    state.table.mana_left -= 1
    card = state.mana_deck[state.table.mana_left]
    add(state.table.sanctum, card)
    note(state, Event.REFILL, (card,))


@kernel
def draw_task(state: State) -> None:
    state.table.treasures_left -= 1
    treasure = state.treasure_deck[state.table.treasures_left]
    add(state.table.tasks, treasure)
    note(state, Event.REVEAL, (treasure,))


# The stand


@kernel
def all_columns(rules: Rules) -> Mask:
    return below(rules.columns)


@kernel
def lay_out_stand(stand: Stand, rules: Rules) -> None:
    for column in range(rules.columns):
        stand.cards[column][0] = NO_CARD


@kernel
def put_on_top(stand: Stand, rules: Rules, column: Column, card: Spirit) -> None:
    stand.height[column] += 1
    stand.cards[column][stand.height[column]] = card
    stand.holding[card] |= bit(column)
    stand.in_every_column |= only_if(stand.holding[card] == all_columns(rules), bit(card))
    _show(stand, rules, column, card)


@kernel
def take_top(stand: Stand, rules: Rules, column: Column) -> Spirit:
    card = stand.cards[column][stand.height[column]]
    stand.height[column] -= 1
    stand.holding[card] &= ~bit(column)
    stand.in_every_column &= ~bit(card)
    _show(stand, rules, column, stand.cards[column][stand.height[column]])
    return card


@kernel
def _show(stand: Stand, rules: Rules, column: Column, card: Spirit) -> None:
    stand.tops += rules.spirits.symbols[card] - stand.top[column]
    stand.top[column] = rules.spirits.symbols[card]


# The altar


@kernel
def put_on_altar(table: Table, treasure: Treasure) -> Offering:
    offering = table.altar[table.gained]
    offering.treasure = treasure
    table.gained += 1
    table.scores[PLAYER] = table.gained
    return offering


@kernel
def put_under(offering: Offering, card: Spirit) -> None:
    offering.cards[offering.paid] = card
    offering.paid += 1
