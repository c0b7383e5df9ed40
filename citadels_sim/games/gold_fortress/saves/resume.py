"""Begin a game from a position, in place of the set-up."""

from collections import Counter
from collections.abc import Iterable

from citadels_sim.engine.components.piles import Pile, add
from citadels_sim.engine.game import Cards
from citadels_sim.engine.rng import Key
from citadels_sim.games.gold_fortress.cards import copies, numbered
from citadels_sim.games.gold_fortress.options import MAX_ALTAR, MAX_COLUMNS, Rules
from citadels_sim.games.gold_fortress.rules.machine import begin_turn
from citadels_sim.games.gold_fortress.rules.places import (
    lay_out_stand,
    note_decks,
    put_on_altar,
    put_on_top,
    put_under,
    shuffle_decks,
)
from citadels_sim.games.gold_fortress.saves.position import Position
from citadels_sim.games.gold_fortress.state import State
from citadels_sim.games.gold_fortress.words import MAX_CARDS
from citadels_sim.jit.kernels import entry, kernel
from citadels_sim.jit.memory import copy
from citadels_sim.jit.records import Int8, Record, Row, row


class Packet(Record):
    count: Int8
    cards: Row[Int8] = row(MAX_CARDS)


class Saved(Record):
    """A `Position`, as kernels read it. The decks are from the bottom."""

    is_shuffled: bool
    treasure_deck: Packet
    tasks: Packet
    mana_deck: Packet
    sanctum: Packet
    columns: Row[Packet] = row(MAX_COLUMNS)
    altar: Packet
    payments: Row[Packet] = row(MAX_ALTAR)


def record_of(position: Position[str], cards: Cards, is_shuffled: bool) -> Saved:
    numbers = {card["name"]: kind for listed in cards.values() for kind, card in enumerate(numbered(listed))}

    def fill(packet: Packet, names: Iterable[str]) -> None:
        for name in names:
            packet.cards[packet.count] = numbers[name]
            packet.count += 1

    def deck(names: list[str], sort: str) -> Iterable[str]:
        """The order of a deck that will be shuffled must not matter, nor whether its cards were named."""
        if not is_shuffled:
            return reversed(names)
        elsewhere = Counter(position) - Counter(names)
        return (copies(cards[sort]) - elsewhere).elements()

    saved = Saved.new()
    saved.is_shuffled = is_shuffled
    fill(saved.treasure_deck, deck(position.treasure_deck, "treasures"))
    fill(saved.tasks, position.tasks)
    fill(saved.mana_deck, deck(position.mana_deck, "spirits"))
    fill(saved.sanctum, position.sanctum)
    for number, column in enumerate(position.columns):
        fill(saved.columns[number], column)
    fill(saved.altar, [each.treasure for each in position.altar])
    for number, each in enumerate(position.altar):
        fill(saved.payments[number], each.cards)
    return saved


@entry
def resume(state: State, rules: Rules, key: Key, saved: Saved) -> None:
    """A pile does not record whether the last action was a reveal, so a loaded game may reveal at once."""
    table = state.table
    copy(state.mana_deck, saved.mana_deck.cards)
    copy(state.treasure_deck, saved.treasure_deck.cards)
    table.mana_left, table.treasures_left = saved.mana_deck.count, saved.treasure_deck.count
    if saved.is_shuffled:
        shuffle_decks(state, key)
    note_decks(state)
    _spread_out(table.tasks, saved.tasks)
    _spread_out(table.sanctum, saved.sanctum)
    lay_out_stand(table.stand, rules)
    for column in range(rules.columns):
        for place in range(saved.columns[column].count):
            put_on_top(table.stand, rules, column, saved.columns[column].cards[place])
    for number in range(saved.altar.count):
        offering = put_on_altar(table, saved.altar.cards[number])
        for place in range(saved.payments[number].count):
            put_under(offering, saved.payments[number].cards[place])
    begin_turn(state, rules)


@kernel
def _spread_out(spread: Pile, packet: Packet) -> None:
    for place in range(packet.count):
        add(spread, packet.cards[place])
