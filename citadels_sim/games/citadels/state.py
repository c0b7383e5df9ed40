"""The game's records, and its decisions.

A character is held by its rank, and a set of them as a mask of ranks, except in `Turn.character`.
"""

from enum import IntEnum
from typing import Any

from citadels_sim.games.citadels.options import DECK_RING
from citadels_sim.games.citadels.words import COLOURS, RANKS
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
    row,
)
from citadels_sim.kit.advanced import BRANCHES, MAX_SEATS, Int8, Int16, Int32, Key, Mask

DRAFTING = -1  # in place of the character that has been called
MOST_DRAWN = 7  # by the Scholar
OUT_OF_REACH = 99  # in place of a price, where the Warlord can destroy nothing


class City(Record):
    cards: Pile
    haunted_since: int  # the round in which the Haunted City was built
    points: int  # that effects have scored, and at the end any final bonuses
    value: int  # the rest follows from the cards
    powers: int
    colours: int
    of_colour: Row[Int16] = row(COLOURS + 1)
    barred: Mask  # the duplicates that may not be built
    moves: Mask  # those that its powers offer
    dearer: Mask  # the districts of which every copy has the Artist's gold. A plain copy leaves a city first
    beautified: Pile  # the copies that have it


class Marks(Record):
    """The Magistrate's warrants, or the Blackmailer's threats."""

    placer: Int8
    on: Int16
    suspects: Int16  # those that may be real, for all that the table knows


class Turn(Record):
    seat: int
    character: int
    has_gathered: bool
    is_held_up: bool  # it may only gather: killed, bewitched, threatened, or the Witch
    builds_left: int
    income: int  # what the character's income would pay now
    keeps_left: int
    victim: int  # the seat that an ability is aimed at
    rubble: int  # the district that the Warlord destroyed
    redrawn: int  # cards that the Magician has put under the deck
    unused: Mask  # the moves that are left, whether or not they are possible now
    built: Mask  # the districts built this turn

    # The build in hand.
    site: int  # the card that has left the hand and is in no city yet, or NO_CARD
    owed: int
    has_spent_cards: bool

    has_paid: bool  # for a district, so that a warrant is past
    is_studying: bool
    paid: Int32  # gold, for districts
    wanted: Int8  # the district that the Diplomat takes
    beautified: Int8
    extra_builds: Int8  # that effects have given
    after_effects: Int8  # the step that waits while an effect asks
    to_choose: Int16  # of the Abbot's income
    cards_due: Int16  # the part of it that he has chosen in cards
    to_give: Int16  # cards, by the Cardinal
    owed_a_card: Int16  # the seats that the Seer took from


class Table(BaseTable):
    round_number: int
    deck_size: int
    crown: int
    first_picker: int
    first_finisher: int
    draft_step: int
    called: int
    killed: int
    robbed: int
    face_up: int
    revealed: int  # by anyone
    unanswered: int  # characters known to be face down, because nobody answered the call
    robber: int
    protected: Mask  # the Bishop's seat
    completed: Mask  # the seats whose cities are complete
    held_up: Mask  # the characters whose turns stop after gathering
    shown_by: Row[Int8] = row(RANKS)  # the seat that has revealed each
    turn: Turn

    bewitched: Int8
    swapped: Int16  # the two seats of the Theater's swap
    exhibits: Int16  # cards under the Museum
    tax: Int32  # in the Tax Collector's pot
    warrants: Marks
    threats: Marks
    size_change: Int8  # what effects add to the districts that complete a city
    searcher: Int16  # the seat that knows what the deck holds, as a set of one or none

    # By seat.
    gold: Row[Int32] = row(MAX_SEATS)
    hand_size: Row[Int16] = row(MAX_SEATS)
    districts: Row[Int16] = row(MAX_SEATS)  # a Monument counts as two
    least_price: Row[Int16] = row(MAX_SEATS)  # the Warlord's, whether or not the city is open to him
    shown: Row[Int16] = row(MAX_SEATS)  # the characters revealed this round
    watchers: Row[Int16] = row(MAX_SEATS)  # the seats that remember this hand
    tucked: Row[Int16] = row(MAX_SEATS)  # its part of `exhibits`
    income: Row[Row[Int16]] = row(MAX_SEATS, RANKS + 1)  # what each would earn there; the last is never read
    cities: Row[City] = row(MAX_SEATS)
    guessed_right: Row[Int16] = row(MAX_SEATS)  # the characters that it was guessed to hold, in this round
    guessed_wrong: Row[Int16] = row(MAX_SEATS)

    agenda: Agenda


class Secret(BaseSecret):
    characters: int
    set_aside: int
    picks_begun: int
    offered: Row[Int16] = row(2)  # at each of this round's picks
    passed: Row[Int16] = row(2)  # what was left of that
    drawn_count: int
    drawn: Row[Int8] = row(MOST_DRAWN + 1)  # gathered, but not yet kept. It fills a word
    hand: Pile
    real_warrant: Int16  # each of these four is a set of one character, or of none
    real_threat: Int16
    gave: Int16  # in the Theater's swap
    got: Int16
    watching: Int16  # the seat whose hand it saw last, as a set of one or none
    seen: Pile  # what is surely left of that hand
    tucked: Pile  # what it put under the Museum
    searcher: Int16  # its own seat as a set, once it has searched the deck
    searched: Pile  # the deck, for as long as it is the table's `searcher` too


