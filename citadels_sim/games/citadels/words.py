"""The names of the characters, powers and moves, and the sets of the 2016 edition."""

from dataclasses import dataclass
from enum import IntEnum

from citadels_sim.kit.advanced import MAX_TRIGGERS, mask_of

District = int  # a kind of card, numbered from the cheapest up

MAX_KINDS = 60
NO_CARD = MAX_KINDS  # the action `none`, where a decision may decline every card
NOT_NAMED = -1


class Rank(IntEnum):
    """A game has one character of each rank, so a decision names a character by its rank."""

    ONE = 0
    TWO = 1
    THREE = 2
    FOUR = 3
    FIVE = 4
    SIX = 5
    SEVEN = 6
    EIGHT = 7
    NINE = 8


RANKS = len(Rank)
NO_RANK = RANKS


class Character(IntEnum):
    """The original eight, and then those of 2016 by rank."""

    ASSASSIN = 0
    THIEF = 1
    MAGICIAN = 2
    KING = 3
    BISHOP = 4
    MERCHANT = 5
    ARCHITECT = 6
    WARLORD = 7
    WITCH = 8
    MAGISTRATE = 9
    SPY = 10
    BLACKMAILER = 11
    WIZARD = 12
    SEER = 13
    EMPEROR = 14
    PATRICIAN = 15
    ABBOT = 16
    CARDINAL = 17
    ALCHEMIST = 18
    TRADER = 19
    NAVIGATOR = 20
    SCHOLAR = 21
    DIPLOMAT = 22
    MARSHAL = 23
    QUEEN = 24
    ARTIST = 25
    TAX_COLLECTOR = 26


NEW_CHARACTER = len(Character)  # added to its rank, it numbers a character that the rules add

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
    ARMORY = 10
    BASILICA = 11
    CAPITOL = 12
    FACTORY = 13
    FRAMEWORK = 14
    GOLD_MINE = 15
    IMPERIAL_TREASURY = 16
    IVORY_TOWER = 17
    MAP_ROOM = 18
    MONUMENT = 19
    MUSEUM = 20
    NECROPOLIS = 21
    PARK = 22
    POOR_HOUSE = 23
    QUARRY = 24
    SECRET_VAULT = 25
    STABLES = 26
    STATUE = 27
    THEATER = 28
    THIEVES_DEN = 29
    WISHING_WELL = 30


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
    END = 12  # the rest are of 2016
    WARRANT = 13
    SPY = 14
    THREATEN = 15
    CONJURE = 16
    FORESEE = 17
    CROWN = 18
    ALMS = 19
    NAVIGATE = 20
    STUDY = 21
    EXCHANGE = 22
    SEIZE = 23
    FAVOUR = 24
    BEAUTIFY = 25
    COLLECT = 26
    ARMORY = 27
    MUSEUM = 28


# After those come the moves of effects: one for each district that has an `action`, and then one for each rank.
FIRST_ACTION, MOST_ACTIONS = len(Move), 25
FIRST_RANKS_ACTION = FIRST_ACTION + MOST_ACTIONS


class Trigger(IntEnum):
    """The moments at which effects act."""

    TURN = 0
    ACTION = 1
    GATHER_GOLD = 2
    GATHER_CARDS = 3
    PRICE = 4
    BUILT = 5
    BUILD = 6
    TURN_END = 7
    CROWN = 8
    KILLED = 9
    ROBBED = 10
    DESTROYED = 11
    END = 12
    RIVAL_TURN = 13
    RIVAL_GATHER_GOLD = 14
    RIVAL_GATHER_CARDS = 15
    RIVAL_BUILD = 16
    IMMUNE = 17
    ALWAYS = 18


class Amount(IntEnum):
    """The steps of effects that change a rule."""

    DISCOUNT = 0
    KEEP = 1
    GATHER = 2
    COMPLETE = 3
    KILLED = 4  # these three are immunities
    ROBBED = 5
    DESTROYED = 6


