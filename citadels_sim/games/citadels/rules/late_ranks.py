"""The characters of ranks 5 to 9."""

from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import MAX_COST, AbilityTiming, Rules
from citadels_sim.games.citadels.rules.city import (
    add_artists_gold,
    cost_in,
    costing_at_most,
    dearest_of,
    destroy_price,
    gain_district,
    has_power,
    lose_district,
    names_taken,
    note_completed,
    note_halfway_leader,
    safe_from_rank_8,
    targets_in,
    tear_down,
    walled_in,
)
from citadels_sim.games.citadels.rules.player import (
    add_to_hand,
    ask_for_a_card,
    ask_player,
    draw,
    drawn_kinds,
    gain_gold,
    give_card,
    keep_drawn,
    look_at_top,
    move_gold,
    others,
    pay_player,
    put_under,
    shuffle_drawn_back,
)
from citadels_sim.games.citadels.rules.triggers import is_immune, is_used, set_off
from citadels_sim.games.citadels.state import MOST_DRAWN, OUT_OF_REACH, City, Decision, State, Table, Turn
from citadels_sim.games.citadels.words import (
    GOLD_OR_CARDS,
    NO_CARD,
    Amount,
    Character,
    Colour,
    District,
    Move,
    Next,
    Power,
    Rank,
    Resource,
    Trigger,
)
from citadels_sim.kit import ask, bit, has, kernel, members, note
from citadels_sim.kit.advanced import (
    NOBODY,
    Mask,
    Seat,
    clockwise,
    cold_kernel,
    largest,
    only_if,
    places_after,
    places_below,
    places_of,
    rarely,
)

# Bishop


@kernel
def protect_if_bishop(table: Table) -> None:
    """From the start of his turn to the end of the round."""
    table.protected |= only_if(table.turn.character == Character.BISHOP, bit(table.turn.seat))


@kernel
def protect_the_immune(state: State, rules: Rules) -> None:
    """As the turn of rank 8 opens. Their cities are then as safe as the Bishop's."""
    table = state.table
    if is_used(rules, Trigger.IMMUNE) and table.called == Rank.EIGHT:
        for seat in range(rules.seats):
            table.protected |= only_if(
                is_immune(state, rules, seat, table.shown[seat], Amount.DESTROYED), bit(seat)
            )


# Abbot, who declares his whole income before he draws any of it


@kernel
def ask_abbot(state: State) -> int:
    turn = state.table.turn
    turn.to_choose = turn.income
    return ask_player(state, Decision.RESOURCE, GOLD_OR_CARDS)


@kernel
def declare_income(state: State, resource: int) -> int:
    turn = state.table.turn
    turn.cards_due += resource == Resource.CARDS
    turn.to_choose -= 1
    if turn.to_choose > 0:
        return ask_player(state, Decision.RESOURCE, GOLD_OR_CARDS)
    if turn.cards_due < turn.income:
        gain_gold(state, Event.INCOME, turn.seat, turn.income - turn.cards_due)
    draw(state, turn.seat, turn.cards_due)
    turn.cards_due = 0
    return Next.MOVE


@kernel
def almsgivers(table: Table, rules: Rules) -> Mask:
    """The richest players, unless the Abbot is one of them."""
    most = largest(table.gold, others(table, rules))
    return only_if(most > table.gold[table.turn.seat], places_of(table.gold, most))


@kernel
def take_alms(state: State, giver: Seat) -> int:
    pay_player(state, giver, state.table.turn.seat, 1)
    return Next.MOVE


# Cardinal


@kernel
def credit(table: Table, rules: Rules, cards: int) -> int:
    """The most gold that the player could take for some cards."""
    if table.turn.character != Character.CARDINAL:
        return 0
    return min(cards, largest(table.gold, others(table, rules)))


@kernel
def ask_cardinal(state: State, rules: Rules) -> int:
    table, turn = state.table, state.table.turn
    turn.to_give = turn.owed - table.gold[turn.seat]
    return ask_player(state, Decision.BORROW, others(table, rules) & ~places_below(table.gold, turn.to_give))


@kernel
def borrow(state: State, lender: Seat) -> int:
    turn = state.table.turn
    turn.victim = lender
    pay_player(state, lender, turn.seat, turn.to_give)
    return ask_for_a_card(state, Decision.GIVE)


@kernel
def repay(state: State, district: District) -> int:
    turn = state.table.turn
    give_card(state, turn.seat, turn.victim, district)
    turn.to_give -= 1
    return ask_for_a_card(state, Decision.GIVE) if turn.to_give > 0 else Next.PAY_GOLD


# Income: something for each district of the character's colour.


@kernel
def take_income(state: State) -> int:
    turn = state.table.turn
    if rarely(turn.character == Character.ABBOT):
        return ask_abbot(state)
    if rarely((turn.character == Character.PATRICIAN) | (turn.character == Character.CARDINAL)):
        draw(state, turn.seat, turn.income)
        return Next.MOVE
    return gain_gold(state, Event.INCOME, turn.seat, turn.income)


# The Merchant, the Alchemist and the Trader.


@kernel
def take_merchants_gold(state: State, rules: Rules) -> int:
    return gain_gold(state, Event.BONUS, state.table.turn.seat, rules.merchant_gold)


