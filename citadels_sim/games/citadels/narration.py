"""The events of a replay."""

from enum import IntEnum

from citadels_sim.engine.events import Telling


class Event(IntEnum):
    SHUFFLE = 0
    ROUND = 1
    FACE_DOWN = 2
    FACE_UP = 3
    PICK = 4
    SET_ASIDE = 5
    UNANSWERED = 6
    REVEAL = 7
    TURN_LOST = 8
    CROWN = 9
    GOLD = 10
    DRAW = 11
    LOOK = 12
    KEEP = 13
    PUT_UNDER = 14
    BUILD = 15
    COMPLETE = 16
    INCOME = 17
    BONUS = 18
    KILL = 19
    ROB = 20
    STEAL = 21
    SWAP = 22
    DESTROY = 23
    RESCUE = 24
    LABORATORY = 25
    SMITHY = 26
    END_TURN = 27


TELLINGS = {
    Event.SHUFFLE: Telling("cards:district*", "The deck, from the top: {cards}."),
    Event.ROUND: Telling("round crown:seat", "Round {round}: {crown} has the crown", is_heading=True),
    Event.FACE_DOWN: Telling("character", "The {character} goes face down."),
    Event.FACE_UP: Telling("character", "The {character} goes face up."),
    Event.PICK: Telling("seat character", "{seat} picks the {character}."),
    Event.SET_ASIDE: Telling("seat character", "{seat} puts the {character} face down."),
    Event.UNANSWERED: Telling("character", "Nobody answers for the {character}."),
    Event.REVEAL: Telling("seat character", "{seat} is the {character}."),
    Event.TURN_LOST: Telling("seat character", "{seat}, the {character}, was killed and loses the turn."),
    Event.CROWN: Telling("seat", "{seat} takes the crown."),
    Event.GOLD: Telling("seat gold", "{seat} gathers {gold} gold."),
    Event.DRAW: Telling("seat cards:district*", "{seat} draws {cards}."),
    Event.LOOK: Telling("seat cards:district*", "{seat} gathers cards: {cards}."),
    Event.KEEP: Telling("seat cards:district*", "{seat} keeps {cards}."),
    Event.PUT_UNDER: Telling("cards:district*", "Under the deck: {cards}."),
    Event.BUILD: Telling("seat district gold", "{seat} builds the {district} for {gold} gold."),
    Event.COMPLETE: Telling("seat", "{seat} has completed a city!"),
    Event.INCOME: Telling("seat gold", "{seat} takes an income of {gold} gold."),
    Event.BONUS: Telling("seat gold", "{seat} takes the Merchant's {gold} gold."),
    Event.KILL: Telling("seat character", "{seat} kills the {character}."),
    Event.ROB: Telling("seat character", "{seat} will rob the {character}."),
    Event.STEAL: Telling("seat victim:seat gold", "{seat} steals {gold} gold from {victim}."),
    Event.SWAP: Telling("seat other:seat", "{seat} swaps hands with {other}."),
    Event.DESTROY: Telling(
        "seat owner:seat district gold", "{seat} pays {gold} gold to destroy the {district} of {owner}."
    ),
    Event.RESCUE: Telling(
        "seat district gold", "{seat} uses the Graveyard to take the {district} for {gold} gold."
    ),
    Event.LABORATORY: Telling("seat gold", "{seat} gets {gold} gold from the Laboratory."),
    Event.SMITHY: Telling("seat gold", "{seat} pays {gold} gold to use the Smithy."),
    Event.END_TURN: Telling(
        "seat gold hand_size score", "{seat} ends the turn: gold {gold}, hand {hand_size}, score {score}."
    ),
}