SIGHT = "what is seen of a hand"  # a vocabulary, which is empty unless an effect looks at one
OF_RANKS = MAX_TRIGGERS  # added to a trigger, it gives the slot of the characters' effects


class Payment(IntEnum):
    GOLD = 0
    FRAMEWORK = 1
    NECROPOLIS = 2
    CARD = 3
    BORROW = 4


class Resource(IntEnum):
    GOLD = 0
    CARDS = 1


class Answer(IntEnum):
    NO = 0
    YES = 1


GOLD_OR_CARDS = mask_of(Resource)
YES_OR_NO = mask_of(Answer)


class Next(IntEnum):
    """What the machine does after a step of the rules."""

    WAIT = 0  # a decision has been asked, or the game is over
    MOVE = 1
    PAY = 2  # for the district that is being built
    PAY_GOLD = 3  # whatever is still owed for it
    FINISH_BUILD = 4
    HOLD_UP = 5  # a turn that could only gather has done so
    RELEASE = 6  # and now goes on
    END_TURN = 7
    CLOSE_TURN = 8
    CALL = 9
    END_ROUND = 10
    CLOSE_ROUND = 11
    NEW_ROUND = 12
    DRAFT = 13


# What the box of 2016 holds: each character's card, the unique districts, and the sets that it suggests.


@dataclass(frozen=True)
class Role:
    rank: Rank
    moves: tuple[Move, ...] = ()  # besides `income`
    income: Colour | None = None
    builds: int = 1


ROLES = {
    Character.ASSASSIN: Role(Rank.ONE, (Move.KILL,)),
    Character.WITCH: Role(Rank.ONE),
    Character.MAGISTRATE: Role(Rank.ONE, (Move.WARRANT,)),
    Character.THIEF: Role(Rank.TWO, (Move.ROB,)),
    Character.SPY: Role(Rank.TWO, (Move.SPY,)),
    Character.BLACKMAILER: Role(Rank.TWO, (Move.THREATEN,)),
    Character.MAGICIAN: Role(Rank.THREE, (Move.SWAP, Move.REDRAW)),
    Character.WIZARD: Role(Rank.THREE, (Move.CONJURE,)),
    Character.SEER: Role(Rank.THREE, (Move.FORESEE,), builds=2),
    Character.KING: Role(Rank.FOUR, (), Colour.YELLOW),
    Character.EMPEROR: Role(Rank.FOUR, (Move.CROWN,), Colour.YELLOW),
    Character.PATRICIAN: Role(Rank.FOUR, (), Colour.YELLOW),
    Character.BISHOP: Role(Rank.FIVE, (), Colour.BLUE),
    Character.ABBOT: Role(Rank.FIVE, (Move.ALMS,), Colour.BLUE),
    Character.CARDINAL: Role(Rank.FIVE, (), Colour.BLUE),
    Character.MERCHANT: Role(Rank.SIX, (Move.BONUS,), Colour.GREEN),
    Character.ALCHEMIST: Role(Rank.SIX),
    Character.TRADER: Role(Rank.SIX, (), Colour.GREEN),
    Character.ARCHITECT: Role(Rank.SEVEN, (Move.BONUS,)),  # his limit is the option `architect_builds`
    Character.NAVIGATOR: Role(Rank.SEVEN, (Move.NAVIGATE,), builds=0),
    Character.SCHOLAR: Role(Rank.SEVEN, (Move.STUDY,), builds=2),
    Character.WARLORD: Role(Rank.EIGHT, (Move.DESTROY,), Colour.RED),
    Character.DIPLOMAT: Role(Rank.EIGHT, (Move.EXCHANGE,), Colour.RED),
    Character.MARSHAL: Role(Rank.EIGHT, (Move.SEIZE,), Colour.RED),
    Character.QUEEN: Role(Rank.NINE, (Move.FAVOUR,)),
    Character.ARTIST: Role(Rank.NINE, (Move.BEAUTIFY,)),
    Character.TAX_COLLECTOR: Role(Rank.NINE, (Move.COLLECT,)),
}


