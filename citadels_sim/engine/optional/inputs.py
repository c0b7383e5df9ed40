"""`Inputs`, with which a user's game says what a learning player sees. Each input is a kernel."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from citadels_sim.jit.bits import MAX_MEMBERS
from citadels_sim.jit.kernels import kernel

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
