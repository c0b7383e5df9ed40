"""Who is in which room."""

from citadels_sim.engine.machine import NOBODY
from citadels_sim.games.bloody_inn.options import Rules
from citadels_sim.games.bloody_inn.state import Table
from citadels_sim.games.bloody_inn.words import NO_CARD, Colour, Kind, Room
from citadels_sim.jit.bits import Mask, bit, only_if
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.memory import places_of


@kernel
def rooms_of(table: Table, guest: Kind) -> Mask:
    return places_of(table.guest_in, guest)


@kernel
def occupied_rooms(table: Table, rules: Rules) -> Mask:
    return rules.open_rooms & ~table.vacant_rooms


@kernel
def unserved_rooms(table: Table, rules: Rules) -> Mask:
    return rules.open_rooms & places_of(table.served_by, NOBODY)


@kernel
def occupy(table: Table, rules: Rules, room: Room, guest: Kind) -> None:
    table.guest_in[room] = guest
    table.vacant_rooms &= ~bit(room)
    table.lodgers |= bit(guest)
    table.police += rules.colour[guest] == Colour.POLICE


@kernel
def vacate(table: Table, rules: Rules, room: Room) -> Kind:
    guest = table.guest_in[room]
    is_last_of_kind = rooms_of(table, guest) == bit(room)
    table.guest_in[room] = NO_CARD
    table.vacant_rooms |= bit(room)
    table.lodgers &= ~only_if(is_last_of_kind, bit(guest))
    table.police -= rules.colour[guest] == Colour.POLICE
    return guest
