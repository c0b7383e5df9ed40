"""A game in progress. The player sees everything but the order of the two decks."""

from citadels_sim.games.gold_fortress.options import MAX_ALTAR, MAX_COLUMNS
from citadels_sim.games.gold_fortress.symbols import Symbols
from citadels_sim.games.gold_fortress.words import MAX_CARDS, MAX_KINDS
from citadels_sim.kit import BaseSecret, BaseState, BaseTable, Pile, Record, Row, Stream, row
from citadels_sim.kit.advanced import LANES, Int8, Mask

PLAYER = 0  # the only seat


class Stand(Record):
    height: Row[Int8] = row(LANES)
    cards: Row[Row[Int8]] = row(MAX_COLUMNS, MAX_KINDS + 1)  # NO_CARD, and then each column from its bottom

    # The rest follows from the cards.
    top: Row[Symbols] = row(MAX_COLUMNS)
    tops: Symbols  # all together
    holding: Row[Int8] = row(MAX_KINDS)  # the set of columns that hold each kind
    in_every_column: Mask


class Offering(Record):
    """A treasure on the altar, and the spirit cards that paid for it."""

    treasure: Int8
    paid: Int8
    cards: Row[Int8] = row(MAX_COLUMNS)


class Table(BaseTable):
    turns: int  # those completed
    just_revealed: bool
    chosen: int  # the card being welcomed, or the task being gained
    mana_left: int
    treasures_left: int
    gained: int
    sanctum: Pile
    tasks: Pile
    stand: Stand
    altar: Row[Offering] = row(MAX_ALTAR)


class Secret(BaseSecret):
    pass


class State(BaseState):
    table: Table
    secrets: Row[Secret] = row(1)
    stream: Stream  # restarted for each shuffle
    mana_deck: Row[Int8] = row(MAX_CARDS)  # from the bottom
    treasure_deck: Row[Int8] = row(MAX_CARDS)
