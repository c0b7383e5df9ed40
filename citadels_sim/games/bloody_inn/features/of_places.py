"""Features of a room, and of the player under whose annex a corpse might go."""

from citadels_sim.engine.bits import has
from citadels_sim.engine.machine import NOBODY, Seat
from citadels_sim.games.bloody_inn.features.common import FEATURES, me
from citadels_sim.games.bloody_inn.options import Rules
from citadels_sim.games.bloody_inn.rules.money import wealth
from citadels_sim.games.bloody_inn.state import Secret, Table
from citadels_sim.games.bloody_inn.words import Room

of_room, of_seat = FEATURES.of("room"), FEATURES.of("seat")


@of_room
def mine(table: Table, secret: Secret, rules: Rules, room: Room) -> bool:
    """You have its key."""
    return has(me(table).rooms, room)


@of_room
def white(table: Table, secret: Secret, rules: Rules, room: Room) -> bool:
    """It has a white key."""
    return has(table.white_rooms, room)


@of_room
def served(table: Table, secret: Secret, rules: Rules, room: Room) -> bool:
    """It has anybody's Room Service."""
    return table.served_by[room] != NOBODY


@of_room
def my_service(table: Table, secret: Secret, rules: Rules, room: Room) -> bool:
    """It has your Room Service."""
    return table.served_by[room] == table.seat


@of_room
def rival_service(table: Table, secret: Secret, rules: Rules, room: Room) -> bool:
    """It has a rival's Room Service."""
    return (table.served_by[room] != NOBODY) & (table.served_by[room] != table.seat)


@of_seat
def myself(table: Table, secret: Secret, rules: Rules, seat: Seat) -> bool:
    """It is your own seat."""
    return seat == table.seat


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
