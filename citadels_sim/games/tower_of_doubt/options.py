"""The rules' options, and the table of beliefs that follows from them."""

from enum import IntEnum

from citadels_sim.engine.game import Preset
from citadels_sim.engine.machine import BaseRules
from citadels_sim.engine.settings.options import choice, number, switch
from citadels_sim.games.tower_of_doubt.words import LOOKED_AT, SIGHTS, TOWERS, VALUES
from citadels_sim.jit.records import Int8, Record, Row, row

# A clue numbers all that a player knows of the row, bar its order. It is the sum of what each tower in
# sight adds, by its diamonds, and of what the look adds.
CLUE_OF_SIGHT = (0, 1, TOWERS + 1, 0)
CLUE_OF_LOOK = (TOWERS + 1) ** 2
CLUES = CLUE_OF_LOOK * (1 + SIGHTS * VALUES)


class EqualSums(IntEnum):
    HOLDER_OF_TWO = 0
    DRAW = 1
    STARTER = 2
    SECOND = 3


class Starter(IntEnum):
    LEADER = 0
    TRAILER = 1
    ALTERNATE = 2


class LevelStarter(IntEnum):
    SWAP = 0
    KEEP = 1


class Belief(Record):
    """By what the player knows of a tower."""

    expected: Row[float] = row(LOOKED_AT + 1)
    two_chance: Row[float] = row(LOOKED_AT + 1)


class Rules(BaseRules):
    vanished_tower: bool = switch(False, "One tower stays in the bag, and nobody sees its faces.")
    peek_vanished: bool = switch(False, "Whether a player may look at the vanished tower's value.")
    rounds_to_win: Int8 = number(3, 1, 9, "Chips that win the game.")
    twos_win: bool = switch(True, "Whether both 2s win a round. If not, they are a sum of 4.")
    equal_sums: Int8 = choice(EqualSums.HOLDER_OF_TWO, "Who wins a round on equal sums.")
    starter: Int8 = choice(Starter.LEADER, "Who starts each round after the first.")
    level_starter: Int8 = choice(
        LevelStarter.SWAP, "Who starts on level chips: the other player, or the same. `alternate` ignores it."
    )

    beliefs: Row[Belief] = row(CLUES)


def idle_options(rules: Rules) -> dict[str, str]:
    idle = {}
    if not rules.vanished_tower:
        idle["peek_vanished"] = "no tower vanishes"
    if rules.starter == Starter.ALTERNATE:
        idle["level_starter"] = "the players start in turn"
    return idle


PRESETS = {
    "standard": Preset("The base game."),
    "vanished": Preset("The vanished tower (闇夜に消えた塔).", {"vanished_tower": True}),
}
