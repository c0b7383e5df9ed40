"""`@kernel` and `@entry`: Python functions that run as native code.

Annotations are the signature: `int`, `float`, `bool` or a record class. A parameter annotated `Any`
or as an array takes the type of its argument. Nothing is compiled, and Numba is not even
imported, until an entry is first used. A user's kernels are compiled with the checks of `checks`.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar, cast

from citadels_sim.inputs.errors import InputError
from citadels_sim.jit.checks import FailedCheckError, Guard
from citadels_sim.jit.compile_watch import blaming_a_newer_numba
from citadels_sim.jit.compiled import Compiled
from citadels_sim.jit.digests import fingerprint, globals_read
from citadels_sim.jit.records import Address

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])


class Kernel(Compiled):
    """A function that is inlined wherever compiled code calls it, and so costs nothing."""

    def __init__(
        self,
        function: Callable[..., Any],
        guard_of_exits: Guard | None = None,
        guard_of_calls: Guard | None = None,
        is_cold: bool = False,
    ) -> None:
        super().__init__(function, guard_of_exits)
        self.guard_of_calls, self.is_cold = guard_of_calls, is_cold

    @cached_property
    def _numba_type_(self) -> Any:
        from citadels_sim.jit.native.compiler import callable_type

        return callable_type(self)

    def compile(self) -> None:
        """Put its code in the cache before any caller needs it, if its annotations fix all its types."""
        from citadels_sim.jit.native.compiler import compile_ahead

        compile_ahead(self, self._numba_type_)

    def __reduce__(self) -> tuple[Any, ...]:
        return Kernel, (self.frozen, self.guard_of_exits, self.guard_of_calls, self.is_cold)

    def __call__(self, *arguments: Any) -> Any:
        raise TypeError(f"`{self.__name__}` is a kernel: only compiled code can call it")


class Entry(Compiled, Generic[P, R]):
    """A function that Python calls, without the GIL, and that kernels call by its address."""

    @cached_property
    def _native(self) -> Any:
        from numba import config

        if config.DISABLE_JIT:
            raise InputError(
                "games run only as compiled code. Unset it, or set it to 0.", "NUMBA_DISABLE_JIT"
            )
        with blaming_a_newer_numba():
            from citadels_sim.jit.native.compiler import NativeEntry

        return NativeEntry(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Entry, (self.frozen, self.guard_of_exits)

    @property
    def address(self) -> Address:
        return cast(Address, self._native.address())

    def __call__(self, *arguments: P.args, **keywords: P.kwargs) -> R:
        try:
            return cast(R, self._native.call(*arguments, **keywords))
        except FailedCheckError as failed:
            if not failed.is_users:
                raise
            raise failed.located() from None


def kernels_under(function: FunctionType, seen: set[Kernel] | None = None) -> Iterator[Kernel]:
    """Yield every kernel that it calls, however deep: the last call first, and each after those that it calls."""
    seen = set() if seen is None else seen
    for each in reversed(globals_read(function).values()):
        if isinstance(each, Kernel) and each not in seen:
            seen.add(each)
            yield from kernels_under(each.frozen, seen)
            yield each


def kernel(function: F) -> F:
    return cast(F, Kernel(function))


def cold_kernel(function: F) -> F:
    """Make a kernel that is called, and not inlined. One that is large and seldom runs then compiles only once."""
    return cast(F, Kernel(function, is_cold=True))


def guarded_kernel(guard: Callable[..., int], *problems: str) -> Callable[[F], F]:
    """Make a kernel that trusts its arguments. Where a user's code calls it, the kernel `guard` checks them first."""

    def declare(function: F) -> F:
        return cast(F, Kernel(function, guard_of_calls=Guard(guard, problems)))

    return declare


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
