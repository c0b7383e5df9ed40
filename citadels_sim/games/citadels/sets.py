"""What the box of 2016 holds: each character's card, the unique districts, and the sets that it suggests."""

from dataclasses import dataclass
from enum import IntEnum

from citadels_sim.games.citadels.words import Character, Colour, Move, Rank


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
