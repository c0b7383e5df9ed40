"""The Diplomat and the Marshal. The Warlord has a file of his own."""

from citadels_sim.engine.events import note
from citadels_sim.engine.machine import Seat
from citadels_sim.games.citadels.decisions import Decision
from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.city import has_power, names_taken
from citadels_sim.games.citadels.rules.holdings import gain_district, lose_district
from citadels_sim.games.citadels.rules.player import ask_player, move_gold, others, pay_player
from citadels_sim.games.citadels.rules.prices import (
    cost_in,
    costing_at_most,
    dearest_of,
    safe_from_rank_8,
    targets_in,
    walled_in,
)
from citadels_sim.games.citadels.rules.scoring import note_halfway_leader
from citadels_sim.games.citadels.state import City, State, Table
from citadels_sim.games.citadels.words import Character, District, Next, Power
from citadels_sim.jit.bits import Mask, bit, has, members, only_if
from citadels_sim.jit.kernels import cold_kernel, kernel

MARSHALS_LIMIT = 3


@kernel
def _takeable(table: Table, rules: Rules, seat: Seat, owner: Seat) -> Mask:
    """Before any question of cost."""
    districts = targets_in(table.cities[owner], rules) & ~names_taken(table.cities[seat], rules)
    return only_if(not has(safe_from_rank_8(table) | bit(seat), owner), districts)


@kernel
def _wall_toll(city: City, rules: Rules, district: District) -> int:
    return int(has(walled_in(city, rules), district))


@kernel
def _within_budget(city: City, rules: Rules, gold: int, allowance: int) -> Mask:
    """The districts for which the gold covers any Great Wall, and whatever they cost above an allowance."""
    walled = walled_in(city, rules)
    found = costing_at_most(city, rules, allowance + gold) & ~walled
    return found | only_if(gold > 0, costing_at_most(city, rules, allowance + gold - 1) & walled)


@cold_kernel
def _take_over(
    state: State, rules: Rules, seat: Seat, district: District, is_beautified: bool, haunted_since: int
) -> None:
    """A Haunted City keeps the round in which it was built."""
    city = state.table.cities[seat]
    was_haunted = has_power(city, Power.HAUNTED_CITY)
    gain_district(state, rules, seat, district, is_beautified)
    if not was_haunted:
        city.haunted_since = haunted_since


# Diplomat


@kernel
def giveable(table: Table, rules: Rules, seat: Seat, owner: Seat) -> Mask:
    return targets_in(table.cities[seat], rules) & ~names_taken(table.cities[owner], rules)


@kernel
def _exchange_price(table: Table, rules: Rules, wanted: District, given: District) -> int:
    mine, theirs = table.cities[table.turn.seat], table.cities[table.turn.victim]
    difference = cost_in(theirs, rules, wanted) - cost_in(mine, rules, given)
    return max(0, difference) + _wall_toll(theirs, rules, wanted)


@kernel
def exchangeable(table: Table, rules: Rules, seat: Seat, owner: Seat) -> Mask:
    """The districts of a city for which he has a district to give, and the gold."""
    own, dearer = giveable(table, rules, seat, owner), table.cities[seat].dearer
    dearest = max(dearest_of(rules, own), dearest_of(rules, own & dearer) + (own & dearer != 0))
    payable = _within_budget(table.cities[owner], rules, table.gold[seat], dearest)
    return only_if(own != 0, _takeable(table, rules, seat, owner) & payable)


@kernel
def offers_for(table: Table, rules: Rules, wanted: District) -> Mask:
    """His districts that he could give for it, and pay the difference."""
    turn, offers = table.turn, 0
    for district in members(giveable(table, rules, turn.seat, turn.victim)):
        price = _exchange_price(table, rules, wanted, district)
        offers |= only_if(price <= table.gold[turn.seat], bit(district))
    return offers


@kernel
def ask_offer(state: State, rules: Rules, wanted: District) -> int:
    state.table.turn.wanted = wanted
    return ask_player(state, Decision.OFFER, offers_for(state.table, rules, wanted))


@kernel
def exchange(state: State, rules: Rules, given: District) -> int:
    table, turn = state.table, state.table.turn
    seat, owner, wanted = turn.seat, turn.victim, turn.wanted
    price = _exchange_price(table, rules, wanted, given)
    note(state, Event.EXCHANGE, (seat, owner, wanted, given))
    if price > 0:
        pay_player(state, seat, owner, price)
    is_wanted_beautified = lose_district(table, rules, owner, wanted)
    is_given_beautified = lose_district(table, rules, seat, given)
    my_date, their_date = table.cities[seat].haunted_since, table.cities[owner].haunted_since
    _take_over(state, rules, seat, wanted, is_wanted_beautified, their_date)
    _take_over(state, rules, owner, given, is_given_beautified, my_date)
    note_halfway_leader(state, rules, seat)
    note_halfway_leader(state, rules, owner)
    return Next.MOVE


# Marshal


@kernel
def seizable(table: Table, rules: Rules, seat: Seat, owner: Seat) -> Mask:
    theirs = table.cities[owner]
    small = _takeable(table, rules, seat, owner) & costing_at_most(theirs, rules, MARSHALS_LIMIT)
    return small & _within_budget(theirs, rules, table.gold[seat], 0)


@kernel
def seize(state: State, rules: Rules, district: District) -> int:
    table, seat, owner = state.table, state.table.turn.seat, state.table.turn.victim
    price = cost_in(table.cities[owner], rules, district) + _wall_toll(table.cities[owner], rules, district)
    move_gold(table, seat, owner, price)
    note(state, Event.SEIZE, (seat, owner, district, price))
    is_beautified = lose_district(table, rules, owner, district)
    _take_over(state, rules, seat, district, is_beautified, table.cities[owner].haunted_since)
    note_halfway_leader(state, rules, seat)
    return Next.MOVE


# Both choose a city, and then a district


@cold_kernel
def acquirable(table: Table, rules: Rules, owner: Seat) -> Mask:
    if table.turn.character == Character.DIPLOMAT:
        return exchangeable(table, rules, table.turn.seat, owner)
    return seizable(table, rules, table.turn.seat, owner)


@kernel
def cities_to_take_from(table: Table, rules: Rules) -> Mask:
    found = 0
    for owner in members(others(table, rules)):
        found |= only_if(acquirable(table, rules, owner) != 0, bit(owner))
    return found


@kernel
def ask_acquire(state: State, rules: Rules, owner: Seat) -> int:
    state.table.turn.victim = owner
    return ask_player(state, Decision.ACQUIRE, acquirable(state.table, rules, owner))
