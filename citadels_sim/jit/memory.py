"""Kernel operations on whole records, whole rows and addresses. `native.primitives` has their compiled forms."""

from typing import Any, TypeVar

import numpy as np

from citadels_sim.jit.bits import Mask
from citadels_sim.jit.records import Address, Record, Row

R = TypeVar("R", bound=Record)
T = TypeVar("T")


def address_of(record: Any) -> Address:
    """Return a record's address, which is valid for as long as something keeps the record alive."""
    return int(np.frombuffer(record, np.uint8).ctypes.data)


def at(record_type: type[R], address: Address) -> R:
    """Return the record at an address. Do not write memory as one type and read it as an unrelated one."""
    raise TypeError("only a kernel can follow an address")


def call(address: Address, *arguments: Any) -> int:
    """Call the `@entry` at an address, with records and integers. Its exceptions pass through.

    The entry need not declare the last arguments, if it has no use for them.
    """
    raise TypeError("only a kernel can call an address")


def call_foreign(address: Address, *arguments: Any) -> int:
    """Work like `call`, for a function that is not an entry and has Numba's own calling convention."""
    raise TypeError("only a kernel can call an address")


def call_plain(address: Address, *arguments: Any) -> int:
    """Work like `call`, for a C function. It cannot raise an exception."""
    raise TypeError("only a kernel can call an address")


def fetch(array: Any, place: int) -> None:
    """Prefetch an item of a flat array. An index beyond the array's end is harmless."""


def atomic_add(address: Address, amount: int) -> int:
    """Add to the 64-bit counter at an address, which threads share, and return what it held before."""
    raise TypeError("only a kernel can follow an address")


def atomic_read(address: Address) -> int:
    """Read such a counter. Whatever a thread wrote before it added to the counter can then be read too."""
    raise TypeError("only a kernel can follow an address")


def clear(record: Any) -> None:
    """Fill a record or a row with zeros."""
    raise TypeError("only a kernel can clear a record")


def copy(target: T, source: T) -> None:
    raise TypeError("only a kernel can copy a record")


def swap(one: T, other: T) -> None:
    raise TypeError("only a kernel can swap two records")


def select(condition: bool, if_true: T, if_false: T) -> T:
    """Choose one of two numbers. This compiles to no branch."""
    return if_true if condition else if_false


def rarely(condition: bool) -> bool:
    """Return the condition, and mark it as unlikely so that its code is laid out away from the usual path."""
    return condition


def largest(row: Row[int], places: Mask) -> int:
    """Return the largest of some items of a short row, comparing all at once. None may be negative."""
    raise TypeError("only a kernel can compare a whole row")


def smallest(row: Row[int], places: Mask) -> int:
    """Work like `largest`. With no places, return the largest value that an item can hold."""
    raise TypeError("only a kernel can compare a whole row")


def places_of(row: Row[int], value: int) -> Mask:
    """Return the set of indices at which a short row holds a value."""
    raise TypeError("only a kernel can compare a whole row")


def places_below(row: Row[int], limit: int) -> Mask:
    """Return the set of indices at which a short row holds less than a limit, which must fit in the row's items."""
    raise TypeError("only a kernel can compare a whole row")
