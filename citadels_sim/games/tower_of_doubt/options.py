"""The options and presets, and the tables that follow from them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from itertools import product

from citadels_sim.games.tower_of_doubt.state import (
    FRONT,
    LOOKED_AT,
    SIDES,
    SIGHTS,
    TOWERS,
    UNSEEN,
    UNTURNED,
    VALUES,
    turned,
)
from citadels_sim.kit import BaseRules, Preset, Record, Row, choice, count, number, row, switch
from citadels_sim.kit.advanced import Cards, Int8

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


# Work out what a player should believe, from each clue, by counting every way the towers can stand.


_VALUE = tuple(map(count, UNTURNED))


def prepare(rules: Rules, cards: Cards) -> None:
    for (clue, known), ways in _ways(bool(rules.vanished_tower)).items():
        belief = rules.beliefs[clue]
        belief.expected[known] = sum(value * number for value, number in ways.items()) / ways.total()
        belief.two_chance[known] = ways[2] / ways.total()


@cache
def _ways(has_vanished: bool) -> dict[tuple[int, int], Counter[int]]:
    """By a clue and what is known of one tower: in how many ways that tower has each value."""
    ways: dict[tuple[int, int], Counter[int]] = defaultdict(Counter)
    for sights, times in Counter(_all_sights(has_vanished)).items():
        clue = sum(CLUE_OF_SIGHT[sight] for sight in sights)
        for tower in range(TOWERS):
            ways[clue, sights[tower]][_VALUE[tower]] += times
        for looked, tower in product(range(TOWERS), repeat=2):
            after_look = clue + CLUE_OF_LOOK * (1 + sights[looked] * VALUES + _VALUE[looked])
            ways[after_look, LOOKED_AT if tower == looked else sights[tower]][_VALUE[tower]] += times
    return dict(ways)


def _all_sights(has_vanished: bool) -> Iterator[tuple[int, ...]]:
    """What one player sees of each tower, in ways that are equally likely."""
    turns = ([count(turned(faces, quarters) & FRONT) for quarters in range(SIDES)] for faces in UNTURNED)
    for sights in product(*turns):
        if has_vanished:
            yield from ((*sights[:gone], UNSEEN, *sights[gone + 1 :]) for gone in range(TOWERS))
        else:
            yield sights
