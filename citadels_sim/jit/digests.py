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

from citadels_sim.jit.records import Record

_LOAD_GLOBAL = dis.opmap["LOAD_GLOBAL"]
_VERSIONED_MODULES = {"math", "numpy"}  # `native.compiler` puts their versions in every key


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def fingerprint(function: FunctionType) -> str:
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    return digest(
        _describe(function.__code__),
        [_describe(annotation) for annotation in function.__annotations__.values()],
        [(name, _describe(value)) for name, value in globals_read(function).items()],
        [_describe(value) for value in (*cells, *(function.__defaults__ or ()))],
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


def _describe(value: Any) -> object:
    match value:
        case None | bool() | int() | float() | str() | bytes() | np.generic():
            return repr(value)
        case tuple():
            return [_describe(item) for item in value]
        case frozenset():
            return sorted(repr(item) for item in value)
        case np.ndarray():
            return str(value.dtype), value.shape, value.tobytes()
        case CodeType():
            return value.co_code, value.co_names, value.co_varnames, _describe(value.co_consts)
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
