"""The rules of Gold Fortress: first those that our source gives, and then those that we assume."""

from citadels_sim.games.gold_fortress.options import Rules
from citadels_sim.games.gold_fortress.state import PLAYER, Offering, Stand, State, Table
from citadels_sim.games.gold_fortress.symbols import Symbols, covers, has_of_one_kind
from citadels_sim.games.gold_fortress.words import (
    NO_CARD,
    Column,
    Decision,
    Event,
    Move,
    Payment,
    Spirit,
    Treasure,
)
from citadels_sim.kit import (
    Status,
    ask,
    below,
    bit,
    copy,
    end_game,
    entry,
    has,
    kernel,
    members,
    note,
    restart,
    shuffle,
)
from citadels_sim.kit.advanced import Key, Mask, add, branch, only_if, remove

# Moving cards between the places on the table. Nothing here says when that is allowed.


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


# The rules that are known: from the publisher's FAQ and, where it says so, from one player's review.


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


# The rules that are assumed, because the manual is not public. The published game may differ in any.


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


# The step machine: the way from each choice to the next decision.


@entry
def start(state: State, rules: Rules, key: Key) -> None:
    set_up(state, rules, key)
    begin_turn(state, rules)


@kernel
def begin_turn(state: State, rules: Rules) -> None:
    table = state.table
    note(state, Event.TURN, (table.turns + 1, table.mana_left, table.gained))
    moves = legal_moves(table, rules)
    ask(state, PLAYER, Decision.TURN, moves)
    if moves == 0:
        note(state, Event.STUCK, (table.gained,))
        end_game(state, Status.FINISHED, 0)


@kernel
def apply(state: State, rules: Rules, action: int) -> None:
    table, decision = state.table, state.table.decision
    if decision == Decision.TURN:
        _begin_action(state, rules, action)
    elif decision == Decision.WELCOME:
        table.chosen = action
        ask(state, PLAYER, Decision.COLUMN, columns_for(table.stand, rules, action))
    elif decision == Decision.COLUMN:
        welcome(state, rules, table.chosen, action)
        refill_sanctum(state)
        _end_turn(state, rules, Move.WELCOME)
    elif decision == Decision.GAIN:
        table.chosen = action
        ask(state, PLAYER, Decision.PAY, payments_for(table.stand, rules, action))
    else:
        gain(state, rules, table.chosen, action)
        _end_turn(state, rules, Move.GAIN)


@kernel
def _begin_action(state: State, rules: Rules, move: int) -> None:
    if move == Move.WELCOME:
        ask(state, PLAYER, Decision.WELCOME, welcomable(state.table))
    elif move == Move.GAIN:
        ask(state, PLAYER, Decision.GAIN, gainable(state.table, rules))
    else:
        draw_task(state)
        _end_turn(state, rules, Move.REVEAL)


@kernel
def _end_turn(state: State, rules: Rules, move: int) -> None:
    table = state.table
    table.turns += 1
    table.just_revealed = move == Move.REVEAL
    if is_won(table, rules):
        note(state, Event.PERFECT_WIN if is_perfect(table, rules) else Event.WIN, (table.mana_left,))
        end_game(state, Status.FINISHED, bit(PLAYER))
    else:
        begin_turn(state, rules)
