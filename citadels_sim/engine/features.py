"""The named quantities that a script may read. Each is a kernel, and its docstring is its help."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from citadels_sim.engine.kernels import kernel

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


class Features(dict[str, Feature]):
    def of_position(self, function: F) -> F:
        """Declare `function(table, secret, rules)`."""
        return self._add(function, None)

    def of(self, kind: str) -> Callable[[F], F]:
        """Declare `function(table, secret, rules, option)` for one vocabulary's options."""
        return lambda function: self._add(function, kind)

    def _add(self, function: F, kind: str | None) -> F:
        name, compute = function.__name__, kernel(function)
        if name in self:
            raise TypeError(f"there are two features called {name}")
        self[name] = Feature(
            name, kind, help_of(function), compute, function.__annotations__["return"] is bool
        )
        return compute
