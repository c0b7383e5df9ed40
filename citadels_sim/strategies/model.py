"""The data model of a strategy that has been read: a script, with its parameters, rules and expressions."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from citadels_sim.inputs import values
from citadels_sim.inputs.documents import Place
from citadels_sim.strategies.policies import Policy, Searching

DEFAULT = "balanced"
WIDEST = 1e12


@dataclass(frozen=True)
class Parameter:
    value: float
    low: float = -WIDEST
    high: float = WIDEST
    is_budget: bool = False  # a whole number, such as how long to search, that there is no point in tuning

    def set_to(self, value: object, name: str) -> "Parameter":
        if self.is_budget:
            return replace(self, value=values.whole_number(value, name, int(self.low), int(self.high)))
        return replace(self, value=values.real_number(value, name, self.low, self.high))


@dataclass(frozen=True)
class Expression:
    text: str  # in one proper spelling, by which expressions are compared
    tree: ast.expr = field(compare=False)
    key: str
    place: Place = field(compare=False)


@dataclass(frozen=True)
class Rule:
    place: Place = field(compare=False)
    names: tuple[str, ...] = ()  # of `choose` or `avoid`; with none, the rule is about every action
    names_place: Place | None = field(default=None, compare=False)
    avoids: bool = False
    when: Expression | None = None
    best: Expression | None = None
    chance: Expression | None = None
    why: str | None = None

    @property
    def expressions(self) -> list[Expression]:
        return [each for each in (self.when, self.best, self.chance) if each]


@dataclass(frozen=True, repr=False)
class Script:
    label: str
    summary: str = ""
    parent: "Script | None" = None
    parameters: Mapping[str, Parameter] = field(default_factory=dict)  # the inherited ones too
    rules: Mapping[str, tuple[Rule, ...]] = field(default_factory=dict)  # by decision
    policy: Policy | None = None  # asked after its own rules
    built_in: str | None = field(default=None, compare=False)  # its name, if it is built in

    def __repr__(self) -> str:
        return f"<strategy {self.label}>"

    @property
    def lineage(self) -> Iterator["Script"]:
        """This script, its parent, and so on."""
        yield self
        yield from self.parent.lineage if self.parent else ()

    @property
    def searches(self) -> bool:
        return any(isinstance(each.policy, Searching) for each in self.lineage)
