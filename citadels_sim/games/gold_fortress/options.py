"""The rules' options, and the tables that follow from the cards."""

from citadels_sim.games.gold_fortress.symbols import Symbols
from citadels_sim.games.gold_fortress.words import MAX_CARDS, MAX_KINDS
from citadels_sim.kit import BaseRules, Preset, Record, Row, number, row
from citadels_sim.kit.advanced import Int8

MAX_COLUMNS = 5  # so that every set of columns can be an action of one decision
MAX_ALTAR = 30


class CardList(Record):
    """All the cards of one file."""

    cards: Int8
    deck: Row[Int8] = row(MAX_CARDS)
    symbols: Row[Symbols] = row(MAX_KINDS + 1)  # that each kind carries, or asks for


class Rules(BaseRules):
    treasures_to_win: Int8 = number(7, 1, MAX_ALTAR, "Known: treasures on the altar that win.")
    perfect_cards_left: Int8 = number(
        5, 0, MAX_CARDS, "Known: cards left in the mana deck that make a win perfect."
    )
    columns: Int8 = number(3, 1, MAX_COLUMNS, "Known: columns on the stand.")
    sanctum: Int8 = number(3, 1, 10, "Known: cards in the sanctum, while the mana deck lasts.")
    opening_tasks: Int8 = number(1, 0, 10, "Assumed: treasures revealed at the set-up.")
    max_tasks: Int8 = number(2, 1, 10, "Assumed: the most tasks that there can be at once.")
    power_symbols: Int8 = number(3, 1, 30, "Assumed: symbols of one kind that make the glow of power.")

    spirits: CardList
    treasures: CardList


PRESETS = {"reconstruction": Preset("The known rules, completed by assumed ones, with stand-in cards.")}
