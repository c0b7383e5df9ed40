"""The towers, the decisions, and their names."""

from enum import IntEnum

from citadels_sim.engine.game import Cards, Question, Vocabularies
from citadels_sim.engine.vocabulary import Vocabulary
from citadels_sim.jit.bits import below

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
