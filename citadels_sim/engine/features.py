"""The named quantities that a script may read. Each is a kernel, and its docstring is its help."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from citadels_sim.engine.bits import has
from citadels_sim.engine.kernels import kernel
from citadels_sim.engine.lanes import LANES, Pages

F = TypeVar("F", bound=Callable[..., Any])


def help_of(function: Callable[..., Any]) -> str:
    """The first paragraph of a docstring, on one line."""
    return " ".join((inspect.getdoc(function) or "").split("\n\n")[0].split())


@dataclass(frozen=True)
class Feature:
    name: str
    kind: str | None  # the kind of option that it describes, or None for the position
    help: str
    compute: Callable[..., Any]
    is_truth: bool
    as_set: Callable[..., Any] | None = None  # gives all the options that it is true of
    as_lanes: Callable[..., Any] | None = None  # gives its value for every option
    is_paged: bool = False  # `as_lanes` gives `Pages`


class Features(dict[str, Feature]):
    def __repr__(self) -> str:
        return f"<{len(self)} features>"

    def of_position(self, function: F) -> F:
        """Declare `function(table, secret, rules)`."""
        return self._add(function, None)

    def of(self, kind: str) -> Callable[[F], F]:
        """Declare `function(table, secret, rules, option)` for one vocabulary's options."""
        return lambda function: self._add(function, kind)

    def set_of(self, kind: str) -> Callable[[F], F]:
        """Declare `function(table, secret, rules)`, which returns the set of options that a truth holds for.

        A rule that only asks for it, or for its opposite, then needs no loop over the options.
        """

        def declare(function: F) -> F:
            as_set = kernel(function)

            def holds(table: Any, secret: Any, rules: Any, option: int) -> bool:
                return has(as_set(table, secret, rules), option)

            self._add_in_place_of(function, holds, kind, as_set=as_set)
            return as_set

        return declare

    def lanes_of(self, kind: str) -> Callable[[F], F]:
        """Declare `function(table, secret, rules)`, which returns a lane for each of eight options at most.

        A rule that reads only these and sets, of an option's features, needs no loop either.
        Where there may be up to sixteen, it returns `Pages`.
        """

        def declare(function: F) -> F:
            as_lanes = kernel(function)

            def lane(table: Any, secret: Any, rules: Any, option: int) -> float:
                return float(as_lanes(table, secret, rules)[option])

            def paged_lane(table: Any, secret: Any, rules: Any, option: int) -> float:
                low, high = as_lanes(table, secret, rules)
                return float(low[option] if option < LANES else high[option - LANES])

            is_paged = function.__annotations__["return"] == Pages
            by_option = paged_lane if is_paged else lane
            self._add_in_place_of(function, by_option, kind, as_lanes=as_lanes, is_paged=is_paged)
            return as_lanes

        return declare

    def _add_in_place_of(self, declared: F, by_option: Callable[..., Any], kind: str, **form: Any) -> None:
        by_option.__name__, by_option.__doc__ = declared.__name__, declared.__doc__
        self._add(by_option, kind)
        self[declared.__name__] = replace(self[declared.__name__], **form)

    def _add(self, function: F, kind: str | None) -> F:
        name, compute, annotations = function.__name__, kernel(function), function.__annotations__
        if name in self:
            raise TypeError(f"the feature {name} is declared twice")
        self[name] = Feature(name, kind, help_of(function), compute, annotations["return"] is bool)
        return compute
