"""The game's records, and the names of its decisions and their actions."""

from enum import IntEnum

from citadels_sim.kit import (
    Agenda,
    BaseSecret,
    BaseTable,
    EffectState,
    Pile,
    Question,
    Record,
    Row,
    Stream,
    Telling,
    row,
)
from citadels_sim.kit.advanced import BRANCHES, Int8, Int16, Int32, Key, Mask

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
CHECK = 10  # in francs, as is each part of a fine but the last
MOST_ACTIONS = 4  # for each player in a night


class Colour(IntEnum):
    BLUE = 0
    RED = 1
    POLICE = 2
    PURPLE = 3
    GREEN = 4


COLOURS = len(Colour)
NO_COLOUR = COLOURS  # a peasant's, and any colourless guest's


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
    ARRIVE = 7
    LODGE = 8
    POLICE = 9
    RIVAL_BUILD = 10
    RIVAL_BRIBE = 11
    RIVAL_KILL = 12
    RIVAL_BURY = 13


DISCOUNT = 0  # the number of that step of effects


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
    TARGET = 14  # this and the next are of effects
    EITHER = 15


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
    Decision.TARGET: Question("seat", "Which rival an effect is aimed at."),
    Decision.EITHER: Question(BRANCHES, "Which of the things that an effect offers to do."),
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


# A game in progress. All of it is on the open table but the order of the entrance stack.


class Player(Record):
    cash: Int32
    checks: Int32
    rooms: Mask
    buried: Int16  # under this player's annexes, by anyone
    hand: Pile
    crew: Row[Int16] = row(COLOURS + 1)  # the hand, counted by colour
    corpses: Pile
    annexes: Pile
    powers: Mask  # the rest follows from the annexes
    discount: Row[Int16] = row(DEEDS)
    unwaged: Int16
    garden_income: Int16


class Action(Record):
    """A bribe, build, kill or burial that is under way."""

    move: Int8
    card: Int8  # named, but still in need of a room, a site or its accomplices
    targets: Int16
    rank: Int16  # of all the targets together
    most_rank: Int16  # that the hand and the discount can pay for
    played: Int16
    playable: Mask
    used: Row[Int8] = row(NO_CARD + 1)  # cards in the hand that this action has bribed or played


class Table(BaseTable):
    round_number: Int16
    first_player: Int8
    actions_taken: Int8
    fines_due: Int16  # parts of a fine
    last_part_less: Int8  # the francs by which the last of them falls short of a check
    bistro: Int8
    taken_away: Int16  # corpses, by the gravedigger
    is_closed: bool  # the last round is over

    is_reshuffled: bool
    entrance_size: Int16
    next_guest: Int8
    arriving: Int8
    unseen: Pile  # the entrance below its top card and, until the reshuffle, the removed guests
    exit_stack: Pile

    guest_in: Row[Int8] = row(ROOMS)
    served_by: Row[Int8] = row(ROOMS)
    lodgers: Mask  # the kinds of guest in the rooms
    police: Int8  # how many of them are police
    vacant_rooms: Mask
    white_rooms: Mask

    targets: Row[Mask] = row(DEEDS)  # what each move could begin on, when the latest action was offered
    action: Action
    space: Row[Int16] = row(MAX_PLAYERS)  # for more corpses, by seat
    players: Row[Player] = row(MAX_PLAYERS)
    agenda: Agenda


class Secret(BaseSecret):
    """Nobody knows anything that the others do not."""


class Tally(Record):
    """For one player's metrics alone."""

    kills: Int32
    burials: Int32
    fines_paid: Int32
    lost_to_cap: Int32
    wages_paid: Int32


class State(EffectState):
    table: Table
    secrets: Row[Secret] = row(MAX_PLAYERS)
    tallies: Row[Tally] = row(MAX_PLAYERS)
    key: Key
    stream: Stream  # restarted from `key` for each shuffle
    entrance: Row[Int8] = row(MAX_GUESTS)  # from the bottom up


# The events of a replay.


class Event(IntEnum):
    REMOVE = 0
    SHUFFLE = 1
    ROUND = 2
    ARRIVE = 3
    BRIBE = 4
    HIRE = 5
    KILL = 6
    KILL_PEASANT = 7
    BURY = 8
    PLAY = 9
    SPEND = 10
    BUILD = 11
    SERVE = 12
    KEY = 13
    PASS = 14
    BUY_CHECK = 15
    SELL_CHECK = 16
    DEPART = 17
    POLICE = 18
    CAUGHT = 19
    FINE = 20
    DISMISS = 21
    WAGES = 22
    CLOSE = 23
    EARN = 24
    OVERFLOW = 25
    BANK = 26


TELLINGS = {
    Event.REMOVE: Telling("cards:card*", "Removed unseen: {cards}.", for_others="Removed unseen: {count}."),
    Event.SHUFFLE: Telling(
        "cards:card*", "The entrance, from the top: {cards}.", for_others="The entrance is shuffled."
    ),
    Event.ROUND: Telling(
        "round first_player:seat", "Round {round}: {first_player} is first", is_heading=True
    ),
    Event.ARRIVE: Telling("card room", "The {card} takes {room}."),
    Event.BRIBE: Telling("seat card room", "{seat} bribes the {card} in {room}."),
    Event.HIRE: Telling("seat", "{seat} takes a peasant from the bistro."),
    Event.KILL: Telling("seat card room", "{seat} kills the {card} in {room}."),
    Event.KILL_PEASANT: Telling("seat", "{seat} kills a peasant in the bistro."),
    Event.BURY: Telling("seat card owner:seat", "{seat} buries the {card} under an annex of {owner}."),
    Event.PLAY: Telling("seat card", "The {card} helps {seat}, and stays."),
    Event.SPEND: Telling("seat card", "The {card} helps {seat}, and leaves."),
    Event.BUILD: Telling("seat card", "{seat} builds the annex of the {card}."),
    Event.SERVE: Telling("seat room", "{seat} gives {room} Room Service."),
    Event.KEY: Telling("seat room", "{seat} takes the key of {room}."),
    Event.PASS: Telling("seat", "{seat} passes."),
    Event.BUY_CHECK: Telling("seat", "{seat} turns 10F into a check."),
    Event.SELL_CHECK: Telling("seat", "{seat} turns a check into cash."),
    Event.DEPART: Telling("card room", "The {card} leaves {room}."),
    Event.POLICE: Telling("", "The police look round."),
    Event.CAUGHT: Telling("seat corpses", "{seat} is caught with corpses unburied: {corpses}."),
    Event.FINE: Telling("seat francs", "{seat} pays the gravedigger {francs}F."),
    Event.DISMISS: Telling("seat card", "{seat} dismisses the {card}."),
    Event.WAGES: Telling("seat francs", "{seat} pays {francs}F in wages."),
    Event.CLOSE: Telling("guests", "The inn closes. Guests turned away: {guests}", is_heading=True),
    Event.EARN: Telling("seat francs source", "{source}: {seat} earns {francs}F."),
    Event.OVERFLOW: Telling("seat francs", "{seat} loses {francs}F to the cap."),
    Event.BANK: Telling("seat checks", "The full purse of {seat} turns into checks: {checks}."),
}
