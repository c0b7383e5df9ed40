"""The parts of a strategy that are code, not rules. Each is one more link in a decision's chain."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from citadels_sim.engine.memory import address_of
from citadels_sim.engine.mind import Link
from citadels_sim.engine.records import Address
from citadels_sim.engine.rulesets import Ruleset


@dataclass(frozen=True)
class Reason:
    """What a replay gives for a choice."""

    place: str
    why: str | None = None


@dataclass
class CodeLink:
    """Like a `LinkSource`, it does nothing slow until `compile`."""

    # prepare(parent) gives the address of the link's code, and the record that `Link.content` leads to.
    prepare: Callable[[Address], tuple[Address, Any]]
    told: Reason

    def compile(self, parent: Address) -> Link:
        self._link = Link.new()
        self._link.advise, self._content = self.prepare(parent)
        self._link.parent, self._link.content = parent, address_of(self._content)
        return self._link

    def reason(self, rule: int) -> Reason:
        return self.told


class Advisor(Protocol):
    def links(self, ruleset: Ruleset, parameters: Mapping[str, float]) -> Mapping[str, CodeLink]:
        """By the name of each decision that it has a say in."""
