"""What scripts may read, and how a guide words it. Every feature sees only the table and the deciding seat's secret."""

from citadels_sim.games.bloody_inn.actions import (
    end_bonus_of,
    pays_at_once,
    peasant_limit,
    seats_with_space,
    stayers,
)
from citadels_sim.games.bloody_inn.holdings import unserved_rooms, wealth
from citadels_sim.games.bloody_inn.options import AMPLE_SPACE, FAR_OFF, Outlook, Overflow, Rules
from citadels_sim.games.bloody_inn.rules import guests_to_come, wages_of
from citadels_sim.games.bloody_inn.state import (
    NO_CARD,
    PEASANT,
    Colour,
    Decision,
    Kind,
    Move,
    Player,
    Power,
    Secret,
    Table,
)
from citadels_sim.kit import Features, bit, count, has, kernel, lowest
from citadels_sim.kit.advanced import Mask, Seat, highest, largest, only_if, places_of, select

FEATURES = Features()
_OVERNIGHT_WAGES = 2  # for those who stay on to help with the burial
_UNLIMITED = 999
_OUT_OF_REACH = 99


@kernel
def me(table: Table) -> Player:
    return table.players[table.seat]


@kernel
def best_money(rules: Rules, cards: Mask) -> int:
    """The pocket money of the highest in rank, or 0 if there are no cards."""
    return only_if(cards != 0, rules.money[highest(cards | bit(PEASANT))])


@kernel
def may_be_last_round(table: Table, rules: Rules) -> bool:
    return guests_to_come(table) < rules.seats


@kernel
def rounds_to_come(table: Table, rules: Rules) -> int:
    """Until the reshuffle, this supposes that five in eight of the guests yet to arrive will come again."""
    returning = table.exit_stack.cards + (5 * table.entrance_size >> 3)  # quicker than a floor division
    return rules.rounds_from[table.entrance_size + select(table.is_reshuffled, 0, returning)]


@kernel
def outlook(table: Table, rules: Rules) -> Outlook:
    """What each annex promises the deciding seat now."""
    rounds, space = rounds_to_come(table, rules), table.space[table.seat]
    return rules.outlooks[min(rounds, FAR_OFF)][min(space, AMPLE_SPACE)]


# Planning a kill together with its burial.


@kernel
def has_another_action(table: Table, rules: Rules) -> bool:
    return has(rules.first_actions, table.actions_taken)


