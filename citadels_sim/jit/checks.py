"""What is checked in a user's kernels, and how a failed check finds its line. `native.checked` compiles the checks.

The package's own kernels are trusted, and compiled without them.
"""

import dis
import random
from dataclasses import dataclass
from types import CodeType, FunctionType, ModuleType
from typing import Any, Self

import numpy as np

from citadels_sim.inputs.errors import InputError

MOST_TURNS = 10_000_000  # of one loop

# Compiled code knows a line by its function's fingerprint, so moving a function in its file compiles nothing.
code_by_fingerprint: dict[str, CodeType] = {}


class GameError(InputError):
    """A check has failed in a user's game, as it was played."""

    def in_game(self, seed: int, index: int) -> Self:
        return type(self)(f"{self.problem} This happened in game {index} of seed {seed}.", self.where)


class FailedCheckError(Exception):
    """Compiled code raises this with the problem. A user's adds its fingerprint, and a line counted from its first."""

    @property
    def is_users(self) -> bool:
        return len(self.args) > 1

    def located(self) -> GameError:
        problem, fingerprint, line = self.args
        code = code_by_fingerprint[fingerprint]
        return GameError(problem, place_in(code.co_filename, code.co_firstlineno + line))


@dataclass(frozen=True)
class Guard:
    """A kernel that takes another's arguments. It returns 0 if all is well, or a problem's number, counted from 1."""

    kernel: Any
    problems: tuple[str, ...]


def is_users(function: FunctionType) -> bool:
    """The examples count as users' games, so that they are played and timed as a copy of them would be."""
    module = function.__module__ or ""
    return not module.startswith("citadels_sim.") or module.startswith("citadels_sim.examples.")


def is_a_cell(file: str) -> bool:
    """A notebook's cell has a made-up file name, which would mean nothing to its author."""
    return "ipykernel_" in file or "<ipython" in file


def place_in(file: str, line: int | None) -> str:
    return f"line {line} of its cell" if is_a_cell(file) else f"{file}:{line}"


def place_of_name(code: CodeType, name: str) -> str:
    """Return the first place at which a function uses a name."""
    steps = (step for step in dis.get_instructions(code) if step.argval == name)
    lines = (step.positions.lineno for step in steps if step.positions)
    return place_in(code.co_filename, next(lines, code.co_firstlineno))


def draws_by_itself(value: object, code: CodeType) -> bool:
    """Return whether something that `code` names would give it random numbers that no seed of ours fixes."""
    if isinstance(value, ModuleType):
        return value is random or value is np.random or (value is np and "random" in names_in(code))
    owner = getattr(value, "__self__", value)
    return isinstance(owner, random.Random | np.random.Generator | np.random.RandomState)


def names_in(code: CodeType) -> set[str]:
    inner = (names_in(each) for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*inner)
