"""The `Strategy` class: a script that has been checked against one set of rules, and is ready to play."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from weakref import WeakValueDictionary

from citadels_sim.engine.policy import PolicyStage, PolicyState, PolicyTable, never_asked
from citadels_sim.engine.rules import Ruleset
from citadels_sim.inputs.documents import Place
from citadels_sim.jit.compile_watch import compiling
from citadels_sim.jit.kernels import Entry
from citadels_sim.jit.memory import address_of
from citadels_sim.jit.records import Address
from citadels_sim.strategies.policies import CodeStage, Reason
from citadels_sim.strategies.scripts import Parameter, Rule, Script
from citadels_sim.strategies.stages import ScriptStage

_ANY_ACTION = (Rule(Place("random")),)
_MOST_TRANSLATED = 2000  # stages, of 10 kB each


class Strategy:
    """A strategy owns the memory at its address, so keep it for as long as any kernel runs."""

    def __init__(self, script: Script, ruleset: Ruleset) -> None:
        self.script = script
        self.stages: dict[int, list[ScriptStage | CodeStage]] = {each: [] for each in ruleset.game.questions}
        for name, stage in _stages(script, ruleset):
            self.stages[ruleset.game.decisions[name]].append(stage)
        self.policy_table, self._unasked, self._dead_end = (
            PolicyTable.new(),
            ruleset.unasked,
            PolicyStage.new(),
        )
        self._stage_at: dict[Address, ScriptStage | CodeStage] = {}

    @cached_property
    def address(self) -> Address:
        """The address of the `PolicyTable`. The first use compiles the script, or loads it from the cache."""
        with compiling(f"the player {self.script.label}"):
            for decision, stages in self._asked():
                address = 0
                for stage in reversed(stages):
                    address = address_of(stage.compile(parent=address))
                    self._stage_at[address] = stage
                self.policy_table.first[decision] = address
            for decision in self._unasked:
                self._dead_end.advise = never_asked.address
                self.policy_table.first[decision] = address_of(self._dead_end)
        return address_of(self.policy_table)

    def _asked(self) -> Iterator[tuple[int, list[ScriptStage | CodeStage]]]:
        return (each for each in self.stages.items() if each[0] not in self._unasked)

    def entries(self) -> list[Entry[..., int]]:
        """Return the code of its scripts' stages, in the order in which `address` compiles it."""
        stages = (stage for _, listed in self._asked() for stage in reversed(listed))
        return [stage.code for stage in stages if isinstance(stage, ScriptStage)]

    def last_reason(self, policy: PolicyState) -> Reason:
        """Return the reason for the choice that this policy has just made."""
        return self._stage_at[policy.stage].reason(policy.rule)


_in_use: "WeakValueDictionary[tuple[object, ...], Strategy]" = WeakValueDictionary()


def strategy_for(script: Script, ruleset: Ruleset) -> Strategy:
    """Return a strategy that many variants may share, since a script knows the rules only by their names for things."""
    has_policy = any(each.policy for each in script.lineage)
    options = repr((ruleset.options, ruleset.seats)) if has_policy else ""
    key = id(script), ruleset.names_digest, ruleset.unasked, options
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
