"""`@kernel` and `@entry`: Python functions that run as native code.

Annotations are the signature: `int`, `float`, `bool` or a record class. A parameter annotated `Any`
or as an array takes the type of its argument. Nothing is compiled, and Numba is not even
imported, until an entry is first used.
"""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar, cast

from citadels_sim.engine.fingerprint import fingerprint
from citadels_sim.engine.records import Address
from citadels_sim.inputs.errors import InputError

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])


class CompileError(Exception):
    pass


def _annotated(function: Callable[..., Any]) -> FunctionType:
    if "return" not in function.__annotations__:
        raise TypeError(f"`{function.__name__}` must say what it returns, as in `-> int` or `-> None`")
    return cast(FunctionType, function)


class Kernel:
    """A function that is inlined wherever compiled code calls it, and so costs nothing."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = _annotated(function)
        self.__name__ = function.__name__
        self.__doc__ = function.__doc__

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.function)

    @cached_property
    def _numba_type_(self) -> Any:
        from citadels_sim.engine.native.compiler import callable_type

        return callable_type(self.function, self.fingerprint)

    def __call__(self, *arguments: Any) -> Any:
        raise TypeError(f"`{self.__name__}` is a kernel: only compiled code can call it")


class Entry(Generic[P, R]):
    """A function that Python calls, without the GIL, and that kernels call by its address."""

    def __init__(self, function: Callable[P, R]) -> None:
        self.function = _annotated(function)
        self.__doc__ = function.__doc__

    @cached_property
    def _native(self) -> Any:
        from numba import config

        if config.DISABLE_JIT:
            raise InputError(
                "games run only as compiled code. Unset it, or set it to 0.", "NUMBA_DISABLE_JIT"
            )
        from citadels_sim.engine.native.compiler import NativeEntry

        return NativeEntry(self.function, fingerprint(self.function))

    @property
    def address(self) -> Address:
        return cast(Address, self._native.address())

    def __call__(self, *arguments: P.args, **keywords: P.kwargs) -> R:
        return cast(R, self._native.call(*arguments, **keywords))


def kernel(function: F) -> F:
    return cast(F, Kernel(function))


def entry(function: Callable[P, R]) -> Entry[P, R]:
    return Entry(function)


def specialised(
    template: Callable[..., Any], parameters: Mapping[str, type], names: Mapping[str, object]
) -> Entry[..., Any]:
    """An entry from a template, with types for its `Any` parameters and kernels for some of its names."""
    function = FunctionType(template.__code__, {**template.__globals__, **names})
    function.__annotations__ = {**template.__annotations__, **parameters}
    return Entry(function)


_generated: dict[str, Entry[..., Any]] = {}


def generated_entry(source: str, name: str, names: Mapping[str, object]) -> Entry[..., Any]:
    """The entry called `name` that `source` defines. The source is ours: never a user's text."""
    namespace: dict[str, Any] = {"__name__": __name__, **names}
    exec(compile(source, f"<{name}>", "exec"), namespace)
    function = namespace[name]
    return _generated.setdefault(fingerprint(function), Entry(function))


@dataclass
class CompileWatch:
    """Hears of each function that is really compiled, not loaded from the cache."""

    on_compile: Callable[[], None]
    functions: int = 0
    seconds: float = 0.0


current_watch: ContextVar[CompileWatch | None] = ContextVar("current_watch", default=None)


@contextmanager
def watch_compiling(on_compile: Callable[[], None] = lambda: None) -> Iterator[CompileWatch]:
    watch = CompileWatch(on_compile)
    token, started = current_watch.set(watch), time.perf_counter()
    try:
        yield watch
    finally:
        watch.seconds = time.perf_counter() - started
        current_watch.reset(token)
