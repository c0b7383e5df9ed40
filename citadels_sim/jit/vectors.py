"""Eight numbers that a kernel works on at once, with no loop. `native.vectors` compiles each function.

Arithmetic and `>` go lane by lane, and a plain number counts in every lane.
"""

from typing import Any, Protocol, TypeVar

from citadels_sim.jit.bits import Mask
from citadels_sim.jit.records import Row

LANES = 8


class SimdVector(Protocol):
    def __getitem__(self, lane: int, /) -> float: ...
    def __add__(self, other: "SimdVector | float", /) -> "SimdVector": ...
    def __sub__(self, other: "SimdVector | float", /) -> "SimdVector": ...
    def __rsub__(self, other: float, /) -> "SimdVector": ...
    def __mul__(self, other: "SimdVector | float", /) -> "SimdVector": ...
    def __truediv__(self, other: "SimdVector | float", /) -> "SimdVector": ...
    def __gt__(self, other: "SimdVector | float", /) -> Any: ...


class Packs(Protocol):
    """In each lane, eight small counts: a byte for each, so that they add and subtract as one integer."""

    def __add__(self, other: "Packs | int", /) -> "Packs": ...
    def __rsub__(self, other: int, /) -> "Packs": ...


VectorPair = tuple[SimdVector, SimdVector]  # sixteen numbers
N = TypeVar("N", float, SimdVector)


def vector(numbers: Row[int] | Row[float] | tuple[float, ...] | float) -> SimdVector:
    """The start of a row or a tuple, with zeros after a short one. Or one number in every lane."""
    raise TypeError("only a kernel has lanes")


def store_vector(row: Row[float], start: int, numbers: SimdVector) -> None:
    raise TypeError("only a kernel has lanes")


def packs(row: Row[int]) -> Packs:
    """A short row of 64-bit integers, with zeros after it."""
    raise TypeError("only a kernel has lanes")


def excess(first: Packs | int, second: Packs | int) -> SimdVector:
    """By how much the first's counts exceed the second's in all, leaving out those that fall short."""
    raise TypeError("only a kernel has lanes")


def looked_up(numbers: Row[float], places: Row[int]) -> SimdVector:
    """`numbers[place]` for each place of a short row."""
    raise TypeError("only a kernel has lanes")


def where(chosen: Mask, inside: SimdVector | float, outside: SimdVector | float) -> SimdVector:
    """One value in the lanes of a set, and another in the rest."""
    raise TypeError("only a kernel has lanes")


def larger(first: N | float, second: N) -> N:
    """Of lanes or of plain numbers."""
    raise TypeError("only a kernel has lanes")


def smaller(first: N | float, second: N) -> N:
    raise TypeError("only a kernel has lanes")


def true_lanes(comparison: Any) -> Mask:
    """The lanes in which a comparison holds."""
    raise TypeError("only a kernel has lanes")


def least(numbers: SimdVector) -> float:
    raise TypeError("only a kernel has lanes")
