"""The events of a replay."""

from enum import IntEnum

from citadels_sim.engine.events import Telling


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
    Event.TOWERS: Telling("faces*", "The towers, with P0's two faces first: {faces}."),
    Event.VANISH: Telling("tower", "{tower} has vanished."),
    Event.LOOK: Telling("seat tower value", "{seat} looks at {tower}: it is a {value}."),
    Event.CLAIM: Telling("seat tower", "{seat} claims {tower}."),
    Event.STEAL: Telling("seat tower", "{seat} steals {tower}."),
    Event.LOCK: Telling("seat tower", "{seat} locks {tower}."),
    Event.PASS: Telling("seat", "{seat} owns two towers, and passes."),
    Event.SHOW: Telling("seat low high", "{seat} shows {low} and {high}."),
    Event.BOTH_TWOS: Telling("seat", "{seat} has both 2s."),
    Event.CHIP: Telling("seat chips", "{seat} wins the round, and takes chip {chips}."),
    Event.DRAW: Telling("sum", "The round is drawn, at {sum} each."),
}
