"""A layer is 64 single-precision numbers that a kernel holds in SIMD registers. `native.layers` compiles this.

Layers add and multiply lane by lane, and a plain number counts in every lane. No operation is fused or reordered,
so AVX2, NEON and plain code all give the same bits.
"""

from typing import Protocol

from citadels_sim.jit.records import Address

WIDTH = 64
LAYER_BYTES = 4 * WIDTH


class Layer(Protocol):
    def __add__(self, other: "Layer", /) -> "Layer": ...
    def __mul__(self, other: "Layer | float", /) -> "Layer": ...


def zeros() -> Layer:
    raise TypeError("only a kernel has layers")


def load(address: Address) -> Layer:
    raise TypeError("only a kernel has layers")


def store(address: Address, layer: Layer) -> None:
    raise TypeError("only a kernel has layers")


def where_positive(gate: Layer, layer: Layer) -> Layer:
    """Return the layer, with zero in each lane where the gate is not above zero."""
    raise TypeError("only a kernel has layers")


def total(layer: Layer) -> float:
    raise TypeError("only a kernel has layers")


# Integers add up to the same sum in any order, so threads keep their sums as 32-bit integers.


def add_as_integers(address: Address, layer: Layer) -> None:
    """Round each lane towards zero, and add it to the integers at the address."""
    raise TypeError("only a kernel has layers")


def move_integers(target: Address, source: Address) -> None:
    """Add the source's integers to the target's, and clear the source."""
    raise TypeError("only a kernel has layers")


def take_integers(address: Address) -> Layer:
    """Return the integers at the address as a layer, and clear them."""
    raise TypeError("only a kernel has layers")
