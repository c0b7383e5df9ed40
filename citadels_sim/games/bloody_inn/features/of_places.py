"""Features of a room, and of the player under whose annex a corpse might go."""

from citadels_sim.engine.machine import Seat
from citadels_sim.games.bloody_inn.features.common import FEATURES, me
from citadels_sim.games.bloody_inn.options import Rules
from citadels_sim.games.bloody_inn.rules.money import wealth
from citadels_sim.games.bloody_inn.rules.rooms import unserved_rooms
from citadels_sim.games.bloody_inn.state import Secret, Table
from citadels_sim.jit.bits import Mask, bit
from citadels_sim.jit.memory import places_of

of_rooms, of_seats, of_seat = FEATURES.set_of("room"), FEATURES.set_of("seat"), FEATURES.of("seat")


@of_rooms
def mine(table: Table, secret: Secret, rules: Rules) -> Mask:
    """You have its key."""
    return me(table).rooms


@of_rooms
def white(table: Table, secret: Secret, rules: Rules) -> Mask:
    """It has a white key."""
    return table.white_rooms


@of_rooms
def my_service(table: Table, secret: Secret, rules: Rules) -> Mask:
    """It has your Room Service."""
    return places_of(table.served_by, table.seat)


@of_rooms
def rival_service(table: Table, secret: Secret, rules: Rules) -> Mask:
    """It has a rival's Room Service."""
    return rules.open_rooms & ~unserved_rooms(table, rules) & ~my_service(table, secret, rules)


@of_seats
def myself(table: Table, secret: Secret, rules: Rules) -> Mask:
    """It is your own seat."""
    return bit(table.seat)


@of_seat
def their_wealth(table: Table, secret: Secret, rules: Rules, seat: Seat) -> int:
    """Their cash and checks, in francs."""
    return wealth(table.players[seat])


@of_seat
def their_cash(table: Table, secret: Secret, rules: Rules, seat: Seat) -> int:
    """Their cash."""
    return table.players[seat].cash


@of_seat
def their_space(table: Table, secret: Secret, rules: Rules, seat: Seat) -> int:
    """Corpses that their annexes can still hold."""
    return table.space[seat]
