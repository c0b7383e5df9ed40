"""A game that a test plays by naming each choice."""

from functools import cache
from typing import Any

import numpy as np

from citadels_sim.engine.policy import ActionScores, weigh_decision
from citadels_sim.jit.kernels import generated_entry
from citadels_sim.runner.playthrough import Playthrough
from citadels_sim.strategies.lookup import read_script
from citadels_sim.strategies.strategy import Strategy
from tests.support.replays import plan_of


def _number(vocabulary, name):
    return next(option for option, word in vocabulary.names.items() if word == name)


class Scenario(Playthrough):
    """It starts as dealt. A game's own `position` then arranges the state."""

    def __init__(self, game, players=None, rules=None, seed=0, cards=None):
        plan = plan_of(game, players, rules, seed, cards, seating="fixed")
        super().__init__(plan, plan.variants[0], 0)
        self.events = self.new_events()

    @property
    def seat(self):
        return int(self.table.seat)

    @property
    def options(self):
        return self.vocabulary.listed(self.secrets[self.seat].legal)

    def play(self, *choices):
        for choice in choices:
            assert choice in self.options, f"{self.decision}: {choice!r} is not among {self.options}"
            self.apply(_number(self.vocabulary, choice))
            self.events += self.new_events()
        return self

    def options_after(self, *choices):
        """The options that would follow some choices. The game is left as it was."""
        before, events = self.state.base.view(np.uint8).copy(), list(self.events)
        options = self.play(*choices).options
        self.state.base.view(np.uint8)[:], self.events = before, events
        return options

    def happened(self, kind):
        return [event for event in self.events if event["event"] == kind]

    def odds(self, strategy):
        """The exact chance that a strategy takes each option now. Those of 0 are left out."""
        player = Strategy(read_script(self.game, strategy), self.variant.ruleset)
        policy, odds = self.context.policies[self.seat], ActionScores.new()
        own_chains, policy.policy_table = policy.policy_table, player.address
        weigh_decision(self.state, self.rules, policy, odds)
        policy.policy_table = own_chains
        return {
            name: float(odds.of[option]) for option, name in self.vocabulary.names.items() if odds.of[option]
        }

    def feature(self, name, option=None):
        """What a script would read now."""
        feature = self.game.features[name]
        number = _number(self.variant.ruleset.vocabularies[feature.kind], option) if feature.kind else 0
        return _reader(feature)(self.table, self.secrets[self.seat], self.rules, number)


@cache
def _reader(feature):
    body = f"return 1.0 * compute(table, secret, rules{', option' if feature.kind else ''})"
    source = f"def read(table: Any, secret: Any, rules: Any, option: int) -> float: {body}"
    return generated_entry(source, "read", {"compute": feature.compute, "Any": Any})
