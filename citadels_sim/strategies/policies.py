"""The parts of a strategy that are code, not rules. Each is one more stage in a decision's chain."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from citadels_sim.engine.policy import PolicyStage
from citadels_sim.engine.rulesets import Ruleset
from citadels_sim.jit.memory import address_of
from citadels_sim.jit.records import Address


@dataclass(frozen=True)
class Reason:
    """What a replay gives for a choice."""

    place: str
    why: str | None = None


@dataclass
class CodeStage:
    """Like a `ScriptStage`, it does nothing slow until `compile`."""

    # prepare(parent) gives the address of the stage's code, and the record that `PolicyStage.content` leads to.
    prepare: Callable[[Address], tuple[Address, Any]]
    told: Reason

    def compile(self, parent: Address) -> PolicyStage:
        self._stage = PolicyStage.new()
        self._stage.advise, self._content = self.prepare(parent)
        self._stage.parent, self._stage.content = parent, address_of(self._content)
        return self._stage

    def reason(self, rule: int) -> Reason:
        return self.told


class Policy(Protocol):
    def stages(self, ruleset: Ruleset, parameters: Mapping[str, float]) -> Mapping[str, CodeStage]:
        """By the name of each decision that it has a say in."""
