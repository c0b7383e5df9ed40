"""Departures, the police and wages."""

from citadels_sim.engine.components.piles import add
from citadels_sim.engine.components.seats import clockwise, is_solo
from citadels_sim.engine.events import note
from citadels_sim.engine.machine import Status, ask, end_game
from citadels_sim.games.bloody_inn.narration import Event
from citadels_sim.games.bloody_inn.options import Fine, MorningOrder, Rules, Wages
from citadels_sim.games.bloody_inn.rules.money import earn
from citadels_sim.games.bloody_inn.rules.piles import send_away
from citadels_sim.games.bloody_inn.rules.rooms import occupied_rooms
from citadels_sim.games.bloody_inn.rules.triggers import set_off
from citadels_sim.games.bloody_inn.state import Player, State
from citadels_sim.games.bloody_inn.words import CHECK, NO_CARD, Decision, Kind, Next, Payment, Source, Trigger
from citadels_sim.jit.bits import bit, count, members, only_if
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.memory import clear


@kernel
def begin_morning(state: State, rules: Rules) -> int:
    police = state.table.police
    if rules.morning_order == MorningOrder.DEPARTURES_FIRST:
        _see_guests_off(state, rules)
    if police:
        note(state, Event.POLICE, (0,))
        return Next.FINES
    return Next.PAYDAY


@kernel
def _see_guests_off(state: State, rules: Rules) -> None:
    table, occupied = state.table, occupied_rooms(state.table, rules)
    for room in members(occupied):
        add(table.exit_stack, table.guest_in[room])
        note(state, Event.DEPART, (table.guest_in[room], room))
        table.guest_in[room] = NO_CARD
    table.lodgers, table.police, table.vacant_rooms = 0, 0, rules.open_rooms
    for seat in range(rules.seats):
        earn(state, rules, seat, count(occupied & table.players[seat].rooms), Source.RENT)
        earn(state, rules, seat, table.players[seat].garden_income, Source.GARDENS)
        set_off(state, rules, Trigger.MORNING, seat, NO_CARD)


@kernel
def collect_fines(state: State, rules: Rules, afterwards: int) -> int:
    """Clockwise, the gravedigger takes each player's corpses and then their fine, 10F at a time."""
    table = state.table
    if _awaits_payment(state):
        return Next.WAIT
    for places in range(rules.seats):
        seat = clockwise(rules, table.first_player, places)
        corpses = table.players[seat].corpses
        if corpses.cards:
            note(state, Event.CAUGHT, (seat, corpses.cards))
            if is_solo(rules):
                end_game(state, Status.FINISHED, 0)
                return Next.WAIT
            table.seat, table.fines_due = seat, corpses.cards if rules.fine == Fine.PER_CORPSE else 1
            table.taken_away += corpses.cards
            clear(corpses)
            if _awaits_payment(state):
                return Next.WAIT
    return afterwards


@kernel
def _awaits_payment(state: State) -> bool:
    """Ask how to pay any fine that is due. A player who has neither 10F nor a check just loses their cash."""
    table, player = state.table, state.table.players[state.table.seat]
    while table.fines_due:
        ways = only_if(player.cash >= CHECK, bit(Payment.CASH))
        ways |= only_if(player.checks > 0, bit(Payment.CHECK))
        if ways:
            ask(state, table.seat, Decision.FINE, ways)
            return True
        _pay_fine(state, Payment.CASH)
    return False


@kernel
def choose_payment(state: State, payment: int) -> int:
    _pay_fine(state, payment)
    return Next.FINAL_FINES if state.table.is_closed else Next.FINES


@kernel
def _pay_fine(state: State, payment: int) -> None:
    table, player = state.table, state.table.players[state.table.seat]
    francs = CHECK
    if payment == Payment.CHECK:
        player.checks -= 1
    else:
        francs = min(CHECK, player.cash)
        player.cash -= francs
    table.fines_due -= 1
    state.tallies[table.seat].fines_paid += francs
    note(state, Event.FINE, (table.seat, francs))


@kernel
def begin_payday(state: State, rules: Rules) -> int:
    if rules.morning_order == MorningOrder.POLICE_FIRST:
        _see_guests_off(state, rules)
    state.table.seat = state.table.first_player
    return Next.WAGES


@kernel
def wages_of(player: Player) -> int:
    return max(0, player.hand.cards - player.unwaged)


@kernel
def settle_wages(state: State, rules: Rules) -> int:
    player = state.table.players[state.table.seat]
    can_pay = wages_of(player) <= player.cash
    if player.hand.cards == 0 or (can_pay and rules.wages == Wages.FORCED):
        return _pay_wages(state, rules)
    ask(state, state.table.seat, Decision.DISMISS, player.hand.kinds | only_if(can_pay, bit(NO_CARD)))
    return Next.WAIT


@kernel
def dismiss(state: State, rules: Rules, card: Kind) -> int:
    if card == NO_CARD:
        return _pay_wages(state, rules)
    send_away(state.table, rules, card)
    note(state, Event.DISMISS, (state.table.seat, card))
    return Next.WAGES


@kernel
def _pay_wages(state: State, rules: Rules) -> int:
    table, seat = state.table, state.table.seat
    francs = wages_of(table.players[seat])
    table.players[seat].cash -= francs
    state.tallies[seat].wages_paid += francs
    note(state, Event.WAGES, (seat, francs))
    table.seat = clockwise(rules, seat, 1)
    if table.seat != table.first_player:
        return Next.WAGES
    table.first_player = clockwise(rules, table.first_player, 1)
    return Next.EVENING
