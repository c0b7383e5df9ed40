"""Going round the table."""

from citadels_sim.engine.kernels import kernel
from citadels_sim.engine.machine import Seat
from citadels_sim.engine.memory import select
from citadels_sim.games.citadels.options import Rules


@kernel
def clockwise(rules: Rules, seat: Seat, places: int) -> Seat:
    return select(seat + places < rules.seats, seat + places, seat + places - rules.seats)


@kernel
def places_after(rules: Rules, first: Seat, seat: Seat) -> int:
    return select(seat >= first, seat - first, seat - first + rules.seats)
