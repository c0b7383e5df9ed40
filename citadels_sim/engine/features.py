"""The named quantities that a script may read. Each is a kernel, and its docstring is its help."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from citadels_sim.jit.bits import has
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.vectors import LANES, VectorPair

F = TypeVar("F", bound=Callable[..., Any])

ANY_ACTION = "any option"  # the kind of a feature that describes the actions of every decision


def help_of(function: Callable[..., Any]) -> str:
    """Return the first paragraph of a docstring, on one line."""
    return " ".join((inspect.getdoc(function) or "").split("\n\n")[0].split())


@dataclass(frozen=True)
class Feature:
    name: str
    kind: str | None  # the kind of action that it describes, or None for the position
    help: str
    compute: Callable[..., Any]
    is_truth: bool
    as_set: Callable[..., Any] | None = None  # returns the set of actions for which it is true
    as_vector: Callable[..., Any] | None = None  # returns its value for every action
    is_pair: bool = False  # whether `as_vector` returns a `VectorPair`

    def describes(self, kind: str | None) -> bool:
        """Return whether it is about this kind of action or, for None, about the position."""
        return self.kind == kind or (kind is not None and self.kind == ANY_ACTION)


class Features(dict[str, Feature]):
    def __repr__(self) -> str:
        return f"<{len(self)} features>"

    def of_position(self, function: F) -> F:
        """Declare `function(table, secret, rules)`."""
        return self._add(function, None)

    def of(self, kind: str) -> Callable[[F], F]:
        """Declare `function(table, secret, rules, action)` for one kind of action."""
        return lambda function: self._add(function, kind)

    def set_of(self, kind: str) -> Callable[[F], F]:
        """Declare `function(table, secret, rules)`, which returns the set of actions for which the feature is true.

        A rule that tests only this feature, or its opposite, then needs no loop over the actions.
        """

        def declare(function: F) -> F:
            as_set = kernel(function)

            def holds(table: Any, secret: Any, rules: Any, action: int) -> bool:
                return has(as_set(table, secret, rules), action)

            self._add_in_place_of(function, holds, kind, as_set=as_set)
            return as_set

        return declare

    def vector_of(self, kind: str) -> Callable[[F], F]:
        """Declare `function(table, secret, rules)`, which returns a SIMD vector with a value for up to eight actions.

        A rule computes it once, before its loop over the actions. For up to sixteen, it returns a `VectorPair`.
        """

        def declare(function: F) -> F:
            as_vector = kernel(function)

            def lane(table: Any, secret: Any, rules: Any, action: int) -> float:
                return float(as_vector(table, secret, rules)[action])

            def lane_of_pair(table: Any, secret: Any, rules: Any, action: int) -> float:
                low, high = as_vector(table, secret, rules)
                return float(low[action] if action < LANES else high[action - LANES])

            is_pair = function.__annotations__["return"] == VectorPair
            by_action = lane_of_pair if is_pair else lane
            self._add_in_place_of(function, by_action, kind, as_vector=as_vector, is_pair=is_pair)
            return as_vector

        return declare

    def _add_in_place_of(self, declared: F, by_action: Callable[..., Any], kind: str, **form: Any) -> None:
        by_action.__name__, by_action.__doc__ = declared.__name__, declared.__doc__
        self._add(by_action, kind)
        self[declared.__name__] = replace(self[declared.__name__], **form)

    def _add(self, function: F, kind: str | None) -> F:
        name, compute, annotations = function.__name__, kernel(function), function.__annotations__
        if name in self:
            raise TypeError(f"the feature {name} is declared twice")
        self[name] = Feature(name, kind, help_of(function), compute, annotations["return"] is bool)
        return compute
