"""Positions, which can be typed at any decision. Unlike a save pile, one does not hold the order of the decks."""

from typing import Any

from citadels_sim.games.gold_fortress.cards import mixes
from citadels_sim.games.gold_fortress.options import Rules
from citadels_sim.games.gold_fortress.rules import begin_turn, lay_out_stand, put_on_top
from citadels_sim.games.gold_fortress.state import PLAYER, Secret, Stand, State, Table
from citadels_sim.games.gold_fortress.view import view
from citadels_sim.games.gold_fortress.words import Move
from citadels_sim.kit import Status, clear, copy, entry, has
from citadels_sim.kit.advanced import Entries, Known, PositionFormat, Setup, Supply, fill, fill_pile, find

_TEMPLATE = """\
sanctum = ["AB", "CC", "BD"]
tasks = ["AABBC"]
# Each column, from its bottom.
columns = [["D", "AA"], ["BC"], []]
altar = [{ treasure = "CCCDD", cards = ["CC", "CD", "D"] }]
# Whether your last action revealed a treasure.
just_revealed = false

# For a later choice of the turn, list your moves so far.
#then = ["welcome", "AB"]
"""
_DERIVED = ("mana_deck_size", "treasure_deck_size")
_KEYS = (
    "me",
    "decision",
    "turn",
    "sanctum",
    "tasks",
    "columns",
    "altar",
    "just_revealed",
    "chosen",
    *_DERIVED,
)


def _read(entries: Entries, setup: Setup) -> Known:
    entries.only(_KEYS)
    state, rules = State.new(), setup.rules
    table = state.table
    spirits, treasures = (
        Supply(listed.deck[: listed.cards], setup.vocabularies[kind], kind)
        for listed, kind in ((rules.spirits, "spirit"), (rules.treasures, "treasure"))
    )
    fill_pile(table.sanctum, spirits.take(entries, "sanctum"))
    fill_pile(table.tasks, treasures.take(entries, "tasks"))
    entries.require(
        "tasks", table.tasks.cards <= rules.max_tasks, f"there can be {rules.max_tasks} tasks at most."
    )
    _read_columns(entries, table, rules, spirits)
    _read_altar(entries, table, setup, spirits, treasures)
    table.mana_left, table.treasures_left = spirits.left.total(), treasures.left.total()
    is_full = table.sanctum.cards == rules.sanctum or (
        table.sanctum.cards < rules.sanctum and not table.mana_left
    )
    entries.require(
        "sanctum", is_full, f"the sanctum has {rules.sanctum} cards, for as long as the mana deck lasts."
    )

    table.turns = entries.number("turn", 1, 9999, _turns_taken(table, rules) + 1) - 1
    table.just_revealed = entries.switch("just_revealed")
    _begin_turn(state, Stand.new(), rules)
    entries.require("", table.status == Status.PLAYING, "no action is possible here, so this game is lost.")
    _go_to_decision(entries, state, setup)
    entries.check_derived(view(table, state.secrets[PLAYER], rules, setup.vocabularies), _DERIVED)
    return Known.of(state)


def _revealed(table: Table, rules: Rules) -> int:
    return int(table.tasks.cards) + int(table.gained) - int(rules.opening_tasks)


def _turns_taken(table: Table, rules: Rules) -> int:
    """Each turn welcomes a card, reveals a treasure or gains one."""
    welcomed = int(rules.spirits.cards) - int(table.mana_left) - int(table.sanctum.cards)
    return welcomed + max(_revealed(table, rules), 0) + int(table.gained)


def _check_history(entries: Entries, table: Table, rules: Rules) -> None:
    problem = (
        f"the game begins with {rules.opening_tasks} in `tasks`, and a task leaves only for the `altar`."
    )
    entries.require("tasks", _revealed(table, rules) >= 0, problem)
    problem = "none of the `tasks` can have been revealed in the last turn."
    is_possible = table.tasks.cards and _revealed(table, rules) > 0
    entries.require("just_revealed", is_possible or not table.just_revealed, problem)
    problem = (
        "each turn moves one card or gains one treasure, and `turn` does not fit these. It may be left out."
    )
    entries.require("turn", table.turns == _turns_taken(table, rules), problem)


def _read_columns(entries: Entries, table: Table, rules: Rules, spirits: Supply) -> None:
    columns = entries.items("columns")
    entries.require(
        "columns", len(columns) <= rules.columns, f"`columns` has a list for each of {rules.columns} columns."
    )
    for number, column in enumerate(columns):
        cards = spirits.take(column, "columns")
        column.require(
            "columns", len(set(cards)) == len(cards), "a column never holds two cards of one name."
        )
        table.stand.height[number] = len(cards)
        fill(table.stand.cards[number], cards)


def _read_altar(entries: Entries, table: Table, setup: Setup, spirits: Supply, treasures: Supply) -> None:
    listed, mix = entries.tables("altar"), mixes(setup.cards)
    entries.require("altar", len(listed) < setup.rules.treasures_to_win, "with this altar, the game is won.")
    table.gained = table.scores[PLAYER] = len(listed)
    for number, each in enumerate(listed):
        each.only(["treasure", "cards"])
        named, cards = treasures.take(each, "treasure"), spirits.take(each, "cards")
        each.require("treasure", len(named) == 1, "each entry of the altar names one `treasure`.")
        each.require("cards", len(cards) <= setup.rules.columns, "each column pays one card at most.")
        symbols = zip(
            mix[treasures.words.names[named[0]]],
            *(mix[spirits.words.names[card]] for card in cards),
            strict=True,
        )
        each.require(
            "cards",
            all(sum(paid) >= asked for asked, *paid in symbols),
            "these `cards` do not cover the treasure.",
        )
        offering = table.altar[number]
        offering.treasure, offering.paid = named[0], len(cards)
        fill(offering.cards, cards)


def _go_to_decision(entries: Entries, state: State, setup: Setup) -> None:
    """Make the choices of this turn that `decision` and `chosen` imply."""
    decision = find(entries.get("decision", ""), ["welcome", "column", "gain", "pay"])
    is_task = find(entries.get("chosen", ""), setup.vocabularies["treasure"].words)
    if not decision and "chosen" not in entries:
        return
    move, kind = (
        (Move.GAIN, "treasure") if is_task or decision in ("gain", "pay") else (Move.WELCOME, "spirit")
    )
    for key, action in (
        ("decision", [int(move)]),
        ("chosen", entries.names("chosen", setup.vocabularies[kind], kind)[:1]),
    ):
        if action:
            entries.require(
                key,
                has(state.secrets[PLAYER].legal, action[0]),
                f"this {move.name.lower()} is not legal here.",
            )
            setup.step(state, setup.rules, action[0])


@entry
def _begin_turn(state: State, typed: Stand, rules: Rules) -> None:
    """Lay the typed cards again, through the rules that keep count of them."""
    stand = state.table.stand
    copy(typed, stand)
    clear(stand)
    lay_out_stand(stand, rules)
    for column in range(rules.columns):
        for place in range(typed.height[column]):
            put_on_top(stand, rules, column, typed.cards[column][place])
    begin_turn(state, rules)


def _words(view: dict[str, Any], table: Table, secret: Secret, rules: Rules) -> dict[str, Any]:
    return {key: value for key, value in view.items() if key not in _DERIVED}


POSITIONS = PositionFormat("any decision", _read, _words, _TEMPLATE, check_history=_check_history)
