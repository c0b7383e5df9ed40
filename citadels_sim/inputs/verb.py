"""`Verb` and `Flag`, the declarations from which a verb's command, study step, saving and page all follow.

The command line imports every verb's declaration, so nothing here may import a slow library.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any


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
    # This lists each table's columns besides `estimate`, `low` and `high`. It is empty if there is no `Result`.
    tables: Mapping[str, str] = field(default_factory=dict)
    metrics: Sequence[str] = ()  # the metrics in its tables that the game does not declare
    saves: str = ""  # which of the files that it makes `--save` writes
    saved_ending: str = ""  # how the name of the file for `--save` must end, if that matters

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

# These are the tables that the player `learned`, a search's last test and `--skill-levels` add to a verb's own.
LEARNING = {"learning": "variant trained rival metric"}
SECOND_OPINION = {"second_opinion": "script rival metric", **LEARNING}
LEVELS = {"levels": "level variant subject metric", "skill": "variant level rival metric"}
