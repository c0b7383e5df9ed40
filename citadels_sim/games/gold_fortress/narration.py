"""The events of a replay."""

from enum import IntEnum

from citadels_sim.engine.events import Telling


class Event(IntEnum):
    MANA_DECK = 0
    TREASURE_DECK = 1
    REFILL = 2
    TURN = 3
    WELCOME = 4
    REVEAL = 5
    GAIN = 6
    WIN = 7
    PERFECT_WIN = 8
    STUCK = 9


TELLINGS = {
    Event.MANA_DECK: Telling("cards:spirit*", "The mana deck, from the top: {cards}."),
    Event.TREASURE_DECK: Telling("cards:treasure*", "The treasure deck, from the top: {cards}."),
    Event.REFILL: Telling("cards:spirit*", "Into the sanctum: {cards}."),
    Event.TURN: Telling(
        "turn mana treasures",
        "Turn {turn}: {mana} in the mana deck, {treasures} on the altar",
        is_heading=True,
    ),
    Event.WELCOME: Telling("card:spirit column", "{card} is welcomed to {column}."),
    Event.REVEAL: Telling("treasure", "{treasure} is revealed as a task."),
    Event.GAIN: Telling("treasure cards:spirit*", "{treasure} is gained with {cards}."),
    Event.WIN: Telling("cards_left", "The altar is complete, with {cards_left} in the mana deck."),
    Event.PERFECT_WIN: Telling(
        "cards_left", "The altar is complete, with {cards_left} in the mana deck: a perfect win!"
    ),
    Event.STUCK: Telling("treasures", "No action is legal, with {treasures} on the altar."),
}
