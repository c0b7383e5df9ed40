"""The engine's random streams (`engine.rng`), in functions that run both as Python and as routines."""

from typing import Any

from citadels_sim.jit.routines import inlined

Stream = Any  # it has a `counter`. For routines, this name stands for the engine's record

_WORD, _HALF, _STEP = (1 << 64) - 1, (1 << 32) - 1, 0x9E3779B97F4A7C15


def _mix(value: int) -> int:
    value = (value ^ (value >> 30 & _WORD >> 30)) * 0xBF58476D1CE4E5B9 & _WORD
    value = (value ^ (value >> 27 & _WORD >> 27)) * 0x94D049BB133111EB & _WORD
    return value ^ (value >> 31 & _WORD >> 31)


def branch(key: int, purpose: int) -> int:
    return _mix(_mix(key + _STEP & _WORD) + purpose * _STEP & _WORD)


def fresh_key(stream: Stream) -> int:
    stream.counter = stream.counter + _STEP & _WORD
    return _mix(stream.counter)


@inlined
def draw_below(stream: Stream, limit: int) -> int:
    while True:
        product = (fresh_key(stream) & _HALF) * limit
        if product & _HALF >= limit or product & _HALF >= (_HALF + 1) % limit:
            return product >> 32
