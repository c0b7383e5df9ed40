"""The names of the decisions, their actions and the events of a replay."""

from enum import IntEnum

from citadels_sim.kit import Question, Telling

CAVEAT = (
    "Gold Fortress is a reconstruction: its figures describe assumed rules and, unless you supply "
    "your own, stand-in cards, not the published game."
)

Spirit = int  # a kind of spirit card, numbered as in its file
Treasure = int  # a kind of treasure card, likewise
Column = int  # of the stand, from 0. People count them from 1
Payment = int  # the set of columns whose tops are paid, as a mask

MAX_KINDS = 60  # in each card file
MAX_CARDS = 120  # likewise
NO_CARD = MAX_KINDS  # it has no symbols


class Move(IntEnum):
    """The actions, one of which makes a turn."""

    WELCOME = 0
    REVEAL = 1
    GAIN = 2


class Decision(IntEnum):
    TURN = 0
    WELCOME = 1
    COLUMN = 2
    GAIN = 3
    PAY = 4


QUESTIONS = {
    Decision.TURN: Question("move", "Which action to take."),
    Decision.WELCOME: Question("spirit", "Which card of the sanctum to welcome."),
    Decision.COLUMN: Question("column", "On which column to put it."),
    Decision.GAIN: Question("treasure", "Which task to gain."),
    Decision.PAY: Question("payment", "With which columns' tops to pay for it."),
}


# The events of a replay.


class Event(IntEnum):
    MANA_DECK = 0
    TREASURE_DECK = 1
    REFILL = 2
    TURN = 3
    WELCOME = 4
    REVEAL = 5
    GAIN = 6
    WIN = 7
    PERFECT_WIN = 8
    STUCK = 9


TELLINGS = {
    Event.MANA_DECK: Telling(
        "cards:spirit*", "The mana deck, from the top: {cards}.", for_others="The mana deck is shuffled."
    ),
    Event.TREASURE_DECK: Telling(
        "cards:treasure*",
        "The treasure deck, from the top: {cards}.",
        for_others="The treasure deck is shuffled.",
    ),
    Event.REFILL: Telling("cards:spirit*", "Into the sanctum: {cards}."),
    Event.TURN: Telling(
        "turn mana treasures",
        "Turn {turn}: {mana} in the mana deck, {treasures} on the altar",
        is_heading=True,
    ),
    Event.WELCOME: Telling("card:spirit column", "{card} is welcomed to {column}."),
    Event.REVEAL: Telling("treasure", "{treasure} is revealed as a task."),
    Event.GAIN: Telling("treasure cards:spirit*", "{treasure} is gained with {cards}."),
    Event.WIN: Telling("cards_left", "The altar is complete, with {cards_left} in the mana deck."),
    Event.PERFECT_WIN: Telling(
        "cards_left", "The altar is complete, with {cards_left} in the mana deck: a perfect win!"
    ),
    Event.STUCK: Telling("treasures", "No action is legal, with {treasures} on the altar."),
}
