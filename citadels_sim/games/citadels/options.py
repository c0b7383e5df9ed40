"""The rules' options, the editions as presets, and the tables that follow from them."""

from enum import IntEnum

from citadels_sim.engine.bits import Mask
from citadels_sim.engine.game import Preset
from citadels_sim.engine.machine import MAX_SEATS, BaseRules
from citadels_sim.engine.options import choice, number, ordering, subset, switch
from citadels_sim.engine.records import Int8, Int16, Row, row
from citadels_sim.games.citadels.words import (
    CHARACTERS,
    COLOURS,
    JAPANESE_CHARACTERS,
    MAX_KINDS,
    Character,
    Power,
)

MAX_CARDS = 500
DECK_RING = 512  # places for the deck, which moves round them; a power of two
MAX_COST = 30  # of a district, and its greatest value
MAX_DRAFT_STEPS = 8
STRETCHES = 3  # of a draft: before a seat's first pick, up to its second, and after that


class TieBreak(IntEnum):
    DISTRICT_VALUE = 0
    DISTRICT_COST = 1
    GOLD = 2


class DestroyPrice(IntEnum):
    COST = 0
    VALUE = 1


class KilledReveal(IntEnum):
    WHEN_CALLED = 0
    ROUND_END = 1


class Duplicates(IntEnum):
    FORBIDDEN = 0
    ALLOWED = 1


class AbilityTiming(IntEnum):
    ANY_TIME = 0
    FIXED = 1


class ThiefTakes(IntEnum):
    ALL = 0
    HALF = 1


_EARNERS = (Character.KING, Character.BISHOP, Character.MERCHANT, Character.WARLORD)


class Rules(BaseRules):
    tie_break: Row[Int8] = ordering(TieBreak, "What decides a tie, in order. After that the win is shared.")
    early_income: Mask = subset(
        _EARNERS, JAPANESE_CHARACTERS, "Characters whose income leaves out districts built this turn."
    )
    destroy_price: Int8 = choice(DestroyPrice.COST, "What the Warlord's price is reckoned from.")
    killed_reveal: Int8 = choice(
        KilledReveal.WHEN_CALLED, "When the table learns who held the killed character."
    )
    duplicates: Int8 = choice(Duplicates.FORBIDDEN, "Two districts of one name in a city.")
    king_face_up: bool = switch(True, "Whether the King can be put face up before the draft.")
    haunted_last_round: bool = switch(
        True, "Whether a Haunted City built in the last round may change colour."
    )
    ability_timing: Int8 = choice(
        AbilityTiming.ANY_TIME,
        "If fixed, the Merchant's gold and Architect's cards come right after gathering, "
        "and destroying ends the turn.",
    )
    killed_gathers: bool = switch(False, "House rule: the Assassin's victim still gathers.")
    thief_takes: Int8 = choice(ThiefTakes.ALL, "How much gold the Thief takes. Half is rounded down.")
    districts_to_finish: Int16 = number(8, 1, 30, "Districts that complete a city.")
    starting_gold: Int16 = number(2, 0, 100, "Gold that each player starts with.")
    starting_cards: Int16 = number(4, 0, 30, "Cards that each player starts with.")
    gather_gold: Int16 = number(2, 0, 30, "Gold for gathering gold.")
    first_bonus: Int16 = number(4, 0, 100, "Points for the first completed city.")
    finish_bonus: Int16 = number(2, 0, 100, "Points for each other completed city.")
    colour_bonus: Int16 = number(3, 0, 100, "Points for all five colours.")
    smithy_price: Int16 = number(2, 0, 30, "Gold that using the Smithy costs.")
    smithy_cards: Int16 = number(3, 0, 30, "Cards that the Smithy draws.")
    laboratory_gold: Int16 = number(1, 0, 30, "Gold that the Laboratory pays for a card.")
    merchant_gold: Int16 = number(1, 0, 30, "The Merchant's extra gold.")
    architect_cards: Int16 = number(2, 0, 30, "The Architect's extra cards.")
    architect_builds: Int16 = number(3, 0, 10, "Districts that the Architect may build in a turn.")
    destroy_discount: Int16 = number(1, 0, 30, "How much less than a district's cost the Warlord pays.")
    max_rounds: Int16 = number(
        100, 1, 1000, "Rounds after which a game is scored as unfinished, with no winner."
    )

    # From the card list. The rows by district have a place for NO_CARD, which holds zeros.
    deck_size: Int16
    deck: Row[Int8] = row(DECK_RING)
    cost: Row[Int8] = row(MAX_KINDS + 1)
    value: Row[Int8] = row(MAX_KINDS + 1)
    colour: Row[Int8] = row(MAX_KINDS + 1)
    power: Row[Int8] = row(MAX_KINDS + 1)
    base_price: Row[Int8] = row(MAX_KINDS + 1)  # the Warlord's, before any Great Wall
    costing_the_same: Row[Mask] = row(MAX_KINDS + 1)
    costing_up_to: Row[Mask] = row(MAX_COST + 1)
    priced_below: Row[Mask] = row(MAX_COST + 2)
    of_colour: Row[Mask] = row(COLOURS + 1)
    taxed_by: Row[Int8] = row(COLOURS + 1)  # the character, for any colour but purple
    with_power: Row[Mask] = row(len(Power))

    rivals_of: Row[Mask] = row(MAX_SEATS)

    # By character.
    abilities: Row[Mask] = row(CHARACTERS)  # the moves that are open from the start of the turn
    income_colour: Row[Int8] = row(CHARACTERS)
    build_limit: Row[Int8] = row(CHARACTERS)

    # The draft. A place counts seats clockwise from the crown.
    face_up_cards: Int8
    draft_steps: Int8
    draft_place: Row[Int8] = row(MAX_DRAFT_STEPS)
    set_aside_steps: Mask
    # By my place, a stretch and their place: their picks in that stretch, and from it to the end.
    picks_in: Row[Row[Row[Int8]]] = row(MAX_SEATS, STRETCHES, MAX_SEATS)
    picks_from: Row[Row[Row[Int8]]] = row(MAX_SEATS, STRETCHES, MAX_SEATS)


_FIRST_EDITION = {"tie_break": "district-value", "destroy_price": "value", "killed_reveal": "round-end"}

PRESETS = {
    "standard": Preset("The base game as it is usually taught."),
    "first-edition": Preset("The Möbius translation of 2000.", _FIRST_EDITION),
    "arclight-2006": Preset("The complete Japanese edition.", {"early_income": "king+merchant+warlord"}),
    "english-2010": Preset(
        "The English edition.",
        {
            "tie_break": "district-cost+gold",
            "killed_reveal": "round-end",
            "king_face_up": False,
            "haunted_last_round": False,
            "ability_timing": "fixed",
        },
    ),
    "german-2000": Preset(
        "The German original.",
        {**_FIRST_EDITION, "great_wall.copies": 0, "smithy_price": 3, "smithy_cards": 2},
    ),
}
