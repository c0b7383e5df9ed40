"""The parts of a strategy that are code, not rules. Each is one more link in a decision's chain."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from citadels_sim.engine.kernels import Entry
from citadels_sim.engine.memory import address_of
from citadels_sim.engine.mind import Link
from citadels_sim.engine.records import Address


@dataclass(frozen=True)
class Reason:
    """What a replay gives for a choice."""

    place: str
    why: str | None = None


@dataclass
class CodeLink:
    """Like a `LinkSource`, it does nothing slow until `compile`."""

    advise: Entry[..., int]
    make_content: Callable[[], Any]  # the record that `Link.content` leads to
    told: Reason

    def compile(self, parent: Address) -> Link:
        self._link, self._content = Link.new(), self.make_content()
        self._link.parent, self._link.content = parent, address_of(self._content)
        self._link.advise = self.advise.address
        return self._link

    def reason(self, rule: int) -> Reason:
        return self.told
