"""Rule options. Each is declared once, as a field of the game's rules record:

    class Rules(BaseRules):
        starting_gold: Int16 = number(2, 0, 100, "Gold that each player starts with.")

Validation, the kernel's record, the `rules` command and the manual all read that declaration.
The columns of a card file are declared the same way.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any

from citadels_sim.engine.vocabulary import word
from citadels_sim.inputs import values
from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.names import find, normal, unknown
from citadels_sim.jit.bits import mask_of
from citadels_sim.jit.records import Record

Value = int | bool | str


@dataclass(frozen=True)
class Option(ABC):
    default: Any
    help: str

    @abstractmethod
    def parse(self, value: object, name: str) -> Value:
        """Check a user's value, and return it in its one proper spelling."""

    @property
    @abstractmethod
    def allowed(self) -> str:
        """The valid values, in words."""

    def encode(self, value: Any) -> Any:
        """Convert a parsed value to the form that the kernel's record holds."""
        return value


@dataclass(frozen=True)
class WholeNumber(Option):
    low: int
    high: int

    def parse(self, value: object, name: str) -> int:
        return values.whole_number(value, name, self.low, self.high)

    @property
    def allowed(self) -> str:
        return f"{self.low} to {self.high}"


@dataclass(frozen=True)
class Switch(Option):
    def parse(self, value: object, name: str) -> bool:
        return values.switch(value, name)

    @property
    def allowed(self) -> str:
        return "true, false"


@dataclass(frozen=True)
class Text(Option):
    def parse(self, value: object, name: str) -> str:
        return values.text(value, name)

    @property
    def allowed(self) -> str:
        return "any text"


@dataclass(frozen=True)
class Choice(Option):
    choices: tuple[IntEnum, ...]
    aliases: Mapping[str, IntEnum]

    @cached_property
    def _words(self) -> dict[str, IntEnum]:
        aliases = {alias: member for alias, member in self.aliases.items() if member in self.choices}
        return {word(member): member for member in self.choices} | aliases

    def member(self, name: object, kind: str = "value") -> IntEnum:
        found = find(name, self._words)
        if found is None:
            raise unknown(f'{kind} "{name}"', name, map(word, self.choices), aliases=self._words)
        return self._words[found]

    def parse(self, value: object, name: str) -> str:
        return word(self.member(value, f"value of {name}"))

    @property
    def allowed(self) -> str:
        return ", ".join(map(word, self.choices))

    def encode(self, value: Any) -> Any:
        return int(self.member(value))


@dataclass(frozen=True)
class Ordering(Choice):
    """Some of the choices, in the user's order. The record holds them in a row, padded with -1."""

    @property
    def lengths(self) -> tuple[int, ...]:
        return (len(self.choices),)

    def chosen(self, value: object, name: str = "the list") -> list[IntEnum]:
        names = values.name_list(value, name)
        if list(map(normal, names)) == ["none"]:
            return []
        chosen = [self.member(each, f"value of {name}") for each in names]
        if len(set(chosen)) < len(chosen):
            raise InputError(f"{name} names something twice: {values.shown(value)}.")
        return chosen

    def parse(self, value: object, name: str) -> str:
        return "+".join(map(word, self.chosen(value, name))) or "none"

    @property
    def allowed(self) -> str:
        return f"none, or any of {super().allowed}, joined by +"

    def encode(self, value: Any) -> Any:
        chosen = self.chosen(value)
        return chosen + [-1] * (len(self.choices) - len(chosen))


@dataclass(frozen=True)
class Subset(Ordering):
    """Some of the choices, in no order. The record holds them as a mask."""

    @property
    def lengths(self) -> tuple[int, ...]:
        return ()

    def chosen(self, value: object, name: str = "the list") -> list[IntEnum]:
        return sorted(super().chosen(value, name))

    def encode(self, value: Any) -> Any:
        return mask_of(self.chosen(value))


@dataclass(frozen=True)
class Several(Ordering):
    """One or more of the choices, which include one called `none`."""

    @property
    def allowed(self) -> str:
        return f"{', '.join(map(word, self.choices))}; or several, joined by +"

    def listed(self, value: str) -> list[IntEnum]:
        return list(map(self.member, value.split("+")))

    def chosen(self, value: object, name: str = "the list") -> list[IntEnum]:
        return [each for each in super().chosen(value, name) if word(each) != "none"]


# These return Any so that they can stand as the value of a field of any type.


def number(default: int, low: int, high: int, help: str) -> Any:
    return WholeNumber(default, help, low, high)


def switch(default: bool, help: str) -> Any:
    return Switch(default, help)


def choice(default: IntEnum, help: str) -> Any:
    return Choice(word(default), help, tuple(type(default)), {})


def ordering(choices: type[IntEnum], help: str) -> Any:
    return Ordering("none", help, tuple(choices), {})


def subset(choices: tuple[IntEnum, ...], aliases: Mapping[str, IntEnum], help: str) -> Any:
    return Subset("none", help, choices, aliases)


def options_of(rules: type[Record]) -> dict[str, Option]:
    fields = (field for owner in reversed(rules.__mro__) for field in vars(owner).items())
    return {name: option for name, option in fields if isinstance(option, Option)}
