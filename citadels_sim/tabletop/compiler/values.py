"""What an expression may stand for as it is translated, and the kinds of the values that remain at run time."""

import ast
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from citadels_sim.jit.flows import Operand, Variable
from citadels_sim.tabletop.runtime.records import Tag


class RefusalError(Exception):
    """A construct cannot be compiled. The message says what to write instead."""


class Column(NamedTuple):
    name: str


class Origin(NamedTuple):
    """The expression that makes some boxes. All of them share the kinds of their items."""

    key: object
    width: int | None = None  # of a tuple, whose places then each have a kind
    names: tuple[str, ...] = ()  # of a named tuple's places


class Atom(NamedTuple):
    """One thing that a value may be.

    The detail of a number is `bool` for a truth. A word's is the word or its `Column`, a zone's the place of its
    declaration, a card's its deck, and a box's its `Origin`.
    """

    tag: Tag
    detail: Any = None


Kind = frozenset[Atom]  # it is empty while nothing is known to reach the value

NUMBER, TRUTH = Kind({Atom(Tag.NUMBER)}), Kind({Atom(Tag.NUMBER, bool)})
NONE, PLAYER = Kind({Atom(Tag.NONE)}), Kind({Atom(Tag.PLAYER)})
BOXES = {Tag.LIST, Tag.TUPLE, Tag.SET, Tag.DICT, Tag.COUNTER}


def tags_of(kind: Kind) -> set[Tag]:
    return {each.tag for each in kind}


def in_words(tags: Iterable[Tag]) -> str:
    return " or ".join("None" if tag is Tag.NONE else f"a {tag.name.lower()}" for tag in sorted(tags))


@dataclass(frozen=True, slots=True)
class Dynamic:
    """A value that is known only at run time."""

    operand: Operand
    kind: Kind

    @property
    def tags(self) -> set[Tag]:
        return tags_of(self.kind)


@dataclass(frozen=True, slots=True, eq=False)
class Constant:
    """A Python object: a literal, a global, a function or a module."""

    value: Any


@dataclass(frozen=True)
class Bundle:
    """A tuple that has not been put in a box, and may never need to be."""

    items: tuple["Value", ...]
    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Span:
    """A range."""

    start: Operand
    stop: Operand
    step: int


@dataclass(frozen=True)
class Circle:
    """All the players, from one seat on."""

    first: Operand


Sink = Callable[["Value", Operand], None]  # it takes an item, and a condition on which the item counts


@dataclass(eq=False)
class Stream:
    """A generator. It has no storage: its loop is written around whatever consumes it."""

    run: Callable[[Sink], object]
    most: Operand | None = None  # how many items it can have, if that is known
    is_spent: bool = False


@dataclass(eq=False)
class Slot:
    """A local variable."""

    variable: Variable
    cell: object  # the key of its kind
    is_reassigned: bool
    may_be_unset: bool = True
    is_stored: bool = False
    fixed: "Value | None" = None  # what it stands for, if that needs no variable


@dataclass(eq=False)
class Scope:
    globals: Mapping[str, Any]
    outer: "Scope | None" = None
    slots: dict[str, Slot] = field(default_factory=dict)


@dataclass(frozen=True)
class Closure:
    node: ast.FunctionDef | ast.Lambda
    scope: Scope
    file: "SourceFile"
    defaults: Mapping[str, "Value"]


@dataclass(frozen=True)
class Bound:
    """A method with its `self`."""

    function: "Value"
    owner: "Value"


@dataclass(frozen=True)
class Alternatives:
    """One of several functions, chosen at run time."""

    test: Operand
    cases: Mapping[int, "Value"]
    otherwise: "Value | str"  # or the fault
    spare: frozenset[int] = frozenset()  # the methods that no card names yet


@dataclass(frozen=True)
class Affixed:
    """A word with constant text around it, which can only name a method."""

    before: str
    word: Dynamic
    after: str


@dataclass(frozen=True, eq=False)
class SourceFile:
    name: str
    lines: list[str]
    tree: ast.Module
    is_users: bool


Value = Dynamic | Constant | Bundle | Span | Circle | Stream | Closure | Bound | Alternatives | Affixed

NOTHING = Dynamic(0, Kind())
GAME = Constant(object())
