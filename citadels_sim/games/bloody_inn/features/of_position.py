"""Features of the position."""

from citadels_sim.games.bloody_inn.features.common import (
    FEATURES,
    best_money,
    may_be_last_round,
    me,
    outlook,
    rounds_to_come,
)
from citadels_sim.games.bloody_inn.features.murders import has_another_action, quick_victims, slow_victims
from citadels_sim.games.bloody_inn.options import Overflow, Rules
from citadels_sim.games.bloody_inn.rules.annexes import end_bonus_of
from citadels_sim.games.bloody_inn.rules.money import wealth
from citadels_sim.games.bloody_inn.rules.morning import wages_of
from citadels_sim.games.bloody_inn.rules.targets import seats_with_space
from citadels_sim.games.bloody_inn.state import Secret, Table
from citadels_sim.games.bloody_inn.words import NO_CARD, PEASANT, Colour, Move
from citadels_sim.jit.bits import bit, count, lowest
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.memory import largest, select

feature = FEATURES.of_position

_UNLIMITED = 999
_OUT_OF_REACH = 99


@feature
def players(table: Table, secret: Secret, rules: Rules) -> int:
    """How many play."""
    return rules.seats


@feature
def round_number(table: Table, secret: Secret, rules: Rules) -> int:
    """The round, from 1."""
    return table.round_number


@feature
def rounds_left(table: Table, secret: Secret, rules: Rules) -> int:
    """Rounds to come after this one: exact after the reshuffle, and an estimate before it."""
    return rounds_to_come(table, rules)


@feature
def last_round(table: Table, secret: Secret, rules: Rules) -> bool:
    """The entrance, with any exit stack yet to be shuffled, holds too few guests for another round."""
    return may_be_last_round(table, rules)


@feature
def another_action(table: Table, secret: Secret, rules: Rules) -> bool:
    """At night, you have another action after this one."""
    return has_another_action(table, rules)


@feature
def arriving_rank(table: Table, secret: Secret, rules: Rules) -> int:
    """In `lodge`, the rank of the guest who needs a room."""
    return rules.rank[table.arriving]


@feature
def next_rank(table: Table, secret: Secret, rules: Rules) -> int:
    """The rank of the entrance's top card, or 0."""
    return rules.rank[table.next_guest]


@feature
def empty_rooms(table: Table, secret: Secret, rules: Rules) -> int:
    """Open rooms with no guest."""
    return count(table.vacant_rooms)


@feature
def police(table: Table, secret: Secret, rules: Rules) -> int:
    """Police in the rooms."""
    return table.police


@feature
def bistro(table: Table, secret: Secret, rules: Rules) -> int:
    """Peasants in the bistro."""
    return table.bistro


@feature
def targets(table: Table, secret: Secret, rules: Rules) -> int:
    """Targets that the action under way has taken so far."""
    return table.action.targets


@feature
def cash(table: Table, secret: Secret, rules: Rules) -> int:
    """Your cash."""
    return me(table).cash


@feature
def checks(table: Table, secret: Secret, rules: Rules) -> int:
    """Your checks."""
    return me(table).checks


@feature
def headroom(table: Table, secret: Secret, rules: Rules) -> int:
    """Francs that you can earn before the cap takes any, or 999 if a full purse turns into checks."""
    return select(rules.overflow == Overflow.LOST, rules.cash_cap - me(table).cash, _UNLIMITED)


@feature
def wage_bill(table: Table, secret: Secret, rules: Rules) -> int:
    """The wages that your hand would cost."""
    return wages_of(me(table))


@feature
def end_bonus(table: Table, secret: Secret, rules: Rules) -> int:
    """What your annexes would pay if the game ended now."""
    return end_bonus_of(table, rules, table.seat)


@feature
def lead(table: Table, secret: Secret, rules: Rules) -> int:
    """Your cash and checks less the richest rival's."""
    best = 0
    for seat in range(rules.seats):
        best = max(best, wealth(table.players[seat]) * (seat != table.seat))
    return wealth(me(table)) - best


@feature
def hand_size(table: Table, secret: Secret, rules: Rules) -> int:
    """Cards in your hand."""
    return me(table).hand.cards


@feature
def peasants(table: Table, secret: Secret, rules: Rules) -> int:
    """Peasants in your hand."""
    return me(table).hand.copies[PEASANT]


