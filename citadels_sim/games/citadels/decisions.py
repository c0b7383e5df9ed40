"""The choices that the rules leave to a player."""

from enum import IntEnum
from typing import Any

from citadels_sim.engine.game import Question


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
    LABORATORY = 12  # the rest are of 2016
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
    MUSEUM = 42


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
}


def unasked(rules: Any) -> list[Decision]:
    return [] if rules.is_extended else [each for each in Decision if each > Decision.LABORATORY]
