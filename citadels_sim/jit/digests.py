"""A digest of all that a function's compiled code depends on.

It is taken from the objects in memory, not from source files: the bytecode, and every constant,
record layout and function that the bytecode names, however deep. So a change anywhere below a
function gives it a new key in the cache, and editing a file during a run cannot mislabel old code.
"""

import dis
import hashlib
from collections.abc import Iterator
from enum import Enum
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any, get_args, get_origin

import numpy as np

from citadels_sim.inputs.errors import InputError
from citadels_sim.jit.checks import draws_by_itself, is_users, place_of_name
from citadels_sim.jit.records import Record

_LOAD_GLOBAL = dis.opmap["LOAD_GLOBAL"]
_VERSIONED_MODULES = {"math", "numpy"}  # `native.compiler` puts their versions in every key


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def fingerprint(function: FunctionType) -> str:
    """Raises an InputError if a user's function names anything that the digest could not follow."""
    code = function.__code__
    cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
    named = {**globals_read(function), **{name: cell.cell_contents for name, cell in cells}}
    lines = []
    if is_users(function):  # its checks hold their lines
        _refuse_what_is_not_ours(code, named)
        lines = [(start, line and line - code.co_firstlineno) for start, _, line in code.co_lines()]
    return digest(
        describe(code),
        lines,
        [describe(annotation) for annotation in function.__annotations__.values()],
        [(name, describe(value)) for name, value in named.items()],
        describe(function.__defaults__),
    )


def _refuse_what_is_not_ours(code: CodeType, named: dict[str, Any]) -> None:
    for name, value in named.items():
        plain = getattr(value, "py_func", value)
        if draws_by_itself(value, code):
            raise InputError(
                "these random numbers follow no seed, so no game could be played again. "
                "Draw from the state's Stream, as in `draw_below(state.rng, 6)`.",
                place_of_name(code, "random" if value is np else name),
            )
        if isinstance(plain, FunctionType) and is_users(plain):
            raise InputError(
                f"`{name}` is not a kernel. A function of your own needs @kernel above it, "
                "in place of any decorator of Numba's.",
                place_of_name(code, name),
            )


def globals_read(function: FunctionType) -> dict[str, Any]:
    known = function.__globals__
    return {name: known[name] for name in _global_names(function.__code__) if name in known}


def _global_names(code: CodeType) -> Iterator[str]:
    """Read the names from the raw bytecode, since `dis.get_instructions` would take a tenth of a short run."""
    high, steps = 0, code.co_code
    for operation, argument in zip(steps[::2], steps[1::2], strict=True):
        if operation == _LOAD_GLOBAL:
            yield code.co_names[(high | argument) >> 1]
        high = (high | argument) << 8 if operation == dis.EXTENDED_ARG else 0
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant)


@cache
def _layout(dtype: np.dtype[Any]) -> str:
    return digest(dtype.descr)


def describe(value: Any) -> object:
    """Return plain values that stand for anything that a kernel may name."""
    match value:
        case None | bool() | int() | float() | str() | bytes() | np.generic():
            return repr(value)
        case tuple():
            return getattr(value, "_fields", ()), [describe(item) for item in value]
        case frozenset():
            return sorted(repr(item) for item in value)
        case np.ndarray():
            return str(value.dtype), value.shape, value.tobytes()
        case CodeType():
            names = value.co_name, value.co_names, value.co_varnames
            return value.co_code, value.co_exceptiontable, names, describe(value.co_consts)
        case FunctionType():  # a primitive, whose compiled form is in `native`
            return value.__module__, value.__qualname__
        case ModuleType() if value.__name__ in _VERSIONED_MODULES:
            return value.__name__
        case type() if issubclass(value, Record):
            return _layout(value.dtype)
        case type() if issubclass(value, Enum):
            return [(name, member.value) for name, member in value.__members__.items()]
        case type():
            return value.__module__, value.__qualname__
        case _ if get_origin(value) is not None:
            return repr(get_origin(value)), [repr(part) for part in get_args(value)]
        case _ if hasattr(value, "fingerprint"):
            return value.fingerprint
    raise TypeError(
        f"a kernel cannot use {value!r}: import the functions and constants that it needs by name"
    )
