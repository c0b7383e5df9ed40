"""A flow: one function, as a graph of blocks of simple instructions on 64-bit integers.

Code that is written for one game alone takes this form. It needs no types to be inferred, so it goes straight to LLVM,
many times sooner than a kernel does. `routines` makes flows from Python, and `assembler` turns them into LLVM's text.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple


@dataclass(eq=False, slots=True)
class Variable:
    """It starts at 0, and may be assigned many times."""

    name: str = ""


Operand = Variable | int


class Instruction(NamedTuple):
    """`operation` is a key of FOLDS, or one of these:

    - `select` takes a condition and two values, and `count` and `lowest` take a set.
    - `load` and `store` take an address. The detail is the number of bytes, and a name that only that field has.
    - `places_of` gives the set of places at which a short row has a value. The detail is its items' size and number.
    - `clear` and `move` fill or copy a number of bytes, and `reserve` gives the address of so many on the stack.
    - `call` runs the flow that the detail names, and `call_address` runs a C function.
    - `check` makes the flow return its second operand if the first is 0.
    """

    target: Variable | None
    operation: str
    operands: tuple[Operand, ...]
    detail: Any = None


FOLDS: dict[str, Callable[..., int]] = {
    "copy": lambda a: a,
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "&": lambda a, b: a & b,
    "|": lambda a, b: a | b,
    "^": lambda a, b: a ^ b,
    "<<": lambda a, b: a << b,
    ">>": lambda a, b: a >> b,
    "//": lambda a, b: abs(a) // abs(b or 1) * (1 if a * b >= 0 else -1),  # toward zero, as processors divide
    "%": lambda a, b: abs(a) % abs(b or 1) * (1 if a >= 0 else -1),
    "==": lambda a, b: a == b,
    "!=": lambda a, b: a != b,
    "<": lambda a, b: a < b,
    "<=": lambda a, b: a <= b,
    ">": lambda a, b: a > b,
    ">=": lambda a, b: a >= b,
}


@dataclass(eq=False, slots=True)
class Block:
    """It ends by going to the case for `test`, or else to `otherwise`. With no `otherwise`, it returns `test`."""

    instructions: list[Instruction] = field(default_factory=list)
    test: Operand = 0
    cases: dict[int, "Block"] = field(default_factory=dict)
    otherwise: "Block | None" = None
    is_reachable: bool = False

    @property
    def successors(self) -> list["Block"]:
        return [*self.cases.values(), self.otherwise] if self.otherwise else []


class Flow:
    """A function, and the means to build it. Instructions go at the end of `block`."""

    def __init__(self, name: str, parameters: Iterable[Variable]) -> None:
        self.name, self.parameters = name, list(parameters)
        self.entry = self.block = Block(is_reachable=True)
        self.is_exported = False
        self.is_inlined: bool | None = None  # if None, LLVM decides

    def compute(self, operation: str, *operands: Operand, detail: Any = None) -> Operand:
        if operation in FOLDS and all(isinstance(each, int) for each in operands):
            return int(FOLDS[operation](*operands))
        if operation in ("+", "|") and 0 in operands:
            return operands[operands[0] == 0]
        self.block.instructions.append(Instruction(result := Variable(), operation, operands, detail))
        return result

    def assign(self, target: Variable, value: Operand) -> None:
        self.block.instructions.append(Instruction(target, "copy", (value,)))

    def do(self, operation: str, *operands: Operand, detail: Any = None) -> None:
        self.block.instructions.append(Instruction(None, operation, operands, detail))

    def switch(self, test: Operand, cases: dict[int, Block], otherwise: Block | None) -> None:
        """End the block. What is added next is unreachable, until `block` is set."""
        if isinstance(test, int) and otherwise:
            cases, otherwise = {}, cases.get(test, otherwise)
        block, self.block = self.block, Block()
        block.test, block.cases, block.otherwise = test, cases, otherwise
        for each in block.successors:
            each.is_reachable |= block.is_reachable

    def branch(self, condition: Operand, yes: Block, no: Block) -> None:
        self.switch(condition, {0: no}, yes)

    def jump(self, target: Block) -> None:
        self.switch(0, {}, target)

    def leave(self, result: Operand) -> None:
        self.switch(result, {}, None)

    def go_on_in(self, block: Block) -> None:
        self.jump(block)
        self.block = block

    def go_on_if(self, condition: Operand, otherwise: Block) -> None:
        self.branch(condition, yes := Block(), otherwise)
        self.block = yes

    @contextmanager
    def only_if(self, condition: Operand) -> Iterator[None]:
        self.go_on_if(condition, after := Block())
        yield
        self.go_on_in(after)

    def blocks(self) -> list[Block]:
        """Return the blocks that can be reached, each before those that it leads on to (reverse postorder)."""
        seen, finished, trail = {self.entry}, [], [(self.entry, iter(self.entry.successors))]
        while trail:
            if following := next((each for each in trail[-1][1] if each not in seen), None):
                seen.add(following)
                trail.append((following, iter(following.successors)))
            else:
                finished.append(trail.pop()[0])
        return finished[::-1]
