"""SIMD vectors: eight numbers that a kernel works on at once. `native.vectors` has the compiled forms.

Arithmetic and `>` work lane by lane, and a plain number is broadcast to every lane.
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
    """Each lane holds eight small counts of one byte each, which add and subtract as one integer."""

    def __add__(self, other: "Packs | int", /) -> "Packs": ...
    def __rsub__(self, other: int, /) -> "Packs": ...


VectorPair = tuple[SimdVector, SimdVector]  # sixteen numbers
N = TypeVar("N", float, SimdVector)


def vector(numbers: Row[int] | Row[float] | tuple[float, ...] | float) -> SimdVector:
    """Load the start of a row or a tuple, padded with zeros, or broadcast one number to every lane."""
    raise TypeError("only a kernel has lanes")


def store_vector(row: Row[float], start: int, numbers: SimdVector) -> None:
    raise TypeError("only a kernel has lanes")


def packs(row: Row[int]) -> Packs:
    """Load a short row of 64-bit integers, padded with zeros."""
    raise TypeError("only a kernel has lanes")


def excess(first: Packs | int, second: Packs | int) -> SimdVector:
    """Add up, in each lane, the amounts by which the first's counts exceed the second's. Shortfalls count as 0."""
    raise TypeError("only a kernel has lanes")


def looked_up(numbers: Row[float], places: Row[int]) -> SimdVector:
    """Gather `numbers[place]` for each place in a short row."""
    raise TypeError("only a kernel has lanes")


def where(chosen: Mask, inside: SimdVector | float, outside: SimdVector | float) -> SimdVector:
    """Take `inside` in the lanes that are in the set `chosen`, and `outside` in the rest."""
    raise TypeError("only a kernel has lanes")


def larger(first: N | float, second: N) -> N:
    """Return the larger of two numbers, or of two vectors lane by lane."""
    raise TypeError("only a kernel has lanes")


def smaller(first: N | float, second: N) -> N:
    raise TypeError("only a kernel has lanes")


def true_lanes(comparison: Any) -> Mask:
    """Return the set of lanes in which a comparison holds."""
    raise TypeError("only a kernel has lanes")


def least(numbers: SimdVector) -> float:
    raise TypeError("only a kernel has lanes")
