"""The Warlord's attack, and what stands against it: the Bishop, a complete city and the Graveyard."""

from citadels_sim.engine.components.seats import clockwise, places_after
from citadels_sim.engine.events import note
from citadels_sim.engine.machine import Seat, ask
from citadels_sim.games.citadels.decisions import Decision
from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import MAX_COST, AbilityTiming, Rules
from citadels_sim.games.citadels.rules.city import has_power
from citadels_sim.games.citadels.rules.deck import add_to_hand, put_under
from citadels_sim.games.citadels.rules.holdings import tear_down
from citadels_sim.games.citadels.rules.player import ask_player
from citadels_sim.games.citadels.rules.prices import destroy_price, safe_from_rank_8, targets_in, walled_in
from citadels_sim.games.citadels.rules.triggers import set_off
from citadels_sim.games.citadels.state import OUT_OF_REACH, City, State, Table
from citadels_sim.games.citadels.words import NO_CARD, District, Next, Power, Trigger
from citadels_sim.jit.bits import Mask, bit, members, only_if
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.memory import places_below, rarely

GRAVEYARD_PRICE = 1


@kernel
def open_cities(table: Table, gold: int) -> Mask:
    """The seats, his own too, in whose city a Warlord with this much gold can destroy something."""
    payable = places_below(table.least_price, min(gold + 1, OUT_OF_REACH))
    return payable & ~safe_from_rank_8(table)


@kernel
def _destroyable(city: City, rules: Rules, gold: int) -> Mask:
    if rarely(city.dearer != 0):
        payable = 0
        for district in members(targets_in(city, rules)):
            payable |= only_if(destroy_price(city, rules, district) <= gold, bit(district))
        return payable
    walled = walled_in(city, rules)
    with_gold_to_spare = rules.priced_below[min(gold, MAX_COST + 1)]
    with_all_the_gold = rules.priced_below[min(gold + 1, MAX_COST + 1)]
    return targets_in(city, rules) & ((walled & with_gold_to_spare) | (~walled & with_all_the_gold))


@kernel
def attack(state: State, rules: Rules, owner: Seat) -> int:
    table, turn = state.table, state.table.turn
    turn.victim = owner
    districts = _destroyable(table.cities[owner], rules, table.gold[turn.seat])
    return ask_player(state, Decision.DESTROY, districts)


@kernel
def destroy(state: State, rules: Rules, district: District) -> int:
    table, turn = state.table, state.table.turn
    price = destroy_price(table.cities[turn.victim], rules, district)
    table.gold[turn.seat] -= price
    note(state, Event.DESTROY, (turn.seat, turn.victim, district, price))
    tear_down(state, rules, turn.victim, district)
    turn.rubble = district
    state.tally.destroyed += 1
    set_off(state, rules, Trigger.DESTROYED, turn.victim, table.shown[turn.victim], district)
    return _offer_rubble(state, rules, 1)


@kernel
def _offer_rubble(state: State, rules: Rules, first_place: int) -> int:
    """Ask each Graveyard that still stands, clockwise from the Warlord, whose own is no use."""
    table, turn = state.table, state.table.turn
    for place in range(first_place, rules.seats):
        seat = clockwise(rules, turn.seat, place)
        if has_power(table.cities[seat], Power.GRAVEYARD) and table.gold[seat] >= GRAVEYARD_PRICE:
            ask(state, seat, Decision.RESCUE, bit(turn.rubble) | bit(NO_CARD))
            return Next.WAIT
    put_under(state, turn.rubble)
    return _after_destroying(rules)


@kernel
def rescue(state: State, rules: Rules, district: District) -> int:
    table = state.table
    if district == NO_CARD:
        return _offer_rubble(state, rules, places_after(rules, table.turn.seat, table.seat) + 1)
    table.gold[table.seat] -= GRAVEYARD_PRICE
    add_to_hand(state, table.seat, district)
    note(state, Event.RESCUE, (table.seat, district, GRAVEYARD_PRICE))
    return _after_destroying(rules)


@kernel
def _after_destroying(rules: Rules) -> int:
    return Next.END_TURN if rules.ability_timing == AbilityTiming.FIXED else Next.MOVE
