"""What a verb declares about itself. Its command, its step in a study, its saving and its page follow from this.

The command line imports every verb's declaration, so nothing here may import a slow library.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any


@dataclass(frozen=True)
class Flag:
    """How the command line takes one argument of a function."""

    metavar: str  # empty for a switch
    help: str
    is_positional: bool = False
    is_repeatable: bool = False  # the function gets a list
    separator: str = ""  # if it has one, the values of a repeated flag are joined by it
    done: str = ""  # what to say afterwards, as a format string over the arguments


@dataclass(frozen=True)
class Verb:
    """Its package has `run.py`, which defines a function of the verb's name, and may have `page.py` and `plot.py`."""

    package: str
    question: str
    flags: Mapping[str, Flag] = field(
        default_factory=dict
    )  # those that `cli.flags` lacks, or words differently
    # Each table's columns, besides `estimate`, `low` and `high`. A verb that returns no `Result` has no tables.
    tables: Mapping[str, str] = field(default_factory=dict)
    metrics: Sequence[str] = ()  # those in its tables that are not the game's own

    @property
    def name(self) -> str:
        return self.package.rpartition(".")[2]

    @property
    def function(self) -> Callable[..., Any]:
        function: Callable[..., Any] = getattr(self.module("run"), self.name)
        return function

    @property
    def parameters(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.function).parameters

    def module(self, name: str) -> Any:
        return import_module(f"{self.package}.{name}")


Verbs = Mapping[str, Verb]  # by name
