"""What kernels do with whole records, whole rows and addresses. `native.primitives` compiles each."""

from typing import Any, TypeVar

import numpy as np

from citadels_sim.jit.bits import Mask
from citadels_sim.jit.records import Address, Record, Row

R = TypeVar("R", bound=Record)
T = TypeVar("T")


def address_of(record: Any) -> Address:
    """Where a record lies. The address is good for as long as someone keeps the record."""
    return int(np.frombuffer(record, np.uint8).ctypes.data)


def at(record_type: type[R], address: Address) -> R:
    """The record that lies at an address. Do not write memory as one type and read it as an unrelated one."""
    raise TypeError("only a kernel can follow an address")


def call(address: Address, *arguments: Any) -> int:
    """Call the `@entry` at an address, with records and integers. Its exceptions pass through.

    It need not declare the last arguments, if it has no use for them.
    """
    raise TypeError("only a kernel can call an address")


def call_foreign(address: Address, *arguments: Any) -> int:
    """The same for a function that is no entry, but keeps Numba's own calling convention."""
    raise TypeError("only a kernel can call an address")


def fetch(array: Any, place: int) -> None:
    """Say that this item of a flat array will soon be read. A place beyond its end is harmless."""


def clear(record: Any) -> None:
    """Fill a record or a row with zeros."""
    raise TypeError("only a kernel can clear a record")


def copy(target: T, source: T) -> None:
    raise TypeError("only a kernel can copy a record")


def swap(one: T, other: T) -> None:
    raise TypeError("only a kernel can swap two records")


def select(condition: bool, if_true: T, if_false: T) -> T:
    """One of two numbers, with no branch for the processor to guess."""
    return if_true if condition else if_false


def rarely(condition: bool) -> bool:
    """The condition. The code that it leads to is laid out of the way of the usual path."""
    return condition


def largest(row: Row[int], places: Mask) -> int:
    """The largest of some items of a short row, none of which is negative. All are compared at once."""
    raise TypeError("only a kernel can compare a whole row")


def smallest(row: Row[int], places: Mask) -> int:
    """Likewise. Of none, it is the most that an item can hold."""
    raise TypeError("only a kernel can compare a whole row")


def places_of(row: Row[int], value: int) -> Mask:
    """Where a short row holds a value."""
    raise TypeError("only a kernel can compare a whole row")


def places_below(row: Row[int], limit: int) -> Mask:
    """Where a short row holds less than a limit, which must fit in the row's items."""
    raise TypeError("only a kernel can compare a whole row")
