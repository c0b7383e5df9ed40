"""Whose effects each trigger sets off. A city's act first, from the cheapest district up, and then the characters'."""

from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.state import DRAFTING, City, State, Table
from citadels_sim.games.citadels.words import (
    FIRST_ACTION,
    FIRST_RANKS_ACTION,
    NO_CARD,
    OF_RANKS,
    Amount,
    District,
    Trigger,
)
from citadels_sim.kit import below, bit, count, fire, fire_by, has, kernel, members
from citadels_sim.kit.advanced import (
    CAN_ACT,
    NOBODY,
    Mask,
    Seat,
    clockwise,
    cold_kernel,
    nth,
    only_if,
    rarely,
    total,
)


@kernel
def is_used(rules: Rules, trigger: int) -> bool:
    return rarely(has(rules.triggers, trigger))


@kernel
def set_off(
    state: State, rules: Rules, trigger: int, seat: Seat, ranks: Mask, subject: int, rival: Seat
) -> None:
    if is_used(rules, trigger):
        fire_by(state, rules, trigger, seat, state.table.cities[seat].cards.kinds, subject, rival)
        fire_by(state, rules, OF_RANKS + trigger, seat, ranks, subject, rival)


@kernel
def _acting_rank(table: Table, seat: Seat) -> Mask:
    """A character's effects act only in a turn that is not held up."""
    is_acting = (table.called != DRAFTING) & (table.turn.seat == seat) & (not table.turn.is_held_up)
    return only_if(is_acting, bit(max(table.called, 0)))


@kernel
def in_turn(state: State, rules: Rules, trigger: int) -> None:
    if is_used(rules, trigger):
        seat = state.table.turn.seat
        set_off(state, rules, trigger, seat, _acting_rank(state.table, seat), NO_CARD, NOBODY)


@kernel
def for_everyone(state: State, rules: Rules, trigger: int, first: Seat) -> None:
    if is_used(rules, trigger):
        for place in range(rules.seats):
            seat = clockwise(rules, first, place)
            set_off(state, rules, trigger, seat, state.table.shown[seat], NO_CARD, NOBODY)


@kernel
def for_rivals(state: State, rules: Rules, trigger: int, subject: int) -> None:
    """Of the player whose turn it is."""
    if is_used(rules, trigger):
        log = state.log
        _for_rivals(state, rules, trigger, subject)
        state.log = log  # as in `fire`


@cold_kernel
def _for_rivals(state: State, rules: Rules, trigger: int, subject: int) -> None:
    actor = state.table.turn.seat
    for place in range(1, rules.seats):
        seat = clockwise(rules, actor, place)
        set_off(state, rules, trigger, seat, state.table.shown[seat], subject, actor)


@kernel
def after_building(state: State, rules: Rules, district: District) -> None:
    if rarely(rules.triggers & (bit(Trigger.BUILT) | bit(Trigger.BUILD)) != 0):
        seat = state.table.turn.seat
        cards = state.table.cities[seat].cards
        earlier = cards.kinds & ~only_if(cards.copies[district] == 1, bit(district))
        fire(state, rules, Trigger.BUILT, seat, bit(district), district)
        fire(state, rules, Trigger.BUILD, seat, earlier, district)
        fire(state, rules, OF_RANKS + Trigger.BUILD, seat, _acting_rank(state.table, seat), district)
    for_rivals(state, rules, Trigger.RIVAL_BUILD, district)


# Effects that change a rule.


@cold_kernel
def _total_of(
    table: Table, rules: Rules, trigger: int, seat: Seat, ranks: Mask, rival: Seat, amount: int
) -> int:
    of_city = total(table, rules, trigger, seat, table.cities[seat].cards.kinds, NO_CARD, rival, amount)
    return of_city + total(table, rules, OF_RANKS + trigger, seat, ranks, NO_CARD, rival, amount)


@kernel
def amount_for(
    state: State, rules: Rules, trigger: int, seat: Seat, ranks: Mask, rival: Seat, amount: int
) -> int:
    if not is_used(rules, trigger):
        return 0
    log = state.log
    found = _total_of(state.table, rules, trigger, seat, ranks, rival, amount)
    state.log = log  # as in `fire`
    return found


@kernel
def is_immune(state: State, rules: Rules, seat: Seat, ranks: Mask, harm: int) -> bool:
    return amount_for(state, rules, Trigger.IMMUNE, seat, ranks, NOBODY, harm) > 0


@kernel
def size_by_effects(table: Table, rules: Rules) -> int:
    """The smallest size that any standing district sets for a complete city, or else the usual one."""
    size = 0
    for seat in range(rules.seats):
        for district in members(table.cities[seat].cards.kinds & rules.holders[Trigger.ALWAYS]):
            own = total(table, rules, Trigger.ALWAYS, seat, bit(district), NO_CARD, NOBODY, Amount.COMPLETE)
            size = own if size == 0 or 0 < own < size else size
    return size if size else rules.city_size


@kernel
def has_discounts(table: Table, rules: Rules, seat: Seat) -> bool:
    of_city = table.cities[seat].cards.kinds & rules.holders[Trigger.PRICE]
    return rarely(of_city | _acting_rank(table, seat) & rules.holders[OF_RANKS + Trigger.PRICE] != 0)


@kernel
def discount(table: Table, rules: Rules, seat: Seat, district: District) -> int:
    others, rank = table.cities[seat].cards.kinds & ~bit(district), _acting_rank(table, seat)
    return total(table, rules, Trigger.PRICE, seat, others, district, NOBODY, Amount.DISCOUNT) + total(
        table, rules, OF_RANKS + Trigger.PRICE, seat, rank, district, NOBODY, Amount.DISCOUNT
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
    return total(table, rules, slot, table.turn.seat, holder, NO_CARD, NOBODY, CAN_ACT) > 0


@kernel
def act(state: State, rules: Rules, move: int) -> None:
    slot, holder = _slot_and_holder(rules, move)
    fire(state, rules, slot, state.table.turn.seat, holder, NO_CARD)
