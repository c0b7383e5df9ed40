"""The rules' options, the editions as presets, and the tables that follow from them."""

from enum import IntEnum
from typing import Any

from citadels_sim.games.citadels.words import (
    COLOURS,
    JAPANESE_CHARACTERS,
    MAX_KINDS,
    RANKS,
    ROLES,
    SETS,
    Cast,
    Character,
    Power,
    Rank,
    Unique,
)
from citadels_sim.kit import EffectRules, Preset, Row, choice, number, row, switch
from citadels_sim.kit.advanced import (
    MAX_MEMBERS,
    MAX_SEATS,
    Choice,
    Int8,
    Int16,
    Mask,
    ordering,
    subset,
    word,
)

MAX_CARDS = 500
DECK_RING = 512  # places for the deck, which moves round them; a power of two
MAX_COST = 30  # of a district, and its greatest value
MAX_DRAFT_STEPS = 8
NEVER = 99  # in place of a step that a draft lacks
STRETCHES = 3  # of a draft: before a seat's first pick, up to its second, and after that


class TieBreak(IntEnum):
    DISTRICT_VALUE = 0
    DISTRICT_COST = 1
    GOLD = 2
    LAST_RANK = 3


class DestroyPrice(IntEnum):
    COST = 0
    VALUE = 1


class KilledReveal(IntEnum):
    WHEN_CALLED = 0
    ROUND_END = 1
    NEVER = 2


class Duplicates(IntEnum):
    FORBIDDEN = 0
    ALLOWED = 1


class AbilityTiming(IntEnum):
    ANY_TIME = 0
    FIXED = 1


class ThiefTakes(IntEnum):
    ALL = 0
    HALF = 1


class Unnamed(IntEnum):
    """What an option for one rank holds, if not a character."""

    AS_CAST = -1
    NONE = -2


def _of_rank(rank: Rank) -> Any:
    characters = [character for character, role in ROLES.items() if role.rank == rank]
    choices = (Unnamed.AS_CAST, *characters, *([Unnamed.NONE] if rank == Rank.NINE else []))
    return Choice(word(Unnamed.AS_CAST), f"The character of rank {rank + 1}.", choices, JAPANESE_CHARACTERS)


def _extra(what: str, seat: int) -> Any:
    crown = ", which has the crown" if seat == 0 else ""
    return number(0, 0, 30, f"Extra starting {what} for seat {seat}{crown}.")


_UNIQUE_ALIASES = {"thieves' den": Unique.THIEVES_DEN, "haunted-city": Unique.HAUNTED_QUARTER}
_EARNERS = (Character.KING, Character.BISHOP, Character.MERCHANT, Character.WARLORD)


