"""The parts of a script that can change without compiling it again: its parameters, and the order of its lists."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np

from citadels_sim.engine.policy import PolicyStage, PolicyTable
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.memory import address_of, at
from citadels_sim.jit.records import Record
from citadels_sim.strategies.scripts import WIDEST, Parameter, Rule, Script
from citadels_sim.strategies.stages import ScriptStage
from citadels_sim.strategies.strategy import Strategy

_WORD = 8  # bytes, of a parameter and of a name in a list


@dataclass(frozen=True)
class SearchSpace:
    """A setting has a value for each parameter, and then a key for each name of each list. Low keys go first."""

    script: Script
    parameters: Sequence[str]
    lists: Sequence[Rule]

    @classmethod
    def of(cls, script: Script) -> "SearchSpace":
        rules = [rule for each in script.lineage for listed in each.rules.values() for rule in listed]
        return cls(
            script,
            [name for name, each in script.parameters.items() if not each.is_budget and each.low < each.high],
            [rule for rule in rules if len(rule.names) > 1 and not rule.avoids and not rule.best],
        )

    @property
    def start(self) -> Any:
        keys = ((place + 0.5) / len(rule.names) for rule in self.lists for place in range(len(rule.names)))
        return np.array([*(self.script.parameters[name].value for name in self.parameters), *keys])

    @property
    def bounds(self) -> Any:
        """The lowest and the highest value of each coordinate of a setting."""
        keys = [(0, 1)] * sum(len(rule.names) for rule in self.lists)
        return np.array([*(_range(self.script.parameters[name]) for name in self.parameters), *keys]).T

    def orders(self, setting: Any) -> Iterator[tuple[Rule, Any]]:
        """Yield each list's rule and its order, for one setting or for each in an array."""
        start = len(self.parameters)
        for rule in self.lists:
            yield rule, np.argsort(setting[..., start : start + len(rule.names)], kind="stable")
            start += len(rule.names)

    def script_at(self, setting: Any) -> Script:
        names = {
            id(rule): tuple(rule.names[place] for place in order) for rule, order in self.orders(setting)
        }

        def reordered(script: Script) -> Script:
            rules = {
                decision: tuple(replace(rule, names=names.get(id(rule), rule.names)) for rule in listed)
                for decision, listed in script.rules.items()
            }
            return replace(script, rules=rules, parent=script.parent and reordered(script.parent))

        values = zip(self.parameters, map(float, setting), strict=False)
        changes = {name: replace(self.script.parameters[name], value=value) for name, value in values}
        return replace(reordered(self.script), parameters={**self.script.parameters, **changes})


def _range(parameter: Parameter) -> tuple[float, float]:
    """Where a script gives no bound, search up to twice the value's size away."""
    reach = 2 * max(abs(parameter.value), 1)
    return (
        parameter.value - reach if parameter.low == -WIDEST else parameter.low,
        parameter.value + reach if parameter.high == WIDEST else parameter.high,
    )


class ParameterBuffer:
    """One thread's own copy of a strategy's run-time data, with the addresses in it that a setting changes."""

    def __init__(self, space: SearchSpace, strategy: Strategy) -> None:
        self._space, self._policy_table = space, PolicyTable.new()
        self._strategy = strategy  # kept, since it owns the code that the copies point to
        assert strategy.address  # reading the address compiles the strategy
        sources = cast(list[ScriptStage], [each for listed in strategy.stages.values() for each in listed])
        stages = np.array([source.record for source in sources], PolicyStage.dtype)
        copy_at = {address_of(old.record): address_of(new) for old, new in zip(sources, stages, strict=True)}
        stages["parent"] = [copy_at.get(parent, 0) for parent in stages["parent"]]
        for decision in strategy.stages:
            first = strategy.policy_table.first[decision]
            self._policy_table.first[decision] = copy_at.get(first, first)
        self.address = address_of(self._policy_table)

        self._memory = stages.view(np.int64)
        rows, slots, self._parameter_of = _uses(space.parameters, sources)
        stretches = {id(rule): stretch for rule, stretch in _stretches(sources, stages)}
        lists = [stretches[id(rule)] for rule in space.lists]
        self._as_written = [each.copy() for each in lists]
        numbers = stages["numbers"].ctypes.data + rows * stages.itemsize + slots * _WORD
        self.places = np.hstack(
            [numbers, *(each.ctypes.data + np.arange(len(each)) * _WORD for each in lists)]
        )

    def words(self, settings: Any) -> Any:
        """Return, for each setting, what `write_setting` is to write in each place."""
        numbers = np.ascontiguousarray(settings[:, self._parameter_of], float).view(np.int64)
        orders = (order for _, order in self._space.orders(settings))
        lists = (written[order] for written, order in zip(self._as_written, orders, strict=True))
        return np.ascontiguousarray(np.hstack([numbers, *lists]))  # one layout, so one compile

    def set_to(self, setting: Any) -> None:
        self._memory[(self.places - self._memory.ctypes.data) // _WORD] = self.words(setting[None])[0]


class _Word(Record):
    bits: int


@kernel
def write_setting(places: Any, words: Any, setting: int) -> None:
    for number in range(len(places)):
        at(_Word, places[number]).bits = words[setting, number]


def _uses(parameters: Sequence[str], sources: list[ScriptStage]) -> Any:
    """Return three arrays, with the stage, the slot and the parameter's index for each use of a parameter."""
    uses = [
        (row, slot, parameters.index(name))
        for row, source in enumerate(sources)
        for slot, name in enumerate(source.slots)
        if name in parameters
    ]
    return np.array(uses, int).reshape(-1, 3).T


def _stretches(sources: list[ScriptStage], stages: Any) -> Iterator[tuple[Rule, Any]]:
    """Yield each rule with the slice of `listed` that holds its list."""
    for source, listed, starts in zip(sources, stages["listed"], stages["list_start"], strict=True):
        for index, rule in enumerate(source.rules):
            yield rule, listed[starts[index] : starts[index + 1]]