@kernel
def refund_alchemist(state: State) -> None:
    """At the end of the turn."""
    turn = state.table.turn
    if turn.character == Character.ALCHEMIST and turn.paid > 0:
        gain_gold(state, Event.REFUND, turn.seat, turn.paid)


@kernel
def free_for_trader(turn: Turn, rules: Rules) -> Mask:
    """The districts that use none of his builds."""
    return only_if(turn.character == Character.TRADER, rules.of_colour[Colour.GREEN])


# The Architect, the Navigator and the Scholar.


NAVIGATORS_GAIN = 4

# Architect


@kernel
def take_architects_cards(state: State, rules: Rules) -> int:
    draw(state, state.table.turn.seat, rules.architect_cards)
    return Next.MOVE


# Navigator, who cannot build


@kernel
def navigate(state: State, resource: int) -> int:
    seat = state.table.turn.seat
    if resource == Resource.GOLD:
        return gain_gold(state, Event.NAVIGATE, seat, NAVIGATORS_GAIN)
    draw(state, seat, NAVIGATORS_GAIN)
    return Next.MOVE


# Scholar


@kernel
def study(state: State) -> int:
    turn = state.table.turn
    secret = state.secrets[turn.seat]
    look_at_top(state, turn.seat, MOST_DRAWN)
    if secret.drawn_count == 1:
        return keep_studied(state, secret.drawn[0])
    turn.is_studying = True
    return ask_player(state, Decision.KEEP, drawn_kinds(secret))


@kernel
def keep_studied(state: State, district: District) -> int:
    turn = state.table.turn
    keep_drawn(state, turn.seat, district)
    shuffle_drawn_back(state, turn.seat)
    turn.is_studying = False
    return Next.MOVE


# The Warlord's attack, and what stands against it: the Bishop, a complete city and the Graveyard.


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
    set_off(state, rules, Trigger.DESTROYED, turn.victim, table.shown[turn.victim], district, turn.seat)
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


# The Diplomat and the Marshal. The Warlord has a file of his own.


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
    table: Table, rules: Rules, seat: Seat, district: District, is_beautified: bool, haunted_since: int
) -> None:
    """A Haunted City keeps the round in which it was built."""
    city = table.cities[seat]
    was_haunted = has_power(city, Power.HAUNTED_CITY)
    gain_district(table, rules, seat, district, is_beautified)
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
    completed = table.completed
    _take_over(table, rules, seat, wanted, is_wanted_beautified, their_date)
    _take_over(table, rules, owner, given, is_given_beautified, my_date)
    note_completed(state, rules, seat, completed)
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
    completed = table.completed
    _take_over(table, rules, seat, district, is_beautified, table.cities[owner].haunted_since)
    note_completed(state, rules, seat, completed)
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


# The Queen, the Artist and the Tax Collector.


QUEENS_GOLD = 3
ARTISTS_LIMIT = 2

# Queen


@kernel
def _is_beside_rank_4(table: Table, rules: Rules, seat: Seat) -> bool:
    if not has(table.revealed, Rank.FOUR):
        return False
    places = places_after(rules, table.shown_by[Rank.FOUR], seat)
    return places == 1 or places == rules.seats - 1


@kernel
def is_favoured(table: Table, rules: Rules) -> bool:
    return table.killed != Rank.FOUR and _is_beside_rank_4(table, rules, table.turn.seat)


@kernel
def take_favour(state: State, seat: Seat) -> int:
    return gain_gold(state, Event.FAVOUR, seat, QUEENS_GOLD)


@kernel
def take_late_favour(state: State, rules: Rules) -> None:
    """When a killed rank 4 is revealed, at the end of the round."""
    queen = state.table.shown_by[Rank.NINE]
    has_played = has(rules.in_cast, Character.QUEEN) and queen != NOBODY
    if has_played and _is_beside_rank_4(state.table, rules, queen):
        take_favour(state, queen)


# Artist


@kernel
def plain_districts(city: City) -> Mask:
    return city.cards.kinds & ~city.dearer


@kernel
def beautify(state: State, rules: Rules, district: District) -> int:
    table, turn = state.table, state.table.turn
    table.gold[turn.seat] -= 1
    add_artists_gold(table, rules, turn.seat, district)
    turn.beautified += 1
    turn.unused |= only_if(turn.beautified < ARTISTS_LIMIT, bit(Move.BEAUTIFY))
    note(state, Event.BEAUTIFY, (turn.seat, district))
    return Next.MOVE


# Tax Collector


@kernel
def pay_tax(state: State, rules: Rules, owner: Seat) -> None:
    """After any build, whether or not anyone holds him."""
    table, turn = state.table, state.table.turn
    is_exempt = turn.character == Character.TAX_COLLECTOR and owner == turn.seat
    if has(rules.in_cast, Character.TAX_COLLECTOR) and table.gold[owner] > 0 and not is_exempt:
        table.gold[owner] -= 1
        table.tax += 1
        note(state, Event.TAX, (owner, 1))


@kernel
def collect_tax(state: State) -> int:
    table, gold = state.table, state.table.tax
    table.tax = 0
    return gain_gold(state, Event.COLLECT, table.turn.seat, gold)
