"""What may be built from the hand, and at what price. `paying` takes a build from there."""

from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.city import (
    allowed_in,
    has_power,
    payable_with,
    unbuildable,
)
from citadels_sim.games.citadels.rules.late_ranks import credit, free_for_trader
from citadels_sim.games.citadels.rules.player import play_from_hand
from citadels_sim.games.citadels.rules.triggers import discount, has_discounts
from citadels_sim.games.citadels.state import City, Secret, State, Table, Turn
from citadels_sim.games.citadels.words import MAX_KINDS, Character, Colour, District, Move, Next, Power, Rank
from citadels_sim.kit import below, bit, has, kernel, members
from citadels_sim.kit.advanced import Mask, Seat, only_if, rarely, select


@kernel
def may_build_more(turn: Turn, rules: Rules) -> bool:
    """With no builds left, there may still be a district that needs none."""
    return (turn.builds_left > 0) | (rules.is_extended & (turn.character != Character.NAVIGATOR))


@kernel
def _outside_the_limit(turn: Turn, rules: Rules) -> Mask:
    return rules.with_power[Power.STABLES] | free_for_trader(turn, rules)


@kernel
def permitted(table: Table, secret: Secret, rules: Rules) -> Mask:
    """The cards of the hand that may go into the city in this turn."""
    seat = table.turn.seat
    if table.turn.character == Character.WIZARD:
        return secret.hand.kinds & ~unbuildable(table, rules, seat)
    return allowed_in(table.cities[seat], secret.hand)


@kernel
def _cheaper_by_factory(city: City, rules: Rules) -> Mask:
    other_purples = rules.of_colour[Colour.PURPLE] & ~rules.with_power[Power.FACTORY]
    return only_if(has_power(city, Power.FACTORY), other_purples)


@kernel
def pays_as_printed(table: Table, rules: Rules, seat: Seat) -> bool:
    return not rarely(rules.has_other_prices) or not (rules.is_extended or has_discounts(table, rules, seat))


@kernel
def _price(table: Table, rules: Rules, seat: Seat, district: District) -> int:
    price = rules.cost[district] - has(_cheaper_by_factory(table.cities[seat], rules), district)
    return max(
        0, price - discount(table, rules, seat, district) if has_discounts(table, rules, seat) else price
    )


@kernel
def _covered_by(city: City, rules: Rules, gold: int) -> Mask:
    return payable_with(rules, gold) | payable_with(rules, gold + 1) & _cheaper_by_factory(city, rules)


@kernel
def affordable_outright(table: Table, rules: Rules, seat: Seat, hand: Mask) -> Mask:
    """The districts that a player could pay for, if one were in the hand, without giving up another.

    Effects are asked only about those that are in the hand.
    """
    city, gold, other_cards = table.cities[seat], table.gold[seat], max(0, table.hand_size[seat] - 1)
    with_cards, dens = gold + other_cards, rules.with_power[Power.THIEVES_DEN]
    if table.turn.character == Character.CARDINAL and table.called == Rank.FIVE and table.turn.seat == seat:
        gold += credit(table, rules, other_cards)
    found = _covered_by(city, rules, gold) | _covered_by(city, rules, with_cards) & dens
    if has_discounts(table, rules, seat):
        for district in members(hand):
            means = max(gold, only_if(has(dens, district), with_cards))
            found = found & ~bit(district) | only_if(
                _price(table, rules, seat, district) <= means, bit(district)
            )
    return found


@kernel
def affordable(table: Table, rules: Rules, seat: Seat, hand: Mask) -> Mask:
    """The same, by any means."""
    by_framework = only_if(has_power(table.cities[seat], Power.FRAMEWORK), below(MAX_KINDS))
    by_sacrifice = only_if(table.districts[seat] > 0, rules.with_power[Power.NECROPOLIS])
    return affordable_outright(table, rules, seat, hand) | by_framework | by_sacrifice


@kernel
def buildable(table: Table, secret: Secret, rules: Rules) -> Mask:
    turn, seat = table.turn, table.turn.seat
    if pays_as_printed(table, rules, seat):
        return allowed_in(table.cities[seat], secret.hand) & payable_with(rules, table.gold[seat])
    within_limit = select(turn.builds_left > 0, -1, _outside_the_limit(turn, rules))
    cards = permitted(table, secret, rules) & within_limit
    return cards & affordable(table, rules, seat, cards) if cards else 0


@kernel
def build(state: State, rules: Rules, district: District) -> int:
    turn = state.table.turn
    turn.builds_left -= not (rarely(rules.is_extended) and has(_outside_the_limit(turn, rules), district))
    turn.unused |= only_if(may_build_more(turn, rules), bit(Move.BUILD))
    return break_ground(state, rules, district)


@kernel
def break_ground(state: State, rules: Rules, district: District) -> int:
    turn = state.table.turn
    turn.owed = (
        _price(state.table, rules, turn.seat, district)
        if rarely(rules.has_other_prices)
        else rules.cost[district]
    )
    play_from_hand(state, turn.seat, district)
    turn.site = district
    if not rarely(rules.is_extended):
        return Next.PAY_GOLD
    turn.has_spent_cards = False
    return Next.PAY
