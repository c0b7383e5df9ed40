"""How often strong players take each action, beside how often chance would."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from citadels_sim.stats.blocks import Measured
from citadels_sim.verbs.checkup.checks import RANDOM, Limits
from citadels_sim.verbs.checkup.testbed import Testbed

NEGLECT = Limits(0.06, 0.02)  # how often strong players do something, over how often random ones do

_SELDOM = 0.05  # times for one player in one game


@dataclass(frozen=True)
class Action:
    decision: int
    number: int
    asked: str  # the decision's name
    name: str
    offered: float  # times to one player in one game
    taken: Measured  # by strong players, of the times that it was one of several on offer
    by_chance: float  # the same for random players
    is_card: bool

    @property
    def is_word(self) -> bool:
        """It is a move of the rules, and not a card, a number or a seat."""
        return not self.is_card and not re.search(r"\d", self.name)

    @property
    def is_seat(self) -> bool:
        return bool(re.match(r"(P|seat )\d", self.name))

    @property
    def label(self) -> str:
        return f"{self.asked}: {self.name}"

    @property
    def words(self) -> str:
        return f"“{self.name}” at `{self.asked}`"


def common_actions(bed: Testbed) -> Iterator[Action]:
    """Yield those that are offered often enough to judge, and that always mean the same."""
    games, by_chance = bed.census(), bed.census(RANDOM).part["choices"].sum(0)
    cards = {card["name"] for listed in bed.ruleset.cards.values() for card in listed}
    for asked, decision in bed.game.decisions.items():
        words = bed.ruleset.vocabularies[bed.game.questions[decision].kind]
        for number, name in {} if words.is_slotted else words.names.items():
            offered, taken = games.part["choices"][: len(games), decision, number].T
            if (often := offered.sum() / (len(games) * bed.seats)) >= _SELDOM:
                rate = Measured.ratio(taken, offered, len(games), bed.plan.learners)
                bed.note(
                    "actions",
                    rate.rate,
                    decision=asked,
                    action=name,
                    metric="take_rate",
                    offered=float(often),
                )
                chance = (by_chance[decision, number, 1] + 1) / (by_chance[decision, number, 0] + 2)
                yield Action(
                    int(decision), number, asked, name, float(often), rate, float(chance), name in cards
                )
