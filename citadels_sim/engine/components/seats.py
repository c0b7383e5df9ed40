"""Kernels that count seats round the table."""

from typing import Any

from citadels_sim.engine.machine import Seat
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.memory import select


@kernel
def clockwise(rules: Any, seat: Seat, places: int) -> Seat:
    seats: int = rules.seats
    return select(seat + places < seats, seat + places, seat + places - seats)


@kernel
def places_after(rules: Any, first: Seat, seat: Seat) -> int:
    seats: int = rules.seats
    return select(seat >= first, seat - first, seat - first + seats)


@kernel
def is_solo(rules: Any) -> bool:
    return bool(rules.seats == 1)
