"""A mix of symbols, packed in one integer with a byte for each kind, so that mixes add with `+`.

No count reaches 64. That bit of each byte is a guard: it survives a subtraction if the count was enough.
"""

from collections.abc import Iterable

from citadels_sim.kit import kernel

Symbols = int

MAX_SYMBOL_KINDS = 8
MOST_OF_A_KIND = 9  # on one card

_BYTE, _GUARD_BIT = 8, 6
_ONE_OF_EACH = sum(1 << _BYTE * kind for kind in range(MAX_SYMBOL_KINDS))
_GUARDS = _ONE_OF_EACH << _GUARD_BIT
_LAST_BYTE = _BYTE * (MAX_SYMBOL_KINDS - 1)


def packed(counts: Iterable[int]) -> Symbols:
    """For Python only."""
    return sum(count << _BYTE * kind for kind, count in enumerate(counts))


@kernel
def covers(shown: Symbols, asked: Symbols) -> bool:
    """There are enough of every kind."""
    return ((shown | _GUARDS) - asked) & _GUARDS == _GUARDS


@kernel
def of_each_kind(number: int) -> Symbols:
    return number * _ONE_OF_EACH


@kernel
def has_of_one_kind(shown: Symbols, least: int) -> bool:
    return ((shown | _GUARDS) - of_each_kind(least)) & _GUARDS != 0


@kernel
def lacking(shown: Symbols, asked: Symbols) -> Symbols:
    """What is asked for and not shown."""
    difference = (asked | _GUARDS) - shown
    short = difference & _GUARDS
    return difference & (short - (short >> _GUARD_BIT))


@kernel
def total(symbols: Symbols) -> int:
    """How many there are of all kinds, in a mix no larger than one card's."""
    return (symbols * _ONE_OF_EACH) >> _LAST_BYTE
