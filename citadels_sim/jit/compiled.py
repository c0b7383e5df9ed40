"""The base of kernels and entries: a function, frozen as it stood when it was first needed, and its fingerprint."""

from collections.abc import Callable
from functools import cached_property
from types import CellType, FunctionType
from typing import Any, cast

import numpy as np

from citadels_sim.jit.checks import Guard, code_by_fingerprint, is_users
from citadels_sim.jit.digests import digest, fingerprint, globals_read


def _annotated(function: Callable[..., Any]) -> FunctionType:
    if "return" not in function.__annotations__:
        raise TypeError(f"`{function.__name__}` must say what it returns, as in `-> int` or `-> None`")
    return cast(FunctionType, function)


def _copy_of(function: FunctionType) -> FunctionType:
    """Copy a function with all that it names, so that no later change to a global or an array can reach it."""

    def kept(value: object) -> object:
        if type(value) is tuple:
            return tuple(map(kept, value))
        return value.copy() if isinstance(value, np.ndarray) else value

    names = {name: kept(value) for name, value in globals_read(function).items()}
    cells = tuple(CellType(kept(cell.cell_contents)) for cell in function.__closure__ or ())
    names["__name__"] = function.__module__
    twin = FunctionType(function.__code__, names, function.__name__, function.__defaults__, cells or None)
    twin.__annotations__ = function.__annotations__
    return twin


class Compiled:
    is_cold = False
    guard_of_calls: Guard | None = None  # it is asked before each call from a user's code

    def __init__(self, function: Callable[..., Any], guard_of_exits: Guard | None = None) -> None:
        self.function = _annotated(function)
        self.guard_of_exits = guard_of_exits  # it is asked wherever a user's function returns
        self.__name__, self.__doc__ = function.__name__, function.__doc__

    @cached_property
    def frozen(self) -> Any:
        """The function as it stood when it was first needed. Both the fingerprint and the code come from this."""
        return _copy_of(self.function) if is_users(self.function) else self.function

    @cached_property
    def fingerprint(self) -> str:
        guards = [
            guard and (guard.kernel.fingerprint, guard.problems)
            for guard in (self.guard_of_calls, self.guard_of_exits)
        ]
        found = digest(fingerprint(self.frozen), self.is_cold, guards)
        code_by_fingerprint[found] = self.function.__code__
        return found
