"""Whose effects each trigger sets off. A city's act first, from the cheapest district up, and then the characters'."""

from citadels_sim.engine.components.seats import clockwise
from citadels_sim.engine.machine import Seat
from citadels_sim.engine.optional.triggers import fire, total
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.state import DRAFTING, City, State, Table
from citadels_sim.games.citadels.words import (
    FIRST_ACTION,
    FIRST_RANKS_ACTION,
    NO_CARD,
    OF_RANKS,
    District,
    Trigger,
)
from citadels_sim.jit.bits import Mask, below, bit, count, has, members, nth, only_if
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.memory import rarely


@kernel
def _is_used(rules: Rules, trigger: int) -> bool:
    return rarely(has(rules.triggers, trigger))


@kernel
def set_off(state: State, rules: Rules, trigger: int, seat: Seat, ranks: Mask, subject: District) -> None:
    if _is_used(rules, trigger):
        fire(state, rules, trigger, seat, state.table.cities[seat].cards.kinds, subject)
        fire(state, rules, OF_RANKS + trigger, seat, ranks, subject)


@kernel
def _acting_rank(table: Table, seat: Seat) -> Mask:
    """A character's effects act only in a turn that is not held up."""
    is_acting = (table.called != DRAFTING) & (table.turn.seat == seat) & (not table.turn.is_held_up)
    return only_if(is_acting, bit(max(table.called, 0)))


@kernel
def in_turn(state: State, rules: Rules, trigger: int) -> None:
    if _is_used(rules, trigger):
        seat = state.table.turn.seat
        set_off(state, rules, trigger, seat, _acting_rank(state.table, seat), NO_CARD)


@kernel
def for_everyone(state: State, rules: Rules, trigger: int, first: Seat) -> None:
    if _is_used(rules, trigger):
        for place in range(rules.seats):
            seat = clockwise(rules, first, place)
            set_off(state, rules, trigger, seat, state.table.shown[seat], NO_CARD)


@kernel
def after_building(state: State, rules: Rules, district: District) -> None:
    if rarely(rules.triggers & (bit(Trigger.BUILT) | bit(Trigger.BUILD)) != 0):
        seat = state.table.turn.seat
        cards = state.table.cities[seat].cards
        earlier = cards.kinds & ~only_if(cards.copies[district] == 1, bit(district))
        fire(state, rules, Trigger.BUILT, seat, bit(district), district)
        fire(state, rules, Trigger.BUILD, seat, earlier, district)
        fire(state, rules, OF_RANKS + Trigger.BUILD, seat, _acting_rank(state.table, seat), district)


@kernel
def has_discounts(table: Table, rules: Rules, seat: Seat) -> bool:
    of_city = table.cities[seat].cards.kinds & rules.holders[Trigger.PRICE]
    return rarely(of_city | _acting_rank(table, seat) & rules.holders[OF_RANKS + Trigger.PRICE] != 0)


@kernel
def discount(table: Table, rules: Rules, seat: Seat, district: District) -> int:
    others, rank = table.cities[seat].cards.kinds & ~bit(district), _acting_rank(table, seat)
    return total(table, rules, Trigger.PRICE, seat, others, district) + total(
        table, rules, OF_RANKS + Trigger.PRICE, seat, rank, district
    )


# Actions, each of which is a move of its own


@kernel
def actions_of(city: City, rules: Rules) -> Mask:
    moves, offering = 0, rules.holders[Trigger.ACTION]
    for district in members(city.cards.kinds & offering):
        moves |= bit(FIRST_ACTION + count(offering & below(district)))
    return moves


@kernel
def _slot_and_holder(rules: Rules, move: int) -> tuple[int, Mask]:
    if move >= FIRST_RANKS_ACTION:
        return OF_RANKS + Trigger.ACTION, bit(move - FIRST_RANKS_ACTION)
    return 0 + Trigger.ACTION, bit(nth(rules.holders[Trigger.ACTION], move - FIRST_ACTION))


@kernel
def can_act(table: Table, rules: Rules, move: int) -> bool:
    slot, holder = _slot_and_holder(rules, move)
    return total(table, rules, slot, table.turn.seat, holder, NO_CARD) > 0


@kernel
def act(state: State, rules: Rules, move: int) -> None:
    slot, holder = _slot_and_holder(rules, move)
    fire(state, rules, slot, state.table.turn.seat, holder, NO_CARD)
