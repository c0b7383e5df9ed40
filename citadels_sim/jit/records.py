"""Fixed-size records, declared as annotated classes so that mypy checks kernel code too.

    class Player(Record):
        gold: Int32
        copies: Row[Int8] = row(64)

The class is only a declaration. An instance is a NumPy record of its `dtype`, which Python and
kernels both read as `player.copies[3]`. A subclass starts with its parent's fields.
"""

import inspect
import mmap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Protocol, Self, TypeVar, cast, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")

# Kernels read every signed field as a 64-bit integer, so a narrow field only saves space. A field that one step writes
# and the next reads is best left wide, since a processor forwards wide stores sooner.
Int8 = Annotated[int, np.int8]
Int16 = Annotated[int, np.int16]
Int32 = Annotated[int, np.int32]
Float32 = Annotated[float, np.float32]
UInt64 = Annotated[np.uint64, np.uint64]
Address = int

_LARGE = 1 << 20  # bytes


class Row(Protocol[T]):
    """A fixed number of items inside a record. An index is never negative."""

    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...


@dataclass(frozen=True)
class _Shape:
    lengths: tuple[int, ...]


def row(*lengths: int) -> Any:
    """Give a `Row` field its length, or a `Row` of `Row`s its two lengths."""
    return _Shape(lengths)


class Record:
    dtype: ClassVar[np.dtype[Any]]
    _as_record: ClassVar[np.dtype[Any]]  # made once: NumPy compares two equal dtypes field by field

    def __init_subclass__(cls) -> None:
        fields = []
        for owner in reversed(cls.__mro__[: cls.__mro__.index(Record)]):
            for name, annotation in inspect.get_annotations(owner).items():
                if hasattr(np.record, name):
                    raise TypeError(f"{cls.__name__}.{name} would be hidden by NumPy's own `{name}`")
                shape = getattr(getattr(owner, name, None), "lengths", ())
                try:
                    fields.append((name, _item_dtype(annotation), shape))
                except (KeyError, TypeError):
                    raise TypeError(
                        f"{cls.__name__}.{name} is {annotation!r}, and a field must be "
                        "int, float, bool, a record or a Row of those, never in quotes"
                    ) from None
        cls.dtype = np.dtype(fields, align=True)
        cls._as_record = np.dtype((np.record, cls.dtype))

    @classmethod
    def new(cls) -> Self:
        """Return a record of zeros, on cache lines of its own so that threads never share one."""
        return cast(Self, aligned_zeros(cls.dtype.itemsize).view(cls._as_record)[0])


def duplicate(record: T) -> T:
    """Copy a record byte for byte. NumPy's own copy leaves the padding between fields uninitialised."""
    original: Any = record
    block = aligned_zeros(original.dtype.itemsize)
    block[:] = np.frombuffer(original, np.uint8)
    return cast(T, block.view(original.dtype)[0])


def fill(row: Row[T], items: Sequence[T] | NDArray[Any]) -> None:
    """Set the start of a row, from Python. That is far quicker than an item at a time."""
    cast(Any, row)[: len(items)] = items


def aligned_zeros(size: int) -> NDArray[np.uint8]:
    """A large block takes memory only where it is written. NumPy's would take it all, in huge pages."""
    if size >= _LARGE:
        return np.frombuffer(mmap.mmap(-1, size, access=mmap.ACCESS_COPY), np.uint8)
    line = 128
    block = np.zeros(size + 2 * line, np.uint8)
    start = -block.ctypes.data % line
    return block[start : start + size]


def record_in(owner: type, field: str, example: str) -> type[Record]:
    """The class of the record, or of the row's records, that a field holds."""
    declared = (inspect.get_annotations(each).get(field) for each in owner.__mro__)
    annotation = next(filter(None, declared), None)
    found = get_args(annotation)[0] if get_origin(annotation) is Row else annotation
    if not (isinstance(found, type) and issubclass(found, Record)):
        raise TypeError(f"{owner.__name__} needs the field `{field}: {example}`")
    return found


def _item_dtype(annotation: Any) -> np.dtype[Any]:
    if get_origin(annotation) is Row:
        return _item_dtype(get_args(annotation)[0])
    if get_origin(annotation) is Annotated:
        return cast(np.dtype[Any], np.dtype(get_args(annotation)[1]))
    if issubclass(annotation, Record):
        return cast(np.dtype[Any], annotation.dtype)
    return np.dtype({int: np.int64, float: np.float64, bool: np.bool_}[annotation])
