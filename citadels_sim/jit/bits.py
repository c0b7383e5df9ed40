"""Bit sets of the numbers 0 to 62, held in one integer. These functions work in Python and in kernels."""

from collections.abc import Iterable, Iterator

Mask = int
MAX_MEMBERS = 63


def bit(member: int) -> Mask:
    return 1 << int(member)


def below(limit: int) -> Mask:
    """Return the set of 0 to `limit` - 1."""
    return bit(limit) - 1


def has(mask: Mask, member: int) -> bool:
    return int(mask) & bit(member) != 0


def count(mask: Mask) -> int:
    return int(mask).bit_count()


def several(mask: Mask) -> bool:
    return count(mask) > 1


def lowest(mask: Mask) -> int:
    """Return the smallest member. The set must not be empty."""
    return highest(mask & -mask)


def highest(mask: Mask) -> int:
    """Return the largest member. The set must not be empty."""
    return int(mask).bit_length() - 1


def nth(mask: Mask, place: int) -> int:
    """Return the member that has `place` smaller ones."""
    return list(members(mask))[place]


def members(mask: Mask) -> Iterator[int]:
    while mask:
        yield lowest(mask)
        mask &= mask - 1


def only_if(condition: bool, mask: Mask) -> Mask:
    """Return the set if the condition holds, or else the empty set. This compiles to no branch."""
    return mask if condition else 0


def mask_of(items: Iterable[int]) -> Mask:
    """Make a set of some numbers. Kernels cannot call this."""
    return sum({bit(item) for item in items})
