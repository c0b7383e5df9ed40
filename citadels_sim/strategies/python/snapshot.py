"""A copy of a user's function and all that it names, as they stand when a run begins."""

import dis
import sysconfig
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CellType, CodeType, FunctionType
from typing import Any

import numpy as np

from citadels_sim.inputs.errors import InputError
from citadels_sim.jit.checks import draws_by_itself, place_in
from citadels_sim.jit.digests import globals_read
from citadels_sim.strategies.python.decorator import Declared

LIBRARIES = tuple(sysconfig.get_path(each) for each in ("stdlib", "purelib", "platlib"))


class Snapshot:
    def __init__(self, declared: Declared) -> None:
        self.place = declared.place
        self._functions: list[FunctionType] = []
        self.function = self._copy(declared.function, self._keep, {})
        self.files = {each.__code__.co_filename for each in self._functions}
        constants = (text for each in self._functions for text in _texts(_named_by(each)))
        self.texts = tuple(dict.fromkeys(constants))

    def _keep(self, function: FunctionType) -> FunctionType:
        self._functions.append(function)
        return function

    def rebuilt(self, wrap: Callable[[FunctionType], Any]) -> Any:
        """Copy the function, with `wrap` applied to it and to every function of the user's that it calls."""
        return self._copy(self.function, wrap, {})

    def place_of(self, is_wanted: Callable[[dis.Instruction], bool]) -> str | None:
        found = (
            place_in(each.__code__.co_filename, step.positions.lineno)
            for each in self._functions
            for step in dis.get_instructions(each)
            if step.positions and is_wanted(step)
        )
        return next(found, None)

    def file_named(self, name: str) -> str | None:
        """Find a file by its base name, since Numba shortens paths."""
        return next((file for file in self.files if Path(file).name == Path(name).name), None)

    def _copy(self, function: FunctionType, wrap: Callable[[FunctionType], Any], done: dict[Any, Any]) -> Any:
        def copied(value: Any) -> Any:
            plain = getattr(value, "py_func", value)
            if isinstance(plain, FunctionType) and _is_users(plain, function):
                return done[plain] if plain in done else self._copy(plain, wrap, done)
            return value.copy() if isinstance(value, np.ndarray) else value

        _refuse_other_randomness(function)
        names = {"__name__": function.__module__}
        cells = tuple(CellType() for _ in function.__closure__ or ())
        twin = FunctionType(function.__code__, names, function.__name__, function.__defaults__, cells or None)
        twin.__kwdefaults__ = function.__kwdefaults__
        done[function] = wrap(twin)
        names |= {name: copied(value) for name, value in globals_read(function).items()}
        for cell, original in zip(cells, function.__closure__ or (), strict=True):
            cell.cell_contents = copied(original.cell_contents)
        return done[function]


def _is_users(function: FunctionType, caller: FunctionType) -> bool:
    """Return whether the user wrote a function. A library's is left as it is, for Numba to accept or refuse."""
    is_installed = function.__code__.co_filename.startswith(LIBRARIES)
    return not is_installed or function.__module__ == caller.__module__


def _named_by(function: FunctionType) -> tuple[Any, ...]:
    cells = (cell.cell_contents for cell in function.__closure__ or ())
    return function.__code__, *function.__globals__.values(), *cells, *(function.__defaults__ or ())


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, CodeType | tuple | frozenset):
        for item in value.co_consts if isinstance(value, CodeType) else value:
            yield from _texts(item)


def _refuse_other_randomness(function: FunctionType) -> None:
    code = function.__code__
    for value in globals_read(function).values():
        if draws_by_itself(value, code):
            problem = "its own random numbers would make the games unrepeatable. Use `view.chance(0.5)`."
            raise InputError(problem, place_in(code.co_filename, code.co_firstlineno))
