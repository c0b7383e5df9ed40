"""A script, checked against one set of rules and ready to take a seat."""

from functools import cached_property

from citadels_sim.engine.memory import address_of
from citadels_sim.engine.mind import Chains, Mind
from citadels_sim.engine.records import Address
from citadels_sim.engine.rulesets import Ruleset
from citadels_sim.strategies.links import LinkSource
from citadels_sim.strategies.scripts import Rule, Script


class Strategy:
    """It owns the memory that its address leads to, so keep it for as long as any kernel runs."""

    def __init__(self, script: Script, ruleset: Ruleset) -> None:
        self.script = script
        self.links = {
            decision: [
                LinkSource(ruleset, name, rules, script.parameters) for rules in script.rules_for(name)
            ]
            for name, decision in ruleset.game.decisions.items()
        }
        self._chains = Chains.new()
        self._rules_at: dict[Address, tuple[Rule, ...]] = {}

    @cached_property
    def address(self) -> Address:
        """Where its `Chains` lie. The first use compiles the script, or loads it from the cache."""
        for decision, links in self.links.items():
            address = 0
            for link in reversed(links):
                address = address_of(link.compile(parent=address))
                self._rules_at[address] = link.rules
            self._chains.first[decision] = address
        return address_of(self._chains)

    def last_rule(self, mind: Mind) -> Rule:
        """The rule behind the choice that this mind has just made."""
        return self._rules_at[mind.link][mind.rule]
