"""A game in progress: the open table, each seat's secret, and what nobody sees."""

from citadels_sim.engine.bits import Mask
from citadels_sim.engine.luck import Key, Stream
from citadels_sim.engine.machine import MAX_SEATS, BaseSecret, BaseState, BaseTable
from citadels_sim.engine.records import Int8, Int16, Int32, Record, Row, row
from citadels_sim.games.citadels.options import DECK_RING
from citadels_sim.games.citadels.words import CHARACTERS, COLOURS, MAX_KINDS

DRAFTING = -1  # in place of the character that has been called
MOST_DRAWN = 3
OUT_OF_REACH = 99  # in place of a price, where the Warlord can destroy nothing


class Pile(Record):
    """Cards in no order."""

    kinds: Mask
    copies: Row[Int8] = row(MAX_KINDS + 1)


class City(Record):
    cards: Pile
    haunted_since: int  # the round in which the Haunted City was built
    value: int  # the rest follows from the cards
    powers: int
    colours: int
    of_colour: Row[Int8] = row(COLOURS + 1)
    barred: Mask  # the duplicates that may not be built
    moves: Mask  # those that its powers offer


class Turn(Record):
    seat: int
    has_gathered: bool
    builds_left: int
    income: int  # what the character's income would pay now
    keeps_left: int
    victim: int  # the seat that the Warlord attacks
    rubble: int  # the district that he destroyed
    redrawn: int  # cards that the Magician has put under the deck
    unused: Mask  # the moves that are left, whether or not they are possible now
    built: Mask  # the districts built this turn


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
    shown_by: Row[Int8] = row(CHARACTERS)  # the seat that has revealed each
    turn: Turn

    # By seat.
    gold: Row[Int32] = row(MAX_SEATS)
    hand_size: Row[Int16] = row(MAX_SEATS)
    districts: Row[Int16] = row(MAX_SEATS)
    least_price: Row[Int16] = row(MAX_SEATS)  # the Warlord's, whether or not the city is open to him
    shown: Row[Int16] = row(MAX_SEATS)  # the characters revealed this round
    income: Row[Row[Int16]] = row(MAX_SEATS, CHARACTERS)  # what each character would earn there
    cities: Row[City] = row(MAX_SEATS)


class Secret(BaseSecret):
    characters: int
    set_aside: int
    picks_begun: int
    offered: Row[Int16] = row(2)  # at each of this round's picks
    passed: Row[Int16] = row(2)  # what was left of that
    drawn_count: int
    drawn: Row[Int8] = row(MOST_DRAWN)  # gathered, but not yet kept
    hand: Pile


class Tally(Record):
    """For the metrics alone."""

    is_past_halfway: bool
    halfway_leader: Int8
    destroyed: Int32
    turns_killed: Int32
    gold_stolen: int
    picks: Row[Int32] = row(CHARACTERS)


class State(BaseState):
    table: Table
    secrets: Row[Secret] = row(MAX_SEATS)
    luck: Key
    stream: Stream  # restarted from `luck` for the deck, and for each round
    pool: int  # the characters being passed round
    face_down: int
    held: int
    holder: Row[Int8] = row(CHARACTERS)
    tally: Tally
    deck_top: int
    deck: Row[Int8] = row(DECK_RING)
