"""The game's terms."""

from enum import IntEnum

from citadels_sim.engine.game import Question

Kind = int  # a kind of card, numbered from the lowest rank and the least pocket money up
Room = int

PEASANT = 0
MAX_KINDS = 60  # of guest
NO_CARD = MAX_KINDS + 1  # an empty room, and the action `none`
MAX_GUESTS = 250
MAX_RANK = 7
MAX_PLAYERS = 4
MAX_REACH = MAX_GUESTS + 2 * MAX_PLAYERS  # a hand and a discount together: every card in the game
ROOMS = 8
CHECK = 10  # in francs, as is each part of a fine
ACTIONS_A_NIGHT = 2


class Colour(IntEnum):
    BLUE = 0
    RED = 1
    POLICE = 2
    PURPLE = 3
    GREEN = 4


COLOURS = len(Colour)
NO_COLOUR = COLOURS  # a peasant's


class Move(IntEnum):
    """A night's action. One that takes accomplices has the number of the colour that is apt for it."""

    BRIBE = Colour.BLUE
    BUILD = Colour.RED
    KILL = Colour.POLICE
    BURY = Colour.PURPLE
    LAUNDER = 4
    PASS = 5


DEEDS = 4  # the moves that take accomplices


class Power(IntEnum):
    NONE = 0
    PER_ANNEX = 1
    PARLOR = 2
    WORKSHOP = 3
    CELLAR = 4
    STORE = 5
    BUTCHERS_SHOP = 6
    CRYPT = 7
    BREWERY = 8
    CHAPEL = 9
    DISTILLERY = 10
    GARDENS = 11
    ROOM = 12
    ROOM_SERVICE = 13
    PER_EXIT = 14
    GREENHOUSE = 15


class Trigger(IntEnum):
    """The moments at which the effects of annexes act."""

    BUILT = 0
    BUILD = 1
    BRIBE = 2
    KILL = 3
    BURY = 4
    MORNING = 5
    END = 6


class Exchange(IntEnum):
    BUY = 0
    SELL = 1
    STOP = 2


class Payment(IntEnum):
    CASH = 0
    CHECK = 1


class Source(IntEnum):
    """Where francs come from."""

    SERVICE = 0
    BURIAL = 1
    ANNEX = 2
    RENT = 3
    GARDENS = 4
    BONUS = 5


class Decision(IntEnum):
    """Those from BRIBE to PAY are the parts of one action."""

    LODGE = 0
    ACTION = 1
    BRIBE = 2
    BUILD = 3
    KILL = 4
    BURY = 5
    ROOM = 6
    SITE = 7
    PAY = 8
    SERVE = 9
    KEY = 10
    LAUNDER = 11
    FINE = 12
    DISMISS = 13


QUESTIONS = {
    Decision.LODGE: Question("room", "Which room the arriving guest gets."),
    Decision.ACTION: Question("move", "What to do with one of the night's two actions."),
    Decision.BRIBE: Question("card", "Whom to bribe, or `none` to stop at those already taken."),
    Decision.BUILD: Question("card", "Whose annex to build."),
    Decision.KILL: Question("card", "Whom to kill, or `none` to stop at those already killed."),
    Decision.BURY: Question("card", "Which corpse to bury, or `none` to stop at those already buried."),
    Decision.ROOM: Question("room", "From which room to take a guest of whom there are several."),
    Decision.SITE: Question("seat", "Under whose annex to bury the corpse."),
    Decision.PAY: Question("card", "The next accomplice to play, or `none` to take the discount."),
    Decision.SERVE: Question("room", "Which room gets your Room Service."),
    Decision.KEY: Question("room", "Which white room becomes yours."),
    Decision.LAUNDER: Question("exchange", "Whether to buy a check, to sell one, or to stop."),
    Decision.FINE: Question("payment", "How to pay the gravedigger the next 10F."),
    Decision.DISMISS: Question("card", "Whom to dismiss unpaid, or `none` to pay the rest."),
}


class Next(IntEnum):
    """What the machine does after a step of the rules."""

    WAIT = 0  # a decision has been asked, or the game is over
    PAY = 1
    PAID = 2
    END_ACTION = 3
    MORNING = 4
    FINES = 5
    PAYDAY = 6
    WAGES = 7
    EVENING = 8
    ARRIVALS = 9
    ACTION = 10
    FINAL_FINES = 11
    SCORING = 12
