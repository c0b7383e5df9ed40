"""The game's terms."""

from enum import IntEnum

from citadels_sim.engine.game import Question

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
