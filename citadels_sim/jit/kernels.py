"""`@kernel` and `@entry`: Python functions that run as native code.

Annotations are the signature: `int`, `float`, `bool` or a record class. A parameter annotated `Any`
or as an array takes the type of its argument. Nothing is compiled, and Numba is not even
imported, until an entry is first used.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar, cast

from citadels_sim.inputs.errors import InputError
from citadels_sim.jit.digests import digest, fingerprint, globals_read
from citadels_sim.jit.records import Address
from citadels_sim.jit.versions import blaming_a_newer_numba

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])


def _annotated(function: Callable[..., Any]) -> FunctionType:
    if "return" not in function.__annotations__:
        raise TypeError(f"`{function.__name__}` must say what it returns, as in `-> int` or `-> None`")
    return cast(FunctionType, function)


class Kernel:
    """A function that is inlined wherever compiled code calls it, and so costs nothing."""

    def __init__(self, function: Callable[..., Any], is_cold: bool = False) -> None:
        self.function, self.is_cold = _annotated(function), is_cold
        self.__name__ = function.__name__
        self.__doc__ = function.__doc__

    @cached_property
    def fingerprint(self) -> str:
        return digest(fingerprint(self.function), self.is_cold)

    @cached_property
    def _numba_type_(self) -> Any:
        from citadels_sim.jit.native.compiler import callable_type

        return callable_type(self.function, self.fingerprint, self.is_cold)

    def compile(self) -> None:
        """Put its code in the cache before any caller needs it, if its annotations fix all its types."""
        from citadels_sim.jit.native.compiler import compile_ahead

        compile_ahead(self.function, self.fingerprint, self._numba_type_)

    def __reduce__(self) -> tuple[Any, ...]:
        return Kernel, (self.function, self.is_cold)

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
        with blaming_a_newer_numba():
            from citadels_sim.jit.native.compiler import NativeEntry

        return NativeEntry(self.function, fingerprint(self.function))

    def __reduce__(self) -> tuple[Any, ...]:
        return Entry, (self.function,)

    @property
    def address(self) -> Address:
        return cast(Address, self._native.address())

    def __call__(self, *arguments: P.args, **keywords: P.kwargs) -> R:
        return cast(R, self._native.call(*arguments, **keywords))


def kernels_under(function: FunctionType, seen: set[Kernel] | None = None) -> Iterator[Kernel]:
    """Yield every kernel that it calls, however deep: the last call first, and each after those that it calls."""
    seen = set() if seen is None else seen
    for each in reversed(globals_read(function).values()):
        if isinstance(each, Kernel) and each not in seen:
            seen.add(each)
            yield from kernels_under(each.function, seen)
            yield each


def kernel(function: F) -> F:
    return cast(F, Kernel(function))


def cold_kernel(function: F) -> F:
    """Make a kernel that is called, and not inlined. One that is large and seldom runs then compiles only once."""
    return cast(F, Kernel(function, is_cold=True))


def entry(function: Callable[P, R]) -> Entry[P, R]:
    return Entry(function)


def specialised(
    template: Callable[..., Any], parameters: Mapping[str, type], names: Mapping[str, object]
) -> Entry[..., Any]:
    """Make an entry from a template, with types for its `Any` parameters and kernels for some of its names."""
    function = FunctionType(template.__code__, {**template.__globals__, **names})
    function.__annotations__ = {**template.__annotations__, **parameters}
    return Entry(function)


_generated: dict[str, Entry[..., Any]] = {}


def generated_entry(source: str, name: str, names: Mapping[str, object]) -> Entry[..., Any]:
    """Return the entry called `name` that `source` defines. The source must be ours, never a user's text."""
    namespace: dict[str, Any] = {"__name__": __name__, **names}
    exec(compile(source, f"<{name}>", "exec"), namespace)
    function = namespace[name]
    return _generated.setdefault(fingerprint(function), Entry(function))
