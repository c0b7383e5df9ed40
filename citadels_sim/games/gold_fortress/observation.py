"""What a learned player sees. Each action comes with what the tops would show after it, and after a payment."""

from citadels_sim.games.gold_fortress.options import MAX_COLUMNS, Rules
from citadels_sim.games.gold_fortress.rules import columns_for, has_glow_of_power
from citadels_sim.games.gold_fortress.state import Secret, Table
from citadels_sim.games.gold_fortress.symbols import Symbols, lacking, total
from citadels_sim.games.gold_fortress.words import Column, Decision, Spirit
from citadels_sim.kit import below, bit, count, entry, kernel, members
from citadels_sim.kit.advanced import (
    Encoder,
    InputBlocks,
    Mask,
    Observation,
    begin_action,
    begin_position,
    each_of,
    flag,
    one_of,
    put,
    word,
)

_STEPS, _HEIGHTS, _DECK = 6, 8, 36  # the last value of each stands for any more too
_NO_TASK = _STEPS - 1

INPUTS = InputBlocks()
DECISION, CAN_MOVE = INPUTS.add("decision", tuple(map(word, Decision))), INPUTS.add("can", "move")
TO_GO, MANA = INPUTS.add("to go", _HEIGHTS), INPUTS.add("mana left", _DECK)
SLACK, STAND_SIZE, GLOWING = map(INPUTS.add, ("slack", "stand size", "glowing"))
IN_SANCTUM, ON_TOP, BENEATH, WELCOMED = (
    INPUTS.add(name, "spirit") for name in ("sanctum", "top", "beneath", "welcomed")
)
TASK = INPUTS.add("task", "treasure")
MISSING, UNCOVERED = (INPUTS.add(name, _STEPS, _STEPS) for name in ("missing", "missing once paid"))
UNCOVERED_GLOW = INPUTS.add("glowing once paid")
MOVE, SPIRIT, TREASURE = (INPUTS.identity(kind, kind) for kind in ("move", "spirit", "treasure"))
COVERED, CARDS_PAID = INPUTS.identity("covered", "spirit"), INPUTS.identity("cards paid", MAX_COLUMNS + 1)
EMPTY_COLUMN = INPUTS.identity("empty column")
AFTER, AFTER_PAYING, AFTER_TWO = (
    INPUTS.add(name, _STEPS, _STEPS)
    for name in ("missing after", "missing after paying", "missing after two")
)
GLOWS, GLOWS_AFTER_PAYING, GLOWS_AFTER_TWO, TWIN, USEFUL, COVERED_USEFUL = map(
    INPUTS.add,
    ("glows", "glows after paying", "glows after two", "twin", "useful", "covered useful"),
)
SYMBOLS, OPEN, HEIGHT = (
    INPUTS.add("symbols", _STEPS),
    INPUTS.add("open columns", _STEPS),
    INPUTS.add("height", _HEIGHTS),
)


@kernel
def _missing(table: Table, rules: Rules, shown: Symbols) -> int:
    """Return what the nearest and the next task lack, as the two digits of one number."""
    nearest = second = _NO_TASK
    for task in members(table.tasks.kinds):
        lack = min(total(lacking(shown, rules.treasures.symbols[task])), _NO_TASK - 1)
        nearest, second = min(nearest, lack), min(second, max(nearest, lack))
    return nearest * _STEPS + second


@kernel
def _beneath(table: Table, rules: Rules, columns: Mask) -> Symbols:
    """Return the symbols that would show if these columns' tops were paid."""
    stand, shown = table.stand, table.stand.tops
    for column in members(columns):
        shown += (
            rules.spirits.symbols[stand.cards[column][max(stand.height[column] - 1, 0)]] - stand.top[column]
        )
    return shown


@kernel
def _usefulness(table: Table, rules: Rules, symbols: Symbols) -> int:
    """Return how many of these symbols the tasks ask for, added up over the tasks."""
    useful = 0
    for task in members(table.tasks.kinds):
        useful += total(symbols) - total(lacking(rules.treasures.symbols[task], symbols))
    return useful


@entry
def observe(table: Table, secret: Secret, rules: Rules, actions: Mask, out: Observation) -> None:
    if out.is_for_critic:
        flag(out, DECISION + table.decision, True)
    begin_position(out)
    _position(table, rules, out)
    if table.decision == Decision.TURN:
        each_of(out, CAN_MOVE, actions)
    elif table.decision == Decision.COLUMN:
        flag(out, WELCOMED + table.chosen, True)
    for action in members(actions):
        if table.decision == Decision.TURN:
            begin_action(out, MOVE + action)
        elif table.decision == Decision.WELCOME:
            _spirit(table, rules, action, out)
        elif table.decision == Decision.COLUMN:
            _column(table, rules, action, out)
        elif table.decision == Decision.GAIN:
            begin_action(out, TREASURE + action)
        else:
            begin_action(out, CARDS_PAID + count(action))
            flag(out, AFTER + _missing(table, rules, _beneath(table, rules, action)), True)
            flag(out, GLOWS, has_glow_of_power(rules, _beneath(table, rules, action)))


