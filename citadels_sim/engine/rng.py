"""Random streams, each a pure function of a seed and a purpose.

A stream is a counter passed through SplitMix64's mixing function. `branch` derives one stream's key from another's, so
any game can be played from its index alone, and two variants get the same random numbers however they use them.
"""

from typing import Any

import numpy as np

from citadels_sim.jit.bits import Mask, count, nth
from citadels_sim.jit.kernels import guarded_kernel, kernel
from citadels_sim.jit.records import Record, UInt64

Key = int

_STEP = np.uint64(0x9E3779B97F4A7C15)
_FIRST_FACTOR, _SECOND_FACTOR = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)
_TWO_TO_32 = 1 << 32


class Stream(Record):
    counter: UInt64


@kernel
def _mix(value: np.uint64) -> np.uint64:
    # Every operand is unsigned: Numba turns a mix of signed and unsigned integers into floats.
    value = (value ^ (value >> np.uint64(30))) * _FIRST_FACTOR
    value = (value ^ (value >> np.uint64(27))) * _SECOND_FACTOR
    return value ^ (value >> np.uint64(31))


@kernel
def branch(key: Key, purpose: int) -> Key:
    """Derive a key that is unrelated to its parent and to its parent's other branches."""
    return int(np.int64(_mix(_mix(np.uint64(key) + _STEP) + np.uint64(purpose) * _STEP)))


@kernel
def restart(stream: Stream, key: Key) -> None:
    stream.counter = np.uint64(key)


@kernel
def fresh_key(stream: Stream) -> Key:
    stream.counter += _STEP
    return int(np.int64(_mix(stream.counter)))


@kernel
def _is_no_limit(stream: Stream, limit: int) -> bool:
    return not 0 < limit <= 1 << 31


@guarded_kernel(_is_no_limit, "`draw_below` needs a limit from 1 to 2**31.")
def draw_below(stream: Stream, limit: int) -> int:
    """Draw an integer from 0 to `limit` - 1, with no bias (Lemire's method). The limit is 2**31 at most."""
    while True:
        product = (fresh_key(stream) & (_TWO_TO_32 - 1)) * limit
        remainder = product & (_TWO_TO_32 - 1)
        if remainder >= limit or remainder >= _TWO_TO_32 % limit:
            return product >> 32


@kernel
def draw_fraction(stream: Stream) -> float:
    """Draw a number uniformly from [0, 1)."""
    return (fresh_key(stream) & ((1 << 53) - 1)) / (1 << 53)


@kernel
def _is_empty(stream: Stream, mask: Mask) -> bool:
    return mask == 0


@guarded_kernel(_is_empty, "`draw_member` needs a set that is not empty.")
def draw_member(stream: Stream, mask: Mask) -> int:
    return nth(mask, draw_below(stream, count(mask)))


@kernel
def _is_too_long(stream: Stream, items: Any, length: int) -> bool:
    return length > len(items)


@guarded_kernel(_is_too_long, "`shuffle` is given a length that is beyond the end of its row.")
def shuffle(stream: Stream, items: Any, length: int) -> None:
    """Shuffle the start of a row. The loop runs forwards, so a card added to the end moves only one other."""
    for place in range(1, length):
        other = draw_below(stream, place + 1)
        items[place], items[other] = items[other], items[place]
