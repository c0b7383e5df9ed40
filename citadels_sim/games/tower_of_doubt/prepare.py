"""Work out what a player should believe, from each clue, by counting every way the towers can stand."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product

from citadels_sim.engine.game import Cards
from citadels_sim.games.tower_of_doubt.options import CLUE_OF_LOOK, CLUE_OF_SIGHT, Rules
from citadels_sim.games.tower_of_doubt.words import (
    FRONT,
    LOOKED_AT,
    SIDES,
    TOWERS,
    UNSEEN,
    UNTURNED,
    VALUES,
    turned,
)
from citadels_sim.jit.bits import count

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
    for sights, number in Counter(_all_sights(has_vanished)).items():
        clue = sum(CLUE_OF_SIGHT[sight] for sight in sights)
        for tower in range(TOWERS):
            ways[clue, sights[tower]][_VALUE[tower]] += number
        for looked, tower in product(range(TOWERS), repeat=2):
            after_look = clue + CLUE_OF_LOOK * (1 + sights[looked] * VALUES + _VALUE[looked])
            ways[after_look, LOOKED_AT if tower == looked else sights[tower]][_VALUE[tower]] += number
    return dict(ways)


def _all_sights(has_vanished: bool) -> Iterator[tuple[int, ...]]:
    """What one player sees of each tower, in ways that are equally likely."""
    turns = ([count(turned(faces, quarters) & FRONT) for quarters in range(SIDES)] for faces in UNTURNED)
    for sights in product(*turns):
        if has_vanished:
            yield from ((*sights[:gone], UNSEEN, *sights[gone + 1 :]) for gone in range(TOWERS))
        else:
            yield sights