@kernel
def _within_means(table: Table, rules: Rules, hired: int) -> Mask:
    """Guests whom the hand can kill and, with this many more peasants, bury. Police do both jobs."""
    player = me(table)
    hand = player.hand
    for_both = hand.cards + player.crew[Colour.POLICE] + player.discount[Move.BURY] + hired
    return table.lodgers & rules.up_to_rank[min(hand.cards, for_both // 2)]


@kernel
def quick_victims(table: Table, rules: Rules) -> Mask:
    """Those who could be killed now and buried with tonight's other action."""
    can_bury = has_another_action(table, rules) & (seats_with_space(table, rules) != 0)
    return only_if(can_bury, _within_means(table, rules, 0))


@kernel
def _unwatched(table: Table, rules: Rules) -> Mask:
    """The guests whose death would leave no police in the rooms."""
    police = table.lodgers & rules.of_colour[Colour.POLICE]
    return select(police == 0, table.lodgers, only_if(table.police == 1, police))


@kernel
def slow_victims(table: Table, rules: Rules) -> Mask:
    """Those who could lie unburied until tomorrow night, and be buried then after a visit to the bistro."""
    player = me(table)
    hired = min(peasant_limit(player), table.bistro + player.hand.copies[PEASANT])
    is_solvent = player.cash + player.unwaged >= _OVERNIGHT_WAGES
    can_wait = is_solvent & (table.space[table.seat] > 0) & (not may_be_last_round(table, rules))
    return only_if(can_wait, _within_means(table, rules, hired) & _unwatched(table, rules))


# Features of a card. The action `none` has 0 for each.


of_card, of_cards = FEATURES.of("card"), FEATURES.set_of("card")


@of_card
def rank(table: Table, secret: Secret, rules: Rules, card: Kind) -> int:
    """Its rank."""
    return rules.rank[card]


@of_card
def money(table: Table, secret: Secret, rules: Rules, card: Kind) -> int:
    """Its pocket money."""
    return rules.money[card]


@of_card
def has_annex(table: Table, secret: Secret, rules: Rules, card: Kind) -> bool:
    """It can be built."""
    return has(rules.with_annex, card)


@of_card
def at_once(table: Table, secret: Secret, rules: Rules, card: Kind) -> int:
    """The francs that its annex would pay you when built."""
    return pays_at_once(me(table), rules, card)


@of_card
def profit(table: Table, secret: Secret, rules: Rules, card: Kind) -> int:
    """The likely worth of its annex in francs, space included, less the cost of building it and, in `bribe`,
    of bribing it. Never below 0."""
    likely = outlook(table, rules)
    return select(table.decision == Decision.BRIBE, likely.if_bribed[card], likely.if_built[card])


@of_cards
def pays_for_exits(table: Table, secret: Secret, rules: Rules) -> Mask:
    """At the end, its annex pays for each guest of its colour in the exit stack."""
    return rules.with_power[Power.PER_EXIT]


@of_cards
def stays(table: Table, secret: Secret, rules: Rules) -> Mask:
    """In `pay`, it would stay in your hand."""
    return stayers(me(table), rules, table.action.move)


@of_cards
def within_reach(table: Table, secret: Secret, rules: Rules) -> Mask:
    """Your hand, with two more peasants, could pay both to kill this guest and to bury the corpse."""
    return _within_means(table, rules, 2)


@of_cards
def quick(table: Table, secret: Secret, rules: Rules) -> Mask:
    """Your hand could kill this guest now, and bury the corpse tonight."""
    return quick_victims(table, rules)


@of_cards
def slow(table: Table, secret: Secret, rules: Rules) -> Mask:
    """You could kill this guest unseen by the police, and bury the corpse under your own annex tomorrow,
    with more peasants."""
    return slow_victims(table, rules)


@of_cards
def prey(table: Table, secret: Secret, rules: Rules) -> Mask:
    """It is `quick` or `slow`, and no such guest ranks higher."""
    victims = quick_victims(table, rules) | slow_victims(table, rules)
    return victims & rules.of_rank[rules.rank[highest(victims | bit(PEASANT))]]


# Features of a room, and of the player under whose annex a corpse might go.


of_rooms, of_seats, of_seat = FEATURES.set_of("room"), FEATURES.set_of("seat"), FEATURES.of("seat")


@of_rooms
def mine(table: Table, secret: Secret, rules: Rules) -> Mask:
    """You have its key."""
    return me(table).rooms


@of_rooms
def white(table: Table, secret: Secret, rules: Rules) -> Mask:
    """It has a white key."""
    return table.white_rooms


@of_rooms
def my_service(table: Table, secret: Secret, rules: Rules) -> Mask:
    """It has your Room Service."""
    return places_of(table.served_by, table.seat)


@of_rooms
def rival_service(table: Table, secret: Secret, rules: Rules) -> Mask:
    """It has a rival's Room Service."""
    return rules.open_rooms & ~unserved_rooms(table, rules) & ~my_service(table, secret, rules)


@of_seats
def myself(table: Table, secret: Secret, rules: Rules) -> Mask:
    """It is your own seat."""
    return bit(table.seat)


@of_seat
def their_wealth(table: Table, secret: Secret, rules: Rules, seat: Seat) -> int:
    """Their cash and checks, in francs."""
    return wealth(table.players[seat])


@of_seat
def their_cash(table: Table, secret: Secret, rules: Rules, seat: Seat) -> int:
    """Their cash."""
    return table.players[seat].cash


@of_seat
def their_space(table: Table, secret: Secret, rules: Rules, seat: Seat) -> int:
    """Corpses that their annexes can still hold."""
    return table.space[seat]


# Features of the position.


feature = FEATURES.of_position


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
def top_annex(table: Table, secret: Secret, rules: Rules) -> int:
    """The highest rank among the cards in your hand that have an annex, or 0."""
    return rules.rank[highest(me(table).hand.kinds & rules.with_annex | bit(PEASANT))]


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
def can_finish(table: Table, secret: Secret, rules: Rules) -> bool:
    """Some guest is `quick`."""
    return quick_victims(table, rules) != 0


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


# The features that a person can see or count at the table, and a guide's words. See `verbs/guide/wording.py`.


_TONIGHT = (
    "You can kill and bury a guest tonight if the kill is your first action, any player has room for a corpse, "
    "and the cards that you keep after the kill, which include your police, will pay for the burial."
)

PHRASES = {
    "round_number": "the round's number is {}",
    "last_round": "this is the last round|this is not the last round",
    "about last_round": "It is the last round when the entrance has fewer guests than there are players, "
    "and no reshuffle is to come.",
    "another_action": "you have another action tonight|this is your last action tonight",
    "arriving_rank": "the arriving guest's rank is {}",
    "empty_rooms": "the inn has {} empty room(s)",
    "police": "the rooms have {} police",
    "bistro": "the bistro has {} peasant(s)",
    "cash": "you have {} franc(s) in cash",
    "checks": "you have {} check(s)",
    "hand_size": "you hold {} card(s)",
    "wage_bill": "your wages would be {} franc(s)",
    "top_annex": "the highest card that you hold with an annex has rank {}",
    "about top_annex": "If you hold no card with an annex, count rank 0.",
    "peasants": "you hold {} peasant(s)",
    "blue_crew": "you hold {} blue card(s)",
    "red_crew": "you hold {} red card(s)",
    "purple_crew": "you hold {} purple card(s)",
    "police_crew": "you hold {} police",
    "corpses": "you have {} unburied corpse(s)",
    "space": "your annexes have room for {} corpse(s)",
    "any_space": "somebody has room for a corpse|nobody has room for a corpse",
    "can_finish": "you can both kill and bury a guest tonight|you cannot both kill and bury a guest tonight",
    "quick_prize": "the richest guest whom you can kill and bury tonight has {} franc(s)",
    "about can_finish": _TONIGHT,
    "about quick": _TONIGHT,
    "about quick_prize": f"{_TONIGHT} With no such guest, count 0 francs.",
    "rank": "rank",
    "money": "pocket money",
    "pays_for_exits": "whose annex scores the exit stack|whose annex does not score the exit stack",
    "about pays_for_exits": "An annex scores the exit stack if it pays for each guest of its colour there.",
    "has_annex": "has an annex|has no annex",
    "at_once": "whose annex pays {} franc(s) at once",
    "stays": "would stay in your hand|would leave your hand",
    "quick": "whom you can bury tonight|whom you cannot bury tonight",
    "within_reach": "whom you could bury with two more peasants|whom you could not bury with two more peasants",
    "about within_reach": "You could bury a guest with two more peasants if the cards that you keep after the kill, "
    "and two more, would pay for the burial.",
    "mine": "is yours|is not yours",
    "white": "has a white key|has a player's key",
    "my_service": "has your Room Service|lacks your Room Service",
    "rival_service": "has a rival's Room Service|has no rival's Room Service",
    "myself": "is your own|is a rival's",
    "their_wealth": "whose owner has {} franc(s) in cash and checks",
    "decision lodge": "put the guest in {room}",
    "decision bribe": "bribe {card}",
    "decision build": "build {card}",
    "decision kill": "kill {guest}",
    "decision bury": "bury {corpse}",
    "decision room": "take a guest from {room}",
    "decision site": "bury under {annex}",
    "decision pay": "pay with {accomplice}",
    "decision serve": "put Room Service on {room}",
    "decision key": "take the key of {room}",
    "decision dismiss": "dismiss {accomplice}",
    **{f"move {name}": f"to {name}" for name in ("bribe", "build", "kill", "bury")},
    "move launder": "to launder money",
    "move pass": "to pass",
    "card Peasant": "a peasant",
    "bribe none": "to stop bribing when you may",
    "kill none": "to stop at one victim",
    "bury none": "to stop at one burial",
    "pay none": "to take a discount when you may",
    "dismiss none": "to pay your accomplices and dismiss nobody",
    "exchange buy": "to launder by buying checks",
    "exchange sell": "to launder by selling checks",
    "exchange stop": "to stop laundering",
    "payment cash": "to pay a fine in cash",
    "payment check": "to pay a fine by check",
}
