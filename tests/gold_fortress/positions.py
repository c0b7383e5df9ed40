"""Positions built by hand. A stand-in card's name spells its symbols."""

import numpy as np

from citadels_sim.games.gold_fortress import saves as places
from citadels_sim.games.gold_fortress.saves import record_of, resume
from citadels_sim.jit.memory import address_of
from tests.support.scenario import Scenario

GAME = "gold-fortress"


class Position(Scenario):
    def __getitem__(self, key):
        return self.view(0)[key]

    @property
    def places(self):
        """Where every card lies, the hidden ones too."""
        return places.position_of(self.state, self.rules, self.variant.ruleset.vocabularies)

    def begin_from(self, record):
        self.state.base.view(np.uint8)[:] = 0
        self.state.log = address_of(self._log)
        resume(self.state, self.rules, 0, record)
        self.events = self.new_events()
        return self


def position(
    stand=(), sanctum="A B C", tasks="", mana="D DD CD", unrevealed="CCCDD DDDAA BBDDC", gained=0, **rules
):
    """The start of a turn. Each place is its cards' names: a deck from its top, a column from its bottom."""
    game = Position(GAME, rules=rules or None)
    arranged = places.Position(
        treasure_deck=unrevealed.split(),
        tasks=tasks.split(),
        mana_deck=mana.split(),
        sanctum=sanctum.split(),
        columns=[column.split() for column in stand],
        altar=[places.AltarEntry("AACCB", ["AA", "CC", "B"])] * gained,
    )
    return game.begin_from(record_of(arranged, game.variant.ruleset.cards, is_shuffled=False))
