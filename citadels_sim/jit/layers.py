"""Vectors of 64 numbers that a kernel holds in SIMD registers. `native.layers` compiles these functions.

A `Layer` has 16-bit integers, for a network's forward pass, and `Floats` are for its gradients. No operation is fused
or reordered, so AVX2, NEON and plain code all give the same bits.
"""

from typing import NoReturn, Protocol

from citadels_sim.jit.records import Address

WIDTH = 64
LAYER_BYTES, FLOATS_BYTES = 2 * WIDTH, 4 * WIDTH


class Layer(Protocol):
    def __add__(self, other: "Layer", /) -> "Layer":
        """A sum stops at the ends of the range."""

    def __mul__(self, factor: int, /) -> "Layer":
        """Keep the high 16 bits of each product."""


class Floats(Protocol):
    def __add__(self, other: "Floats", /) -> "Floats": ...
    def __mul__(self, other: "Floats | float", /) -> "Floats": ...


def _only_in_kernels() -> NoReturn:
    raise TypeError("only a kernel has layers")


def zeros() -> Layer:
    _only_in_kernels()


def load(address: Address) -> Layer:
    _only_in_kernels()


def load_floats(address: Address) -> Floats:
    _only_in_kernels()


def store(address: Address, vector: Layer | Floats) -> None:
    _only_in_kernels()


def rectified(layer: Layer) -> Layer:
    _only_in_kernels()


def dot(first: Layer, second: Layer) -> int:
    """The sum wraps around in 32 bits."""
    _only_in_kernels()


def as_floats(layer: Layer) -> Floats:
    _only_in_kernels()


def as_layer(floats: Floats) -> Layer:
    """Round towards zero. The numbers must fit in 16 bits."""
    _only_in_kernels()


def clipped(floats: Floats, limit: float) -> Floats:
    _only_in_kernels()


def where_positive(gate: Layer, layer: Layer) -> Layer:
    """Return the layer, with zero in each lane where the gate is not above zero."""
    _only_in_kernels()


def total(floats: Floats) -> float:
    _only_in_kernels()


# Integers add up to the same sum in any order, so threads keep their sums as 32-bit integers.


def add_as_integers(address: Address, floats: Floats) -> None:
    """Round each lane towards zero, and add it to the integers at the address."""
    _only_in_kernels()


def move_integers(target: Address, source: Address) -> None:
    """Add the source's integers to the target's, and clear the source."""
    _only_in_kernels()


def take_integers(address: Address) -> Floats:
    """Return the integers at the address, and clear them."""
    _only_in_kernels()
