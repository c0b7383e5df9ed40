"""A script, checked against one set of rules and ready to take a seat."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from weakref import WeakValueDictionary

from citadels_sim.engine.memory import address_of
from citadels_sim.engine.mind import Chains, Mind
from citadels_sim.engine.records import Address
from citadels_sim.engine.rulesets import Ruleset
from citadels_sim.inputs.documents import Place
from citadels_sim.strategies.advisors import CodeLink, Reason
from citadels_sim.strategies.links import LinkSource
from citadels_sim.strategies.model import Parameter, Rule, Script

_ANY_OPTION = (Rule(Place("random")),)
_MOST_TRANSLATED = 2000  # links, of 10 kB each


class Strategy:
    """It owns the memory that its address leads to, so keep it for as long as any kernel runs."""

    def __init__(self, script: Script, ruleset: Ruleset) -> None:
        self.script = script
        self.links: dict[int, list[LinkSource | CodeLink]] = {each: [] for each in ruleset.game.questions}
        for name, link in _links(script, ruleset):
            self.links[ruleset.game.decisions[name]].append(link)
        self._chains = Chains.new()
        self._link_at: dict[Address, LinkSource | CodeLink] = {}

    @cached_property
    def address(self) -> Address:
        """Where its `Chains` lie. The first use compiles the script, or loads it from the cache."""
        for decision, links in self.links.items():
            address = 0
            for link in reversed(links):
                address = address_of(link.compile(parent=address))
                self._link_at[address] = link
            self._chains.first[decision] = address
        return address_of(self._chains)

    def last_reason(self, mind: Mind) -> Reason:
        """What lies behind the choice that this mind has just made."""
        return self._link_at[mind.link].reason(mind.rule)


_in_use: "WeakValueDictionary[tuple[int, str, str], Strategy]" = WeakValueDictionary()


def strategy_for(script: Script, ruleset: Ruleset) -> Strategy:
    """Many variants may share one, since a script knows the rules only by their names for things."""
    has_advisor = any(each.advisor for each in script.lineage)
    key = id(script), ruleset.names_digest, repr((ruleset.options, ruleset.seats)) if has_advisor else ""
    return _in_use.get(key) or _in_use.setdefault(key, Strategy(script, ruleset))


def _links(script: Script, ruleset: Ruleset) -> Iterator[tuple[str, LinkSource | CodeLink]]:
    """The script's own links, then its parent's and so on, and last a rule that likes every option."""
    values = {name: parameter.value for name, parameter in script.parameters.items()}
    for each in script.lineage:
        for decision, rules in each.rules.items():
            yield decision, _source(ruleset, decision, rules, script.parameters)
        yield from each.advisor.links(ruleset, values).items() if each.advisor else ()
    for decision in ruleset.game.decisions:
        yield decision, _source(ruleset, decision, _ANY_OPTION, script.parameters)


_translated: dict[object, LinkSource] = {}


def _source(
    ruleset: Ruleset, decision: str, rules: tuple[Rule, ...], parameters: Mapping[str, Parameter]
) -> LinkSource:
    """Most players inherit the same rules, and translating them takes longer than a short run."""
    game = ruleset.game
    words = ruleset.vocabularies[game.questions[game.decisions[decision]].kind]
    key = (game, decision, repr(words), rules, *parameters)
    if not (found := _translated.get(key)):
        if len(_translated) >= _MOST_TRANSLATED:
            _translated.clear()
        found = _translated[key] = LinkSource(ruleset, decision, rules, parameters)
    return found.twin(rules, parameters)
