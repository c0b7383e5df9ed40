"""Eight numbers that a kernel works on at once, with no loop. `native.lanes` compiles each function.

Arithmetic, comparisons and `memory.select` go lane by lane, and a plain number counts in every lane.
"""

from typing import Any, Protocol, TypeVar

from citadels_sim.engine.bits import Mask
from citadels_sim.engine.records import Row

LANES = 8


class Lanes(Protocol):
    def __getitem__(self, lane: int, /) -> float: ...
    def __add__(self, other: "Lanes | float", /) -> "Lanes": ...
    def __sub__(self, other: "Lanes | float", /) -> "Lanes": ...
    def __rsub__(self, other: float, /) -> "Lanes": ...
    def __mul__(self, other: "Lanes | float", /) -> "Lanes": ...
    def __truediv__(self, other: "Lanes | float", /) -> "Lanes": ...
    def __gt__(self, other: "Lanes | float", /) -> Any: ...


class Packs(Protocol):
    """In each lane, eight small counts: a byte for each, so that they add and subtract as one integer."""

    def __add__(self, other: "Packs | int", /) -> "Packs": ...
    def __rsub__(self, other: int, /) -> "Packs": ...


Pages = tuple[Lanes, Lanes]  # sixteen numbers
N = TypeVar("N", float, Lanes)


def lanes(numbers: Row[int] | Row[float] | tuple[float, ...] | float) -> Lanes:
    """The start of a row or a tuple, with zeros after a short one. Or one number in every lane."""
    raise TypeError("only a kernel has lanes")


def put_lanes(row: Row[float], start: int, numbers: Lanes) -> None:
    raise TypeError("only a kernel has lanes")


def packs(row: Row[int]) -> Packs:
    """A short row of 64-bit integers, with zeros after it."""
    raise TypeError("only a kernel has lanes")


def excess(first: Packs | int, second: Packs | int) -> Lanes:
    """By how much the first's counts exceed the second's in all, leaving out those that fall short."""
    raise TypeError("only a kernel has lanes")


def looked_up(numbers: Row[float], places: Row[int]) -> Lanes:
    """`numbers[place]` for each place of a short row."""
    raise TypeError("only a kernel has lanes")


def where(chosen: Mask, inside: Lanes | float, outside: Lanes | float) -> Lanes:
    """One value in the lanes of a set, and another in the rest."""
    raise TypeError("only a kernel has lanes")


def larger(first: N | float, second: N) -> N:
    """Of lanes or of plain numbers."""
    raise TypeError("only a kernel has lanes")


def smaller(first: N | float, second: N) -> N:
    raise TypeError("only a kernel has lanes")


def truths(chosen: Mask) -> Any:
    """What a comparison of lanes gives, if it holds in the lanes of a set."""
    raise TypeError("only a kernel has lanes")


def true_lanes(comparison: Any) -> Mask:
    """The lanes in which a comparison holds."""
    raise TypeError("only a kernel has lanes")


def least(numbers: Lanes) -> float:
    raise TypeError("only a kernel has lanes")


def top_lanes(numbers: Lanes, chosen: Mask) -> Mask:
    """Those of a set of lanes that hold its largest number."""
    raise TypeError("only a kernel has lanes")
