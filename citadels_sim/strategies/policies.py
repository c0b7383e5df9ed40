"""The interface of policies that are code, not rules. Each adds one stage to the decisions that it handles."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from citadels_sim.engine.policy import PolicyStage
from citadels_sim.engine.rules import Ruleset
from citadels_sim.jit.memory import address_of
from citadels_sim.jit.records import Address


@dataclass(frozen=True)
class Reason:
    """The reason that a replay gives for a choice."""

    place: str
    why: str | None = None
    # explain(table, secret, rules, policy) gives further keys for the decision in a replay.
    explain: Callable[..., dict[str, Any]] = lambda *position: {}


@dataclass
class CodeStage:
    """Like a `ScriptStage`, it does nothing slow until `compile`."""

    # prepare(parent) gives the address of the stage's code, and the record that `PolicyStage.content` points to.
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
        """Return a stage for each decision that this policy handles, by the decision's name."""


class Searching:
    """The base of the policies that play imagined games. They are slow, and share their scratch memory."""
