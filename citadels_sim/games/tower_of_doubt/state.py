"""The game's records, and the names of its decisions and their actions."""

from enum import IntEnum

from citadels_sim.kit import (
    BaseSecret,
    BaseState,
    BaseTable,
    Question,
    Record,
    Row,
    Stream,
    Telling,
    below,
    row,
)
from citadels_sim.kit.advanced import LANES, Cards, Int8, Int32, Mask, Vocabularies, Vocabulary

TOWERS, SIDES, SEATS = 6, 4, 2
ALL_TOWERS = below(TOWERS)
NO_TOWER = -1
NO_VALUE = -1
VALUES = SIDES + 1

# A tower is the set of its faces that have a diamond. Seat 0 sees faces 0 and 1, and seat 1 the others.
UNTURNED = (0b0000, 0b0001, 0b0011, 0b0101, 0b0111, 0b1111)
FRONT = 0b0011

# What a player knows of a tower: 0, 1 or 2 diamonds in sight, or one of these.
UNSEEN, LOOKED_AT = 3, 4
SIGHTS = UNSEEN + 1


class Decision(IntEnum):
    LOOK = 0
    PLACE = 1


QUESTIONS = {
    Decision.LOOK: Question("tower", "Which tower's value to look at."),
    Decision.PLACE: Question("tower", "Which tower to put a marker on."),
}


def turned(faces: int, quarters: int) -> int:
    return (faces << quarters | faces >> (SIDES - quarters)) & below(SIDES)


def vocabularies(cards: Cards) -> Vocabularies:
    pictures = {faces: "".join("◇◆"[faces >> side & 1] for side in range(SIDES)) for faces in range(2**SIDES)}
    return {
        "tower": Vocabulary({tower: f"tower {tower + 1}" for tower in range(TOWERS)}),
        "faces": Vocabulary(pictures),
    }


# The state of a game: what both players see, what each knows alone, and the rest.


MAX_MOVES = 9  # two looks and seven markers


class Round(Record):
    owned: Row[Mask] = row(SEATS)
    claimed: Row[Mask] = row(SEATS)  # the towers on which a seat put the first marker
    full: Mask  # the towers with two markers
    looked: Row[Int8] = row(SEATS)
    vanished: Int8
    move_count: int
    moves: Row[Int8] = row(MAX_MOVES)  # the towers chosen, in order


class Tally(Record):
    placements: Int32
    starter_wins: Int32
    draws: Int32
    twos_wins: Int32
    rounds_before: Int32  # those before the position that play began from


class Table(BaseTable):
    """`scores` holds the chips."""

    round_number: Int32
    starter: int
    now: Round
    tally: Tally


class Secret(BaseSecret):
    clue: int
    value_seen: Int8
    sight: Row[Int8] = row(LANES)  # by tower. A row that fills a word is searched at once
    known: Row[Int8] = row(TOWERS)  # the same, but LOOKED_AT for that tower


class State(BaseState):
    table: Table
    secrets: Row[Secret] = row(SEATS)
    faces: Row[Int8] = row(TOWERS)
    rng: Stream


# The events of a replay.


class Event(IntEnum):
    ROUND = 0
    TOWERS = 1
    VANISH = 2
    LOOK = 3
    CLAIM = 4
    STEAL = 5
    LOCK = 6
    PASS = 7
    SHOW = 8
    BOTH_TWOS = 9
    CHIP = 10
    DRAW = 11


TELLINGS = {
    Event.ROUND: Telling("round starter:seat", "Round {round}: {starter} starts", is_heading=True),
    Event.TOWERS: Telling("faces*", "The towers, with P0's two faces first: {faces}.", for_others=""),
    Event.VANISH: Telling("tower", "{tower} has vanished."),
    Event.LOOK: Telling(
        "seat tower value", "{seat} looks at {tower}: it is a {value}.", for_others="{seat} looks at {tower}."
    ),
    Event.CLAIM: Telling("seat tower", "{seat} claims {tower}."),
    Event.STEAL: Telling("seat tower", "{seat} steals {tower}."),
    Event.LOCK: Telling("seat tower", "{seat} locks {tower}."),
    Event.PASS: Telling("seat", "{seat} owns two towers, and passes."),
    Event.SHOW: Telling("seat low high", "{seat} shows {low} and {high}."),
    Event.BOTH_TWOS: Telling("seat", "{seat} has both 2s."),
    Event.CHIP: Telling("seat chips", "{seat} wins the round, and takes chip {chips}."),
    Event.DRAW: Telling("sum", "The round is drawn, at {sum} each."),
}