@kernel
def _position(table: Table, rules: Rules, out: Observation) -> None:
    stand, to_go, cards = table.stand, rules.treasures_to_win - table.gained, 0
    for column in range(rules.columns):
        height = stand.height[column]
        flag(out, ON_TOP + stand.cards[column][height], height > 0)
        flag(out, BENEATH + stand.cards[column][max(height - 1, 0)], height > 1)
        cards += height
    one_of(out, TO_GO, to_go, _HEIGHTS)
    one_of(out, MANA, table.mana_left + table.sanctum.cards, _DECK)
    put(out, SLACK, (table.mana_left + table.sanctum.cards - 4 * to_go) / 5)
    put(out, STAND_SIZE, cards / 5)
    each_of(out, IN_SANCTUM, table.sanctum.kinds)
    each_of(out, TASK, table.tasks.kinds)
    flag(out, MISSING + _missing(table, rules, stand.tops), True)
    flag(out, GLOWING, has_glow_of_power(rules, stand.tops))
    flag(out, UNCOVERED + _missing(table, rules, _beneath(table, rules, below(rules.columns))), True)
    flag(out, UNCOVERED_GLOW, has_glow_of_power(rules, _beneath(table, rules, below(rules.columns))))


@kernel
def _spirit(table: Table, rules: Rules, card: Spirit, out: Observation) -> None:
    columns, symbols = columns_for(table.stand, rules, card), rules.spirits.symbols[card]
    begin_action(out, SPIRIT + card)
    one_of(out, SYMBOLS, total(symbols), _STEPS)
    one_of(out, OPEN, count(columns), _STEPS)
    flag(out, TWIN, table.sanctum.copies[card] > 1)
    put(out, USEFUL, _usefulness(table, rules, symbols) / 2)
    _look_ahead(table, rules, card, columns, out)


@kernel
def _column(table: Table, rules: Rules, column: Column, out: Observation) -> None:
    stand, height = table.stand, table.stand.height[column]
    begin_action(out, COVERED + stand.cards[column][height] if height else EMPTY_COLUMN)
    one_of(out, SYMBOLS, total(stand.top[column]), _STEPS)
    one_of(out, HEIGHT, height, _HEIGHTS)
    put(out, COVERED_USEFUL, _usefulness(table, rules, stand.top[column]) / 2)
    once_paid = _beneath(table, rules, below(rules.columns) & ~bit(column))
    flag(out, AFTER_PAYING + _missing(table, rules, once_paid), True)
    flag(out, GLOWS_AFTER_PAYING, has_glow_of_power(rules, once_paid))
    _look_ahead(table, rules, table.chosen, bit(column), out)


@kernel
def _look_ahead(table: Table, rules: Rules, card: Spirit, columns: Mask, out: Observation) -> None:
    """Give the best that the card can do on these columns, alone and with one more card of the sanctum."""
    stand, others = table.stand, table.sanctum.kinds & ~bit(card)
    after = after_two = _STEPS * _STEPS - 1
    glows = glows_after_two = False
    for column in members(columns):
        shown = stand.tops - stand.top[column] + rules.spirits.symbols[card]
        after, glows = min(after, _missing(table, rules, shown)), glows | has_glow_of_power(rules, shown)
        for other in members(others):
            for second in members(columns_for(stand, rules, other) & ~bit(column)):
                then = shown - stand.top[second] + rules.spirits.symbols[other]
                after_two = min(after_two, _missing(table, rules, then))
                glows_after_two |= has_glow_of_power(rules, then)
    flag(out, AFTER + after, True)
    flag(out, GLOWS, glows)
    flag(out, AFTER_TWO + after_two, True)
    flag(out, GLOWS_AFTER_TWO, glows_after_two)


_AHEAD = AFTER, GLOWS, AFTER_TWO, GLOWS_AFTER_TWO
ENCODER = Encoder(
    INPUTS,
    observe,
    of_actions={
        "spirit": (SYMBOLS, OPEN, TWIN, USEFUL, *_AHEAD),
        "column": (
            COVERED,
            EMPTY_COLUMN,
            SYMBOLS,
            HEIGHT,
            COVERED_USEFUL,
            AFTER_PAYING,
            GLOWS_AFTER_PAYING,
            *_AHEAD,
        ),
        "payment": (AFTER, GLOWS),
    },
)
