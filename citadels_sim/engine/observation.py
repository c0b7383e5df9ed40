"""What a learned player sees at a decision: a short list of named inputs, each with a value.

A game may say which inputs matter, in an `Encoder`. For any other game they are derived from its records.
An input that is 0 is left out. Saved players know inputs by name, so a name must keep its meaning.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import Any, TypeVar

from citadels_sim.engine.vocabulary import Vocabulary
from citadels_sim.jit.bits import MAX_MEMBERS, Mask, members
from citadels_sim.jit.kernels import Entry, kernel
from citadels_sim.jit.records import Int32, Record, Row, row


@dataclass(frozen=True)
class Named:
    """The numbers below `span`, with the names that a vocabulary gives them."""

    vocabulary: str
    span: int


Axis = int | str | Named | tuple[str, ...]  # so many numbers, the actions of a vocabulary, or these names

MAX_INPUTS = 1 << 18
MAX_VALUES = MAX_INPUTS + 4 * MAX_MEMBERS  # in one observation, which so has room for all of them at once
VOCABULARY_SPAN = MAX_MEMBERS + 1
BIAS, SECOND_BIAS = 0, 1  # inputs that every game has. Their output weights serve all actions, and the critic
VALUE_ONE = 1 << 12  # values are in fixed point, with 16 bits. So they are within ±8
_LARGEST = 32767.0


class InputValue(Record):
    input: Int32
    value: Int32


class Observation(Record):
    """It lists the critic's own inputs, then those of the position, and then those of each action."""

    is_for_critic: bool  # if not, a game may skip the critic's own inputs
    length: int
    position_start: int
    actions: int
    starts: Row[Int32] = row(MAX_MEMBERS + 1)  # of each action's inputs, and then their end
    values: Row[InputValue] = row(MAX_VALUES)  # it comes last, so that what is not used need not be kept


@dataclass(frozen=True)
class InputBlock:
    """A block has one input for every combination of its axes. The last axis runs fastest."""

    first: int
    name: str
    axes: Sequence[Axis]
    is_identity: bool

    def named(self, vocabularies: Mapping[str, Vocabulary], without: Axis = ()) -> Iterator[tuple[int, str]]:
        """Yield the number and name of each input that these vocabularies have. A first axis `without` is not named."""
        skipped = len(self.axes) > 1 and self.axes[0] == without
        for place, labels in enumerate(product(*(_labels(axis, vocabularies) for axis in self.axes))):
            if None not in labels:
                yield self.first + place, ":".join([self.name, *map(str, labels[skipped:])])


class InputBlocks:
    """Numbers a game's inputs."""

    def __init__(self) -> None:
        self.blocks: dict[int, InputBlock] = {}  # by the number of each block's first input
        self.size = 0
        self.identity("bias", 2)

    def add(self, name: str, *axes: Axis, is_identity: bool = False) -> int:
        """Return the number of the block's first input."""
        first = self.size
        self.blocks[first] = InputBlock(first, name, axes, is_identity)
        self.size += prod(map(_span, axes))
        return first

    def identity(self, name: str, *axes: Axis) -> int:
        """Add a block that says which action this is. Each of its inputs has output weights of its own."""
        return self.add(name, *axes, is_identity=True)

    def named(self, vocabularies: Mapping[str, Vocabulary]) -> Iterator[tuple[int, str, bool]]:
        """Yield the number and name of each input that these vocabularies have, and whether it is an identity."""
        for block in self.blocks.values():
            for number, name in block.named(vocabularies):
                yield number, name, block.is_identity


def _span(axis: Axis) -> int:
    if isinstance(axis, Named):
        return axis.span
    return axis if isinstance(axis, int) else VOCABULARY_SPAN if isinstance(axis, str) else len(axis)


def _labels(axis: Axis, vocabularies: Mapping[str, Vocabulary]) -> Sequence[object]:
    if isinstance(axis, str | Named):
        names = vocabularies[axis if isinstance(axis, str) else axis.vocabulary].names
        return list(map(names.get, range(_span(axis))))
    return range(axis) if isinstance(axis, int) else axis


@dataclass(frozen=True)
class Encoder:
    inputs: InputBlocks
    # observe(table, secret, rules, actions, out) calls `begin_position` once, and `begin_action` for each action
    # in the set, from the lowest up.
    observe: Entry[..., None]

    # The rest says how an outside agent gets these inputs, as one vector.
    # By kind of action, the blocks that describe one action. The vector has a copy of them for each.
    of_actions: Mapping[str, Sequence[int]] = field(default_factory=dict)
    implied: Sequence[
        int
    ] = ()  # blocks that are left out, since they follow from the action or from the others
    is_derived: bool = False  # nobody chose its inputs to suit the network
    repeated_axis: Axis = ()  # a first axis that another block gives too, and so is left out


@kernel
def put(out: Observation, number: int, value: float) -> None:
    """Give an input a value, which should be about 1 in size."""
    out.values[out.length].input = number
    out.values[out.length].value = int(min(max(value * VALUE_ONE, -_LARGEST), _LARGEST))
    out.length += value != 0


@kernel
def flag(out: Observation, number: int, is_on: bool) -> None:
    out.values[out.length].input, out.values[out.length].value = number, VALUE_ONE
    out.length += is_on


@kernel
def one_of(out: Observation, first: int, place: int, length: int) -> None:
    """Turn on one input of a block. A place beyond either end counts as that end."""
    flag(out, first + min(max(place, 0), length - 1), True)


@kernel
def each_of(out: Observation, first: int, places: Mask) -> None:
    for place in members(places):
        flag(out, first + place, True)


@kernel
def begin_position(out: Observation) -> None:
    out.position_start = out.length
    flag(out, BIAS, True)


@kernel
def begin_action(out: Observation, identity: int) -> None:
    out.starts[out.actions] = out.length
    out.actions += 1
    flag(out, identity, True)


# `Inputs`, with which a user's game says what a learning player sees. Each input is a kernel.


F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Input:
    form: str  # the name of the method that declared it
    length: int
    compute: Callable[..., Any]


class Inputs(dict[str, Input]):
    """Each decorator declares a `function(table, secret, rules)`."""

    def number(self, function: F) -> F:
        """Declare one input, whose value should be about 1 in size."""
        return self._add(function, "number", 1)

    def one_of(self, length: int) -> Callable[[F], F]:
        """Declare `length` inputs. The function says which one is on, or gives a number outside them for none."""
        return lambda function: self._add(function, "one_of", length)

    def set_of(self, length: int) -> Callable[[F], F]:
        """Declare `length` inputs. The function gives the set of those that are on."""
        if length > MAX_MEMBERS:
            raise TypeError(f"a set has at most {MAX_MEMBERS} members")
        return lambda function: self._add(function, "set_of", length)

    def _add(self, function: F, form: str, length: int) -> F:
        if function.__name__ in self:
            raise TypeError(f"the input {function.__name__} is declared twice")
        if not isinstance(length, int) or length < 1:
            raise TypeError(f"`{form}` takes the number of inputs, as in @INPUTS.{form}(3)")
        if function.__code__.co_argcount != 3:
            raise TypeError(f"the input `{function.__name__}` takes (table, secret, rules)")
        self[function.__name__] = Input(form, length, compute := kernel(function))
        return compute
