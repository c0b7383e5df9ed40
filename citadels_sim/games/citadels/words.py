"""The game's terms."""

from enum import IntEnum

from citadels_sim.engine.bits import below
from citadels_sim.engine.game import Question

District = int  # a kind of card, numbered from the cheapest up

MAX_KINDS = 60
NO_CARD = MAX_KINDS  # the option `none`, where a decision may decline every card
NOT_NAMED = -1


class Character(IntEnum):
    """In the order that they are called."""

    ASSASSIN = 0
    THIEF = 1
    MAGICIAN = 2
    KING = 3
    BISHOP = 4
    MERCHANT = 5
    ARCHITECT = 6
    WARLORD = 7


CHARACTERS = len(Character)
ALL_CHARACTERS = below(CHARACTERS)
JAPANESE_CHARACTERS = {
    "暗殺者": Character.ASSASSIN,
    "泥棒": Character.THIEF,
    "盗賊": Character.THIEF,
    "魔術師": Character.MAGICIAN,
    "奇術師": Character.MAGICIAN,
    "国王": Character.KING,
    "王様": Character.KING,
    "伝道師": Character.BISHOP,
    "司教": Character.BISHOP,
    "商人": Character.MERCHANT,
    "建築家": Character.ARCHITECT,
    "傭兵": Character.WARLORD,
    "将軍": Character.WARLORD,
}


class Colour(IntEnum):
    YELLOW = 0
    BLUE = 1
    GREEN = 2
    RED = 3
    PURPLE = 4


COLOURS = len(Colour)
NO_COLOUR = COLOURS
JAPANESE_COLOURS = {
    "黄": Colour.YELLOW,
    "青": Colour.BLUE,
    "緑": Colour.GREEN,
    "赤": Colour.RED,
    "紫": Colour.PURPLE,
}


class Power(IntEnum):
    NONE = 0
    HAUNTED_CITY = 1
    KEEP = 2
    LABORATORY = 3
    SMITHY = 4
    OBSERVATORY = 5
    GRAVEYARD = 6
    LIBRARY = 7
    SCHOOL_OF_MAGIC = 8
    GREAT_WALL = 9


class Move(IntEnum):
    """What a player can do next in a turn."""

    GOLD = 0
    CARDS = 1
    BUILD = 2
    INCOME = 3
    BONUS = 4  # the Merchant's gold, or the Architect's cards
    KILL = 5
    ROB = 6
    SWAP = 7
    REDRAW = 8
    DESTROY = 9
    LABORATORY = 10
    SMITHY = 11
    END = 12


class Decision(IntEnum):
    PICK = 0
    SET_ASIDE = 1
    TURN = 2
    KEEP = 3
    BUILD = 4
    KILL = 5
    ROB = 6
    SWAP = 7
    REDRAW = 8
    ATTACK = 9
    DESTROY = 10
    RESCUE = 11
    LABORATORY = 12


QUESTIONS = {
    Decision.PICK: Question("character", "Which character to keep in the draft."),
    Decision.SET_ASIDE: Question("character", "Which character to put face down, in a game for two."),
    Decision.TURN: Question("move", "What to do next in your turn. It is asked until you end the turn."),
    Decision.KEEP: Question("district", "Which of the cards that you gathered to keep."),
    Decision.BUILD: Question("district", "Which district to build."),
    Decision.KILL: Question("character", "Whom the Assassin names."),
    Decision.ROB: Question("character", "Whom the Thief names."),
    Decision.SWAP: Question("seat", "With whom the Magician swaps hands."),
    Decision.REDRAW: Question(
        "district", "The next card that the Magician puts under the deck, or `none` to draw."
    ),
    Decision.ATTACK: Question("seat", "In whose city the Warlord destroys."),
    Decision.DESTROY: Question("district", "Which district of that city the Warlord destroys."),
    Decision.RESCUE: Question("district", "The destroyed district, to buy it with the Graveyard, or `none`."),
    Decision.LABORATORY: Question("district", "Which card to give to the Laboratory."),
}


class Next(IntEnum):
    """What the machine does after a step of the rules."""

    WAIT = 0  # a decision has been asked, or the game is over
    MOVE = 1
    END_TURN = 2
    CALL = 3
    END_ROUND = 4
    NEW_ROUND = 5
    DRAFT = 6
