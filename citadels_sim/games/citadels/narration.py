"""The events of a replay."""

from enum import IntEnum

from citadels_sim.kit import Telling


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
    THEATER = 28
    BEWITCH = 29
    RESUME = 30
    WARRANT = 31
    THREATEN = 32
    SIGN = 33
    CONFISCATE = 34
    BRIBE = 35
    EXPOSE = 36
    SEE = 37
    SPY = 38
    TAKE = 39
    GIVE = 40
    PAY = 41
    NAVIGATE = 42
    FAVOUR = 43
    COLLECT = 44
    REFUND = 45
    POOR_HOUSE = 46
    TAX = 47
    EXCHANGE = 48
    SEIZE = 49
    ARMORY = 50
    BEAUTIFY = 51
    SACRIFICE = 52
    SPEND = 53
    MUSEUM = 54
    SPARED = 55
    ACCUSE = 56


_BOTH = ("seat", "other")

TELLINGS = {
    Event.SHUFFLE: Telling(
        "cards:district*", "The deck, from the top: {cards}.", for_others="The deck is shuffled."
    ),
    Event.ROUND: Telling("round crown:seat", "Round {round}: {crown} has the crown", is_heading=True),
    Event.FACE_DOWN: Telling(
        "character", "The {character} goes face down.", for_others="A character goes face down."
    ),
    Event.FACE_UP: Telling("character", "The {character} goes face up."),
    Event.PICK: Telling(
        "seat character", "{seat} picks the {character}.", for_others="{seat} picks a character."
    ),
    Event.SET_ASIDE: Telling(
        "seat character",
        "{seat} puts the {character} face down.",
        for_others="{seat} puts a character face down.",
    ),
    Event.UNANSWERED: Telling("character", "Nobody answers for the {character}."),
    Event.REVEAL: Telling("seat character", "{seat} is the {character}."),
    Event.TURN_LOST: Telling(
        "seat character",
        "{seat}, the {character}, was killed and loses the turn.",
        for_others="",
        open_after="reveal",
    ),
    Event.CROWN: Telling("seat", "{seat} takes the crown."),
    Event.GOLD: Telling("seat gold", "{seat} gathers {gold} gold."),
    Event.DRAW: Telling("seat cards:district*", "{seat} draws {cards}.", for_others="{seat} draws {count}."),
    Event.LOOK: Telling(
        "seat cards:district*", "{seat} gathers cards: {cards}.", for_others="{seat} looks at {count}."
    ),
    Event.KEEP: Telling("seat cards:district*", "{seat} keeps {cards}.", for_others="{seat} keeps {count}."),
    Event.PUT_UNDER: Telling(
        "cards:district*", "Under the deck: {cards}.", for_others="Under the deck: {count}."
    ),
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
    Event.THEATER: Telling(
        "seat other:seat gave:character got:character",
        "{seat} uses the Theater to give {other} the {gave}, and gets the {got}.",
        for_others="{seat} uses the Theater to swap a character with {other}.",
        insiders=_BOTH,
    ),
    Event.BEWITCH: Telling("seat character", "{seat} bewitches the {character}."),
    Event.RESUME: Telling("seat character", "{seat}, the Witch, goes on as the {character}."),
    Event.WARRANT: Telling("seat character", "{seat} puts a warrant on the {character}."),
    Event.THREATEN: Telling("seat character", "{seat} threatens the {character}."),
    Event.SIGN: Telling(
        "seat character",
        "{seat} makes the one on the {character} real.",
        for_others="{seat} makes one of them real.",
    ),
    Event.CONFISCATE: Telling(
        "seat builder:seat district", "{seat} confiscates the {district} from {builder}."
    ),
    Event.BRIBE: Telling("seat other:seat gold", "{seat} bribes {other} with {gold} gold."),
    Event.EXPOSE: Telling(
        "seat victim:seat real:answer gold",
        "{seat} turns over the threat on {victim} (real: {real}) and takes {gold} gold.",
    ),
    Event.SEE: Telling(
        "seat other:seat cards:district*",
        "{seat} sees the hand of {other}: {cards}.",
        for_others="{seat} sees the hand of {other}.",
        insiders=_BOTH,
    ),
    Event.SPY: Telling(
        "seat other:seat colour gold", "{seat} spies on {other} for {colour} cards, and takes {gold} gold."
    ),
    Event.TAKE: Telling(
        "seat other:seat district",
        "{seat} takes the {district} from the hand of {other}.",
        for_others="{seat} takes a card from the hand of {other}.",
        insiders=_BOTH,
    ),
    Event.GIVE: Telling(
        "seat other:seat district",
        "{seat} gives {other} the {district}.",
        for_others="{seat} gives {other} a card.",
        insiders=_BOTH,
    ),
    Event.PAY: Telling("seat other:seat gold", "{seat} pays {other} {gold} gold."),
    Event.NAVIGATE: Telling("seat gold", "{seat} takes the Navigator's {gold} gold."),
    Event.FAVOUR: Telling("seat gold", "{seat} takes the Queen's {gold} gold."),
    Event.COLLECT: Telling("seat gold", "{seat} collects {gold} gold in tax."),
    Event.REFUND: Telling("seat gold", "{seat} gets the Alchemist's {gold} gold back."),
    Event.POOR_HOUSE: Telling("seat gold", "{seat} gets {gold} gold from the Poor House."),
    Event.TAX: Telling("seat gold", "{seat} pays {gold} gold in tax."),
    Event.EXCHANGE: Telling(
        "seat owner:seat district given:district",
        "{seat} takes the {district} of {owner} in exchange for the {given}.",
    ),
    Event.SEIZE: Telling(
        "seat owner:seat district gold", "{seat} seizes the {district} of {owner} for {gold} gold."
    ),
    Event.ARMORY: Telling(
        "seat owner:seat district", "{seat} uses the Armory to destroy the {district} of {owner}."
    ),
    Event.BEAUTIFY: Telling("seat district", "{seat} beautifies the {district}."),
    Event.SACRIFICE: Telling("seat district", "{seat} gives up the {district} in place of paying."),
    Event.SPEND: Telling(
        "seat district", "{seat} pays with a card, the {district}.", for_others="{seat} pays with a card."
    ),
    Event.MUSEUM: Telling(
        "seat district",
        "{seat} puts the {district} under the Museum.",
        for_others="{seat} puts a card under the Museum.",
    ),
    Event.SPARED: Telling("seat character", "{seat} is immune to the {character}."),
    Event.ACCUSE: Telling(
        "seat other:seat character right:answer", "{seat} asks whether {other} is the {character}. {right}."
    ),
}
