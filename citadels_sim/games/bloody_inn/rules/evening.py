"""The entrance stack, and the guests' arrival."""

from citadels_sim.engine.components.piles import add, lay_out, remove
from citadels_sim.engine.components.seats import is_solo
from citadels_sim.engine.events import note
from citadels_sim.engine.machine import NOBODY, ask
from citadels_sim.engine.rng import branch, restart, shuffle
from citadels_sim.games.bloody_inn.narration import Event
from citadels_sim.games.bloody_inn.options import Rules
from citadels_sim.games.bloody_inn.rules.money import earn
from citadels_sim.games.bloody_inn.rules.rooms import occupy
from citadels_sim.games.bloody_inn.state import State, Table
from citadels_sim.games.bloody_inn.words import NO_CARD, Decision, Kind, Next, Room, Source
from citadels_sim.jit.bits import lowest, only_if, several
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.memory import clear, copy

_FIRST_SHUFFLE, _SECOND_SHUFFLE = 0, 1


@kernel
def deal_entrance(state: State, rules: Rules) -> None:
    copy(state.table.unseen, rules.guests)
    copy(state.entrance, rules.deck)
    _stack_unseen(state, rules, _FIRST_SHUFFLE, rules.guests_removed)


@kernel
def _reshuffle(state: State, rules: Rules) -> None:
    table = state.table
    table.is_reshuffled = True
    copy(table.unseen, table.exit_stack)
    clear(table.exit_stack)
    lay_out(table.unseen, state.entrance)
    _stack_unseen(state, rules, _SECOND_SHUFFLE, 0)


@kernel
def _stack_unseen(state: State, rules: Rules, purpose: int, removed: int) -> None:
    table, cards = state.table, state.table.unseen.cards
    restart(state.stream, branch(state.key, purpose))
    shuffle(state.stream, state.entrance, cards)
    table.entrance_size = cards - removed
    if state.log:
        for place in range(cards - 1, -1, -1):
            note(state, Event.SHUFFLE if place < cards - removed else Event.REMOVE, (state.entrance[place],))
    _show_next_guest(state, rules)


@kernel
def _show_next_guest(state: State, rules: Rules) -> None:
    table = state.table
    table.next_guest = NO_CARD
    if table.entrance_size:
        table.next_guest = state.entrance[table.entrance_size - 1]
        remove(table.unseen, table.next_guest)


@kernel
def _take_guest(state: State, rules: Rules) -> Kind:
    guest = state.table.next_guest
    state.table.entrance_size -= 1
    _show_next_guest(state, rules)
    return guest


@kernel
def guests_to_come(table: Table) -> int:
    """In the entrance now, or sure to be shuffled into it."""
    return table.entrance_size + only_if(not table.is_reshuffled, table.exit_stack.cards)


@kernel
def begin_round(state: State, rules: Rules) -> int:
    table = state.table
    if guests_to_come(table) < rules.seats:
        return _close_inn(state, rules)
    table.round_number += 1
    table.actions_taken = 0
    note(state, Event.ROUND, (table.round_number, table.first_player))
    return Next.ARRIVALS


@kernel
def _close_inn(state: State, rules: Rules) -> int:
    table = state.table
    table.is_closed = True
    note(state, Event.CLOSE, (table.entrance_size,))
    while table.entrance_size:
        add(table.exit_stack, _take_guest(state, rules))
    return Next.FINAL_FINES if rules.final_fine or is_solo(rules) else Next.SCORING


@kernel
def welcome_guests(state: State, rules: Rules) -> int:
    table = state.table
    while table.vacant_rooms:
        if table.entrance_size == 0 and not table.is_reshuffled:
            _reshuffle(state, rules)
        if table.entrance_size == 0:
            break
        table.arriving = _take_guest(state, rules)
        if several(table.vacant_rooms) and not rules.fill_rooms_in_order:
            ask(state, table.first_player, Decision.LODGE, table.vacant_rooms)
            return Next.WAIT
        lodge(state, rules, lowest(table.vacant_rooms))
    return Next.ACTION


@kernel
def lodge(state: State, rules: Rules, room: Room) -> int:
    table, guest = state.table, state.table.arriving
    occupy(table, rules, room, guest)
    note(state, Event.ARRIVE, (guest, room))
    if table.served_by[room] != NOBODY:
        earn(state, rules, table.served_by[room], rules.rank[guest], Source.SERVICE)
    return Next.ARRIVALS