class Tally(Record):
    """For the metrics alone."""

    is_past_halfway: bool
    halfway_leader: Int8
    destroyed: Int32
    turns_killed: Int32
    gold_stolen: int
    picks: Row[Int32] = row(RANKS)
    rounds_before: Int32  # those before the position that play began from


class State(EffectState):
    table: Table
    secrets: Row[Secret] = row(MAX_SEATS)
    key: Key
    stream: Stream  # restarted from `key` for the deck, and for each round
    pool: int  # the characters being passed round
    face_down: int
    held: int
    holder: Row[Int8] = row(RANKS)
    tally: Tally
    deck_top: int
    deck: Row[Int8] = row(DECK_RING)


# The choices that the rules leave to a player.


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
    LABORATORY = 12  # the next are of 2016
    THEATER = 13
    TRADE = 14
    BEWITCH = 15
    WARRANT = 16
    THREATEN = 17
    SIGN = 18
    CONFISCATE = 19
    BRIBE = 20
    EXPOSE = 21
    SPY = 22
    GUESS = 23
    CONJURE = 24
    TAKE = 25
    BUILD_NOW = 26
    GIVE = 27
    CROWN = 28
    RESOURCE = 29
    ALMS = 30
    PAY = 31
    SPEND = 32
    SACRIFICE = 33
    BORROW = 34
    EXCHANGE = 35
    SEIZE = 36
    ACQUIRE = 37
    OFFER = 38
    BEAUTIFY = 39
    ARMORY = 40
    DEMOLISH = 41
    MUSEUM = 42  # the rest are of effects
    TARGET = 43
    EITHER = 44
    DISCARD = 45
    FETCH = 46
    PLUNDER = 47
    ACCUSE = 48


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
    Decision.THEATER: Question(
        "seat", "With whom the Theater's owner swaps characters. The own seat declines."
    ),
    Decision.TRADE: Question("character", "Which of two characters the Theater's owner gives."),
    Decision.BEWITCH: Question("character", "Whom the Witch names."),
    Decision.WARRANT: Question("character", "Who gets the Magistrate's next warrant."),
    Decision.THREATEN: Question("character", "Who gets the Blackmailer's next threat."),
    Decision.SIGN: Question("character", "Whose warrant or threat is the real one."),
    Decision.CONFISCATE: Question("answer", "Whether the Magistrate takes the district that is being built."),
    Decision.BRIBE: Question("answer", "Whether to pay the Blackmailer half your gold."),
    Decision.EXPOSE: Question(
        "answer", "Whether the Blackmailer turns over a threat that was not bought off."
    ),
    Decision.SPY: Question("seat", "Whose hand the Spy sees."),
    Decision.GUESS: Question("colour", "Which colour the Spy looks for."),
    Decision.CONJURE: Question("seat", "Whose hand the Wizard sees."),
    Decision.TAKE: Question("district", "Which card of that hand the Wizard takes."),
    Decision.BUILD_NOW: Question("district", "That card, for the Wizard to build it at once, or `none`."),
    Decision.GIVE: Question("district", "Which card the Seer or the Cardinal gives away."),
    Decision.CROWN: Question("seat", "To whom the Emperor gives the crown."),
    Decision.RESOURCE: Question("resource", "Gold or cards, for the Emperor, the Abbot or the Navigator."),
    Decision.ALMS: Question("seat", "Which of the richest players pays the Abbot."),
    Decision.PAY: Question("payment", "How to pay for a district, where gold is not the only way."),
    Decision.SPEND: Question("district", "Which card to pay for the Thieves' Den with."),
    Decision.SACRIFICE: Question("district", "Which district to give up for the Necropolis."),
    Decision.BORROW: Question("seat", "Whose gold the Cardinal takes."),
    Decision.EXCHANGE: Question("seat", "With whose city the Diplomat swaps."),
    Decision.SEIZE: Question("seat", "From whose city the Marshal takes."),
    Decision.ACQUIRE: Question("district", "Which district of that city the Diplomat or the Marshal takes."),
    Decision.OFFER: Question("district", "Which district the Diplomat gives for it."),
    Decision.BEAUTIFY: Question("district", "Which district gets the Artist's gold."),
    Decision.ARMORY: Question("seat", "In whose city the Armory destroys."),
    Decision.DEMOLISH: Question("district", "Which district of that city the Armory destroys."),
    Decision.MUSEUM: Question("district", "Which card to put under the Museum."),
    Decision.TARGET: Question("seat", "Which rival an effect is aimed at.", like=Decision.ATTACK),
    Decision.EITHER: Question(BRANCHES, "Which of the things that an effect offers to do."),
    Decision.DISCARD: Question("district", "Which card to discard for an effect.", like=Decision.LABORATORY),
    Decision.FETCH: Question("district", "Which card to take from the deck.", like=Decision.KEEP),
    Decision.PLUNDER: Question("district", "Which card to take from a rival's hand.", like=Decision.KEEP),
    Decision.ACCUSE: Question(
        "character", "Which character to guess that the rival holds.", like=Decision.KILL
    ),
}


def unasked(rules: Any) -> list[Decision]:
    return (
        []
        if rules.is_extended
        else [each for each in Decision if Decision.LABORATORY < each <= Decision.MUSEUM]
    )
