"""The `Strategy` class: a script that has been checked against one set of rules, and is ready to play."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from weakref import WeakValueDictionary

from citadels_sim.engine.policy import PolicyState, PolicyTable
from citadels_sim.engine.rulesets import Ruleset
from citadels_sim.inputs.documents import Place
from citadels_sim.jit.memory import address_of
from citadels_sim.jit.records import Address
from citadels_sim.strategies.model import Parameter, Rule, Script
from citadels_sim.strategies.policies import CodeStage, Reason
from citadels_sim.strategies.script.stages import ScriptStage

_ANY_ACTION = (Rule(Place("random")),)
_MOST_TRANSLATED = 2000  # stages, of 10 kB each


class Strategy:
    """A strategy owns the memory at its address, so keep it for as long as any kernel runs."""

    def __init__(self, script: Script, ruleset: Ruleset) -> None:
        self.script = script
        self.stages: dict[int, list[ScriptStage | CodeStage]] = {each: [] for each in ruleset.game.questions}
        for name, stage in _stages(script, ruleset):
            self.stages[ruleset.game.decisions[name]].append(stage)
        self._policy_table = PolicyTable.new()
        self._stage_at: dict[Address, ScriptStage | CodeStage] = {}

    @cached_property
    def address(self) -> Address:
        """The address of the `PolicyTable`. The first use compiles the script, or loads it from the cache."""
        for decision, stages in self.stages.items():
            address = 0
            for stage in reversed(stages):
                address = address_of(stage.compile(parent=address))
                self._stage_at[address] = stage
            self._policy_table.first[decision] = address
        return address_of(self._policy_table)

    def last_reason(self, policy: PolicyState) -> Reason:
        """Return the reason for the choice that this policy has just made."""
        return self._stage_at[policy.stage].reason(policy.rule)


_in_use: "WeakValueDictionary[tuple[int, str, str], Strategy]" = WeakValueDictionary()


def strategy_for(script: Script, ruleset: Ruleset) -> Strategy:
    """Return a strategy that many variants may share, since a script knows the rules only by their names for things."""
    has_policy = any(each.policy for each in script.lineage)
    key = id(script), ruleset.names_digest, repr((ruleset.options, ruleset.seats)) if has_policy else ""
    return _in_use.get(key) or _in_use.setdefault(key, Strategy(script, ruleset))


def _stages(script: Script, ruleset: Ruleset) -> Iterator[tuple[str, ScriptStage | CodeStage]]:
    """Yield the script's own stages, then its parent's and so on, and last a rule that accepts every action."""
    values = {name: parameter.value for name, parameter in script.parameters.items()}
    for each in script.lineage:
        for decision, rules in each.rules.items():
            yield decision, _source(ruleset, decision, rules, script.parameters)
        yield from each.policy.stages(ruleset, values).items() if each.policy else ()
    for decision in ruleset.game.decisions:
        yield decision, _source(ruleset, decision, _ANY_ACTION, script.parameters)


_translated: dict[object, ScriptStage] = {}


def _source(
    ruleset: Ruleset, decision: str, rules: tuple[Rule, ...], parameters: Mapping[str, Parameter]
) -> ScriptStage:
    """Return a copy of a cached stage. Most players inherit the same rules, and translating outlasts a short run."""
    game = ruleset.game
    words = ruleset.vocabularies[game.questions[game.decisions[decision]].kind]
    key = (game, decision, repr(words), rules, *parameters)
    if not (found := _translated.get(key)):
        if len(_translated) >= _MOST_TRANSLATED:
            _translated.clear()
        found = _translated[key] = ScriptStage(ruleset, decision, rules, parameters)
    return found.twin(rules, parameters)
