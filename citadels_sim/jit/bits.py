"""Sets of the numbers 0 to 62, held in one integer. These work in Python and in kernels."""

from collections.abc import Iterable, Iterator

Mask = int
MAX_MEMBERS = 63


def bit(member: int) -> Mask:
    return 1 << int(member)


def below(limit: int) -> Mask:
    """The set of 0 to `limit` - 1."""
    return bit(limit) - 1


def has(mask: Mask, member: int) -> bool:
    return int(mask) & bit(member) != 0


def count(mask: Mask) -> int:
    return int(mask).bit_count()


def several(mask: Mask) -> bool:
    return count(mask) > 1


def lowest(mask: Mask) -> int:
    """The smallest member of a set that is not empty."""
    return highest(mask & -mask)


def highest(mask: Mask) -> int:
    """The largest member of a set that is not empty."""
    return int(mask).bit_length() - 1


def nth(mask: Mask, place: int) -> int:
    """The member with this many smaller ones."""
    return list(members(mask))[place]


def members(mask: Mask) -> Iterator[int]:
    while mask:
        yield lowest(mask)
        mask &= mask - 1


def only_if(condition: bool, mask: Mask) -> Mask:
    """The set, or else the empty set, with no branch for the processor to guess."""
    return mask if condition else 0


def mask_of(items: Iterable[int]) -> Mask:
    """For Python only."""
    return sum({bit(item) for item in items})
