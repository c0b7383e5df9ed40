"""The events of a replay."""

from enum import IntEnum

from citadels_sim.engine.events import Telling


class Event(IntEnum):
    REMOVE = 0
    SHUFFLE = 1
    ROUND = 2
    ARRIVE = 3
    BRIBE = 4
    HIRE = 5
    KILL = 6
    KILL_PEASANT = 7
    BURY = 8
    PLAY = 9
    SPEND = 10
    BUILD = 11
    SERVE = 12
    KEY = 13
    PASS = 14
    BUY_CHECK = 15
    SELL_CHECK = 16
    DEPART = 17
    POLICE = 18
    CAUGHT = 19
    FINE = 20
    DISMISS = 21
    WAGES = 22
    CLOSE = 23
    EARN = 24
    OVERFLOW = 25
    BANK = 26


TELLINGS = {
    Event.REMOVE: Telling("cards:card*", "Removed unseen: {cards}."),
    Event.SHUFFLE: Telling("cards:card*", "The entrance, from the top: {cards}."),
    Event.ROUND: Telling(
        "round first_player:seat", "Round {round}: {first_player} is first", is_heading=True
    ),
    Event.ARRIVE: Telling("card room", "The {card} takes {room}."),
    Event.BRIBE: Telling("seat card room", "{seat} bribes the {card} in {room}."),
    Event.HIRE: Telling("seat", "{seat} takes a peasant from the bistro."),
    Event.KILL: Telling("seat card room", "{seat} kills the {card} in {room}."),
    Event.KILL_PEASANT: Telling("seat", "{seat} kills a peasant in the bistro."),
    Event.BURY: Telling("seat card owner:seat", "{seat} buries the {card} under an annex of {owner}."),
    Event.PLAY: Telling("seat card", "The {card} helps {seat}, and stays."),
    Event.SPEND: Telling("seat card", "The {card} helps {seat}, and leaves."),
    Event.BUILD: Telling("seat card", "{seat} builds the annex of the {card}."),
    Event.SERVE: Telling("seat room", "{seat} gives {room} Room Service."),
    Event.KEY: Telling("seat room", "{seat} takes the key of {room}."),
    Event.PASS: Telling("seat", "{seat} passes."),
    Event.BUY_CHECK: Telling("seat", "{seat} turns 10F into a check."),
    Event.SELL_CHECK: Telling("seat", "{seat} turns a check into cash."),
    Event.DEPART: Telling("card room", "The {card} leaves {room}."),
    Event.POLICE: Telling("", "The police look round."),
    Event.CAUGHT: Telling("seat corpses", "{seat} is caught with corpses unburied: {corpses}."),
    Event.FINE: Telling("seat francs", "{seat} pays the gravedigger {francs}F."),
    Event.DISMISS: Telling("seat card", "{seat} dismisses the {card}."),
    Event.WAGES: Telling("seat francs", "{seat} pays {francs}F in wages."),
    Event.CLOSE: Telling("guests", "The inn closes. Guests turned away: {guests}", is_heading=True),
    Event.EARN: Telling("seat francs source", "{source}: {seat} earns {francs}F."),
    Event.OVERFLOW: Telling("seat francs", "{seat} loses {francs}F to the cap."),
    Event.BANK: Telling("seat checks", "The full purse of {seat} turns into checks: {checks}."),
}
