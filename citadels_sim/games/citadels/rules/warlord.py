"""The Warlord's attack, and what stands against it: the Bishop, Keep, Great Wall and Graveyard."""

from citadels_sim.engine.bits import Mask, bit, count, has, lowest, only_if
from citadels_sim.engine.events import note
from citadels_sim.engine.kernels import kernel
from citadels_sim.engine.machine import Seat, ask
from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import MAX_COST, AbilityTiming, Rules
from citadels_sim.games.citadels.rules.city import has_power, income_of, is_complete, remove_from_city
from citadels_sim.games.citadels.rules.deck import add_to_hand, put_under
from citadels_sim.games.citadels.rules.seats import clockwise, places_after
from citadels_sim.games.citadels.state import City, State, Table
from citadels_sim.games.citadels.words import NO_CARD, Character, Decision, District, Next, Power

GRAVEYARD_PRICE = 1


@kernel
def is_protected(table: Table, owner: Seat) -> bool:
    return (table.shown_by[Character.BISHOP] == owner) & (table.killed != Character.BISHOP)


@kernel
def walled_in(city: City, rules: Rules) -> Mask:
    """The districts that a Great Wall makes dearer: all but itself, unless there is a second."""
    if not has_power(city, Power.GREAT_WALL):
        return 0
    walls = city.cards.kinds & rules.with_power[Power.GREAT_WALL]
    stands_alone = count(walls) == 1 and city.cards.copies[lowest(walls)] == 1
    return city.cards.kinds & ~only_if(stands_alone, walls)


@kernel
def destroy_price(city: City, rules: Rules, district: District) -> int:
    return rules.base_price[district] + has(walled_in(city, rules), district)


@kernel
def destroyable(table: Table, rules: Rules, owner: Seat, gold: int) -> Mask:
    """The districts of one city that a Warlord with this much gold may destroy."""
    city, walled = table.cities[owner], walled_in(table.cities[owner], rules)
    with_gold_to_spare = rules.priced_below[min(gold, MAX_COST + 1)]
    with_all_the_gold = rules.priced_below[min(gold + 1, MAX_COST + 1)]
    payable = (walled & with_gold_to_spare) | (~walled & with_all_the_gold)
    is_safe = is_complete(table, rules, owner) | is_protected(table, owner)
    return only_if(not is_safe, city.cards.kinds & payable & ~rules.with_power[Power.KEEP])


@kernel
def open_cities(table: Table, rules: Rules) -> Mask:
    """The seats, his own too, in whose city the Warlord can destroy something."""
    gold, seats = table.gold[table.turn.seat], 0
    for owner in range(rules.seats):
        seats |= only_if(destroyable(table, rules, owner, gold) != 0, bit(owner))
    return seats


@kernel
def can_destroy(table: Table, rules: Rules) -> bool:
    for owner in range(rules.seats):
        if destroyable(table, rules, owner, table.gold[table.turn.seat]):
            return True
    return False


@kernel
def attack(state: State, rules: Rules, owner: Seat) -> int:
    table, turn = state.table, state.table.turn
    turn.victim = owner
    ask(state, turn.seat, Decision.DESTROY, destroyable(table, rules, owner, table.gold[turn.seat]))
    return Next.WAIT


@kernel
def destroy(state: State, rules: Rules, district: District) -> int:
    table, turn = state.table, state.table.turn
    price = destroy_price(table.cities[turn.victim], rules, district)
    income_before = income_of(table, rules, turn.seat, table.called)
    table.gold[turn.seat] -= price
    remove_from_city(table, rules, turn.victim, district)
    # Early income never counted a district built this turn, and of two copies the newer one falls.
    if not (has(rules.early_income, table.called) and has(turn.built, district)):
        turn.income -= income_before - income_of(table, rules, turn.seat, table.called)
    turn.rubble = district
    state.tally.destroyed += 1
    note(state, Event.DESTROY, (turn.seat, turn.victim, district, price))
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
