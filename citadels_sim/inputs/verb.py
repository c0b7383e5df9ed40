"""`Verb` and `Flag`, the declarations from which a verb's command, study step, saving and page all follow.

The command line imports every verb's declaration, so nothing here may import a slow library.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from citadels_sim.inputs.schemas import Schema


@dataclass(frozen=True)
class Flag:
    """How the command line takes one argument of a function. Its help is in that function's docstring."""

    metavar: str = ""  # empty for a switch
    help: str = ""  # in place of the docstring's, where a shell writes the value otherwise than Python does
    more: str = ""  # to follow the docstring's
    is_positional: bool = False
    is_repeatable: bool = False  # the function gets a list
    separator: str = ""  # if set, it joins the values of a repeated flag
    is_on: bool = False  # the default of a switch that is no parameter of the function
    done: str = ""  # a message to print afterwards, as a format string over the arguments


@dataclass(frozen=True)
class Verb:
    """A verb's package has `run.py`, with a function of the verb's name. If it returns a `Result`, it also has
    `report.py` and `plot.py`.
    """

    package: str
    question: str
    flags: Mapping[str, Flag] = field(default_factory=dict)  # these add to or override `cli.flags`
    tables: Mapping[str, Schema] = field(default_factory=dict)  # it is empty if there is no `Result`
    metrics: Sequence[str] = ()  # the metrics in its tables that the game does not declare
    saves: str = ""  # which of the files that it makes `--save` writes
    saved_ending: str = ""  # how the name of the file for `--save` must end, if that matters
    replays: str = ""  # the verb whose run it tells one game of, as a step of a study
    why_no_step: str = ""  # what to tell someone who lists it in a study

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

    def __reduce__(self) -> tuple[Callable[[str], "Verb"], tuple[str]]:
        """A result is pickled with its verb, whose schemas hold functions."""
        return _declared_in, (self.package,)


def _declared_in(package: str) -> Verb:
    verb: Verb = import_module(package).VERB
    return verb


Verbs = Mapping[str, Verb]  # by name