@feature
def blue_crew(table: Table, secret: Secret, rules: Rules) -> int:
    """Blue cards in your hand."""
    return me(table).crew[Colour.BLUE]


@feature
def red_crew(table: Table, secret: Secret, rules: Rules) -> int:
    """Red cards in your hand."""
    return me(table).crew[Colour.RED]


@feature
def purple_crew(table: Table, secret: Secret, rules: Rules) -> int:
    """Purple cards in your hand."""
    return me(table).crew[Colour.PURPLE]


@feature
def police_crew(table: Table, secret: Secret, rules: Rules) -> int:
    """Police in your hand."""
    return me(table).crew[Colour.POLICE]


@feature
def cheapest_blue(table: Table, secret: Secret, rules: Rules) -> int:
    """In `action` and `bribe`, the lowest rank among the blue guests whom you can bribe, or 99."""
    return _cheapest(table, rules, Colour.BLUE)


@feature
def cheapest_red(table: Table, secret: Secret, rules: Rules) -> int:
    """In `action` and `bribe`, the lowest rank among the red guests whom you can bribe, or 99."""
    return _cheapest(table, rules, Colour.RED)


@feature
def cheapest_purple(table: Table, secret: Secret, rules: Rules) -> int:
    """In `action` and `bribe`, the lowest rank among the purple guests whom you can bribe, or 99."""
    return _cheapest(table, rules, Colour.PURPLE)


@feature
def cheapest_police(table: Table, secret: Secret, rules: Rules) -> int:
    """In `action` and `bribe`, the lowest rank among the police whom you can bribe, or 99."""
    return _cheapest(table, rules, Colour.POLICE)


@feature
def corpses(table: Table, secret: Secret, rules: Rules) -> int:
    """Your unburied corpses."""
    return me(table).corpses.cards


@feature
def corpse_money(table: Table, secret: Secret, rules: Rules) -> int:
    """The pocket money of your highest-ranking corpse, or 0."""
    return best_money(rules, me(table).corpses.kinds)


@feature
def can_bury(table: Table, secret: Secret, rules: Rules) -> bool:
    """In `action`, `bury` is an option."""
    return table.targets[Move.BURY] != 0


@feature
def space(table: Table, secret: Secret, rules: Rules) -> int:
    """Corpses that your annexes can still hold."""
    return table.space[table.seat]


@feature
def any_space(table: Table, secret: Secret, rules: Rules) -> bool:
    """Somebody's annexes can hold a corpse."""
    return seats_with_space(table, rules) != 0


@feature
def quick_prize(table: Table, secret: Secret, rules: Rules) -> int:
    """The pocket money of the highest-ranking `quick` guest, or 0."""
    return best_money(rules, quick_victims(table, rules))


@feature
def slow_prize(table: Table, secret: Secret, rules: Rules) -> int:
    """The pocket money of the highest-ranking `slow` guest, or 0."""
    return best_money(rules, slow_victims(table, rules))


@feature
def prize(table: Table, secret: Secret, rules: Rules) -> int:
    """The pocket money of the `prey`, or 0."""
    return best_money(rules, quick_victims(table, rules) | slow_victims(table, rules))


@feature
def best_bribe(table: Table, secret: Secret, rules: Rules) -> int:
    """In `action` and `bribe`, the highest `profit` among the guests whom you can bribe, or 0."""
    return largest(outlook(table, rules).if_bribed, table.targets[Move.BRIBE])


@feature
def best_build(table: Table, secret: Secret, rules: Rules) -> int:
    """In `action` and `build`, the highest `profit` among the annexes that you can build, or 0."""
    return largest(outlook(table, rules).if_built, table.targets[Move.BUILD])


@feature
def best_held(table: Table, secret: Secret, rules: Rules) -> int:
    """The highest `profit` from building a card in your hand, whether or not you can pay yet, or 0."""
    return largest(outlook(table, rules).if_built, me(table).hand.kinds)


@kernel
def _cheapest(table: Table, rules: Rules, colour: int) -> int:
    guests = table.targets[Move.BRIBE] & rules.of_colour[colour]
    return select(guests != 0, rules.rank[lowest(guests | bit(NO_CARD))], _OUT_OF_REACH)
