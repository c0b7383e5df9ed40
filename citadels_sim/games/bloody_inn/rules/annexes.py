"""Building, and what annexes pay."""

from citadels_sim.engine.components.piles import add
from citadels_sim.engine.events import note
from citadels_sim.engine.machine import Seat, ask
from citadels_sim.games.bloody_inn.narration import Event
from citadels_sim.games.bloody_inn.options import Rules
from citadels_sim.games.bloody_inn.rules.money import earn
from citadels_sim.games.bloody_inn.rules.piles import leave_hand, of_same_colour
from citadels_sim.games.bloody_inn.rules.rooms import unserved_rooms
from citadels_sim.games.bloody_inn.rules.targets import count_target
from citadels_sim.games.bloody_inn.rules.triggers import after_building
from citadels_sim.games.bloody_inn.state import Player, State, Table
from citadels_sim.games.bloody_inn.words import Decision, Kind, Move, Next, Power, Room, Source
from citadels_sim.jit.bits import bit, has, members
from citadels_sim.jit.kernels import kernel


@kernel
def name_builder(state: State, rules: Rules, card: Kind) -> int:
    table, player = state.table, state.table.players[state.table.seat]
    leave_hand(player, rules, card)
    count_target(table, rules, card)
    table.action.card, table.action.playable = card, player.hand.kinds
    return Next.PAY


@kernel
def raise_annex(state: State, rules: Rules) -> int:
    """It acts only now that it is paid for."""
    table, seat, card = state.table, state.table.seat, state.table.action.card
    note(state, Event.BUILD, (seat, card))
    earn(state, rules, seat, pays_at_once(table.players[seat], rules, card), Source.ANNEX)
    add_annex(table, rules, seat, card)
    after_building(state, rules, seat, card)
    if has(rules.powers[card], Power.ROOM) and table.white_rooms:
        ask(state, seat, Decision.KEY, table.white_rooms)
        return Next.WAIT
    return _offer_service(state, rules)


@kernel
def _offer_service(state: State, rules: Rules) -> int:
    table = state.table
    if has(rules.powers[table.action.card], Power.ROOM_SERVICE) and unserved_rooms(table, rules):
        ask(state, table.seat, Decision.SERVE, unserved_rooms(table, rules))
        return Next.WAIT
    return Next.END_ACTION


@kernel
def pays_at_once(player: Player, rules: Rules, card: Kind) -> int:
    """For an annex that is about to be built."""
    with_itself = of_same_colour(player.annexes, rules, card) + 1
    return rules.at_once[card] + has(rules.powers[card], Power.PER_ANNEX) * rules.amount[card] * with_itself


@kernel
def add_annex(table: Table, rules: Rules, seat: Seat, card: Kind) -> None:
    player, powers = table.players[seat], rules.powers[card]
    add(player.annexes, card)
    table.space[seat] += rules.rank[card]
    counting = powers if rules.discounts_stack else powers & ~player.powers
    player.discount[Move.BRIBE] += has(counting, Power.PARLOR)
    player.discount[Move.BUILD] += has(counting, Power.WORKSHOP)
    player.discount[Move.BURY] += has(counting, Power.CELLAR)
    player.unwaged += has(counting, Power.DISTILLERY)
    player.garden_income += has(powers, Power.GARDENS) * rules.amount[card]
    player.powers |= powers


@kernel
def take_key(state: State, rules: Rules, room: Room) -> int:
    table = state.table
    table.white_rooms &= ~bit(room)
    table.players[table.seat].rooms |= bit(room)
    note(state, Event.KEY, (table.seat, room))
    return _offer_service(state, rules)


@kernel
def serve(state: State, room: Room) -> int:
    state.table.served_by[room] = state.table.seat
    note(state, Event.SERVE, (state.table.seat, room))
    return Next.END_ACTION


@kernel
def end_bonus_of(table: Table, rules: Rules, seat: Seat) -> int:
    player, francs = table.players[seat], 0
    annexes = player.annexes
    for card in members(annexes.kinds & rules.with_power[Power.PER_EXIT]):
        francs += annexes.copies[card] * rules.amount[card] * of_same_colour(table.exit_stack, rules, card)
    for card in members(annexes.kinds & rules.with_power[Power.GREENHOUSE]):
        francs += annexes.copies[card] * rules.amount[card] * player.checks
    return francs