class Rules(EffectRules):
    tie_break: Row[Int8] = ordering(TieBreak, "What decides a tie, in order. After that the win is shared.")
    early_income: Mask = subset(
        _EARNERS, JAPANESE_CHARACTERS, "Characters whose income leaves out districts built this turn."
    )
    destroy_price: Int8 = choice(DestroyPrice.COST, "What the Warlord's price is reckoned from.")
    killed_reveal: Int8 = choice(
        KilledReveal.WHEN_CALLED, "When the table learns who held the killed character."
    )
    duplicates: Int8 = choice(Duplicates.FORBIDDEN, "Two districts of one name in a city.")
    king_face_up: bool = switch(True, "Whether the King, or any rank 4, can be put face up before the draft.")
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
    cast: Int8 = choice(Cast.CLASSIC, "A named set of characters, which adapts to the number of players.")
    characters: Mask = subset(
        tuple(Character), JAPANESE_CHARACTERS, "Characters who replace those of their ranks in `cast`."
    )
    rank_1: Int8 = _of_rank(Rank.ONE)
    rank_2: Int8 = _of_rank(Rank.TWO)
    rank_3: Int8 = _of_rank(Rank.THREE)
    rank_4: Int8 = _of_rank(Rank.FOUR)
    rank_5: Int8 = _of_rank(Rank.FIVE)
    rank_6: Int8 = _of_rank(Rank.SIX)
    rank_7: Int8 = _of_rank(Rank.SEVEN)
    rank_8: Int8 = _of_rank(Rank.EIGHT)
    rank_9: Int8 = _of_rank(Rank.NINE)
    uniques: Mask = subset(
        tuple(Unique), _UNIQUE_ALIASES, "The purple districts, in place of those of the older editions."
    )
    face_up_first: bool = switch(False, "Whether the face-up characters are drawn before the face-down one.")
    three_need_nine: bool = switch(False, "Whether three players need a rank 9, as eight always do.")
    districts_to_finish: Int16 = number(8, 1, 30, "Districts that complete a city.")
    small_table_extra: Int16 = number(0, 0, 10, "Further districts that it takes with two or three players.")
    starting_gold: Int16 = number(2, 0, 100, "Gold that each player starts with.")
    starting_cards: Int16 = number(4, 0, 30, "Cards that each player starts with.")
    seat_0_gold: Int8 = _extra("gold", 0)
    seat_1_gold: Int8 = _extra("gold", 1)
    seat_2_gold: Int8 = _extra("gold", 2)
    seat_3_gold: Int8 = _extra("gold", 3)
    seat_4_gold: Int8 = _extra("gold", 4)
    seat_5_gold: Int8 = _extra("gold", 5)
    seat_6_gold: Int8 = _extra("gold", 6)
    seat_7_gold: Int8 = _extra("gold", 7)
    seat_0_cards: Int8 = _extra("cards", 0)
    seat_1_cards: Int8 = _extra("cards", 1)
    seat_2_cards: Int8 = _extra("cards", 2)
    seat_3_cards: Int8 = _extra("cards", 3)
    seat_4_cards: Int8 = _extra("cards", 4)
    seat_5_cards: Int8 = _extra("cards", 5)
    seat_6_cards: Int8 = _extra("cards", 6)
    seat_7_cards: Int8 = _extra("cards", 7)
    gather_gold: Int16 = number(2, 0, 30, "Gold for gathering gold.")
    first_bonus: Int16 = number(4, 0, 100, "Points for the first completed city.")
    finish_bonus: Int16 = number(2, 0, 100, "Points for each other completed city.")
    colour_bonus: Int16 = number(3, 0, 100, "Points for all five colours.")
    smithy_price: Int16 = number(2, 0, 30, "Gold that using the Smithy costs.")
    smithy_cards: Int16 = number(3, 0, 30, "Cards that the Smithy draws.")
    laboratory_gold: Int16 = number(1, 0, 30, "Gold that the Laboratory pays for a card.")
    library_keeps: Int16 = number(2, 1, 3, "Gathered cards that a Library keeps.")
    merchant_gold: Int16 = number(1, 0, 30, "The Merchant's extra gold.")
    architect_cards: Int16 = number(2, 0, 30, "The Architect's extra cards.")
    architect_builds: Int16 = number(3, 0, 10, "Districts that the Architect may build in a turn.")
    destroy_discount: Int16 = number(1, 0, 30, "How much less than a district's cost the Warlord pays.")
    vaults_stack: bool = switch(True, "Whether each Secret Vault in a hand scores, or only one.")
    max_rounds: Int16 = number(
        100, 1, 1000, "Rounds after which a game is scored as unfinished, with no winner."
    )

    city_size: Int16  # that completes it at this table
    is_extended: bool  # a character or power of 2016 is in play. If not, what only they need is skipped
    has_other_prices: bool  # something can make a district cost other than its printed gold
    extra_gold: Row[Int8] = row(MAX_SEATS)
    extra_cards: Row[Int8] = row(MAX_SEATS)

    # From the card list. The rows by district have a place for NO_CARD, which holds zeros.
    deck_size: Int16
    deck: Row[Int8] = row(DECK_RING)
    cost: Row[Int8] = row(MAX_KINDS + 1)
    value: Row[Int8] = row(MAX_KINDS + 1)
    colour: Row[Int8] = row(MAX_KINDS + 1)
    power: Row[Int8] = row(MAX_KINDS + 1)  # the first, if it has several
    powers: Row[Mask] = row(MAX_KINDS + 1)
    special: Mask  # the districts with a power or an effect
    with_effect: Mask  # those with an effect
    base_price: Row[Int8] = row(MAX_MEMBERS + 1)  # the Warlord's, before any Great Wall
    beautified_price: Row[Int8] = row(MAX_KINDS + 1)  # the same, with the Artist's gold
    costing_the_same: Row[Mask] = row(MAX_KINDS + 1)
    costing_up_to: Row[Mask] = row(MAX_COST + 1)
    priced_below: Row[Mask] = row(MAX_COST + 2)
    of_colour: Row[Mask] = row(COLOURS + 1)
    not_of_colours: Row[Mask] = row(2**COLOURS)  # by a set of colours
    copies_of_colour: Row[Int16] = row(COLOURS)
    taxed_by: Row[Int8] = row(COLOURS + 1)  # the rank whose income it is, or NO_RANK
    with_power: Row[Mask] = row(len(Power))

    rivals_of: Row[Mask] = row(MAX_SEATS)

    ranks: Int8  # in the cast: 8 or 9
    all_ranks: Mask
    in_cast: Mask  # of characters
    new_earners: Mask  # the ranks of new characters that have an income

    # By rank, with a place for the call after the last.
    character: Row[Int8] = row(RANKS + 1)
    abilities: Row[Mask] = row(RANKS + 1)  # the moves that are open from the start of the turn
    income_colour: Row[Int8] = row(RANKS + 1)
    build_limit: Row[Int8] = row(RANKS + 1)

    # The draft. A place counts seats clockwise from the crown.
    face_up_cards: Int8
    picks: Int8  # the characters that each player keeps
    draft_steps: Int8
    draft_place: Row[Int8] = row(MAX_DRAFT_STEPS)
    set_aside_steps: Mask
    discard_step: Int8  # before which a random card goes face down
    last_card_step: Int8  # at which one card is left, so that the first face-down one is offered too
    # By my place, a stretch and their place: their picks in that stretch, and from it to the end.
    picks_in: Row[Row[Row[Int8]]] = row(MAX_SEATS, STRETCHES, MAX_SEATS)
    picks_from: Row[Row[Row[Int8]]] = row(MAX_SEATS, STRETCHES, MAX_SEATS)


_FIRST_EDITION = {"tie_break": "district-value", "destroy_price": "value", "killed_reveal": "round-end"}

_EDITION_2016 = {
    "tie_break": "last-rank",
    "killed_reveal": "never",
    "king_face_up": False,
    "face_up_first": True,
    "three_need_nine": True,
    "districts_to_finish": 7,
    "small_table_extra": 1,
    "laboratory_gold": 2,
    "library_keeps": 3,
    "keep.copies": 1,
    "observatory.cost": 4,
}


def _preset_of(cast: Cast) -> Preset:
    named = {} if cast == Cast.CLASSIC else {"cast": word(cast)}
    uniques = "+".join(SETS[cast].uniques.split())
    return Preset(f"The 2016 edition: {SETS[cast].theme}.", {**named, **_EDITION_2016, "uniques": uniques})


PRESETS = {
    "standard": Preset("The base game as it is usually taught."),
    "edition-2016": _preset_of(Cast.CLASSIC),
    **{word(cast): _preset_of(cast) for cast in Cast if cast != Cast.CLASSIC},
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