class Unique(IntEnum):
    ARMORY = 0
    BASILICA = 1
    CAPITOL = 2
    DRAGON_GATE = 3
    FACTORY = 4
    FRAMEWORK = 5
    GOLD_MINE = 6
    GREAT_WALL = 7
    HAUNTED_QUARTER = 8
    IMPERIAL_TREASURY = 9
    IVORY_TOWER = 10
    KEEP = 11
    LABORATORY = 12
    LIBRARY = 13
    MAP_ROOM = 14
    MONUMENT = 15
    MUSEUM = 16
    NECROPOLIS = 17
    OBSERVATORY = 18
    PARK = 19
    POOR_HOUSE = 20
    QUARRY = 21
    SCHOOL_OF_MAGIC = 22
    SECRET_VAULT = 23
    SMITHY = 24
    STABLES = 25
    STATUE = 26
    THEATER = 27
    THIEVES_DEN = 28
    WISHING_WELL = 29


class Cast(IntEnum):
    CLASSIC = 0
    AMBITIOUS_ARISTOCRATS = 1
    CUNNING_AGENTS = 2
    ILLUSTRIOUS_EMISSARIES = 3
    DEVIOUS_DIGNITARIES = 4
    TENACIOUS_DELEGATES = 5
    VICIOUS_NOBLES = 6


@dataclass(frozen=True)
class Suggestion:
    """The names in each are separated by spaces."""

    theme: str
    characters: str
    uniques: str


SETS = {
    Cast.CLASSIC: Suggestion(
        "the set for a first game",
        "assassin thief magician king bishop merchant architect warlord",
        "dragon-gate factory haunted-quarter imperial-treasury keep laboratory library map-room quarry "
        "school-of-magic smithy statue thieves-den wishing-well",
    ),
    Cast.AMBITIOUS_ARISTOCRATS: Suggestion(
        "many ways to gain several districts in a turn",
        "magistrate thief wizard patrician bishop trader architect marshal queen",
        "capitol factory framework great-wall haunted-quarter keep necropolis park poor-house quarry "
        "school-of-magic stables statue thieves-den",
    ),
    Cast.CUNNING_AGENTS: Suggestion(
        "the Witch, the Blackmailer and the Tax Collector",
        "witch blackmailer magician emperor abbot alchemist architect warlord tax-collector",
        "armory basilica dragon-gate gold-mine keep monument museum necropolis park poor-house quarry "
        "secret-vault smithy theater",
    ),
    Cast.ILLUSTRIOUS_EMISSARIES: Suggestion(
        "nobody is killed and nothing is destroyed",
        "witch spy seer emperor bishop merchant scholar diplomat artist",
        "factory framework great-wall haunted-quarter ivory-tower keep library museum observatory park "
        "poor-house quarry school-of-magic smithy",
    ),
    Cast.DEVIOUS_DIGNITARIES: Suggestion(
        "warrants, threats and the Theater",
        "magistrate blackmailer wizard king abbot alchemist navigator marshal queen",
        "dragon-gate factory framework haunted-quarter laboratory necropolis park poor-house secret-vault "
        "smithy stables theater thieves-den wishing-well",
    ),
    Cast.TENACIOUS_DELEGATES: Suggestion(
        "many ways to gain and to use cards",
        "assassin spy seer king cardinal trader scholar diplomat artist",
        "basilica capitol haunted-quarter imperial-treasury laboratory library map-room observatory "
        "school-of-magic secret-vault smithy stables statue wishing-well",
    ),
    Cast.VICIOUS_NOBLES: Suggestion(
        "the older attackers, with the Armory and the Tax Collector",
        "assassin thief magician patrician cardinal merchant navigator warlord tax-collector",
        "armory basilica dragon-gate gold-mine imperial-treasury ivory-tower laboratory map-room monument "
        "museum school-of-magic statue thieves-den wishing-well",
    ),
}
