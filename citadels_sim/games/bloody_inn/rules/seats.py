"""Going round the table."""

from citadels_sim.engine.kernels import kernel
from citadels_sim.engine.machine import Seat
from citadels_sim.engine.memory import select
from citadels_sim.games.bloody_inn.options import Rules


@kernel
def clockwise(rules: Rules, seat: Seat, places: int) -> Seat:
    return select(seat + places < rules.seats, seat + places, seat + places - rules.seats)


@kernel
def is_solo(rules: Rules) -> bool:
    return rules.seats == 1
