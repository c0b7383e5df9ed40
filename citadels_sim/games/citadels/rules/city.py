"""A city: its districts' prices and bonuses, and its score."""

from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import MAX_CARDS, MAX_COST, Duplicates, Rules, TieBreak
from citadels_sim.games.citadels.rules.player import put_under
from citadels_sim.games.citadels.rules.triggers import actions_of, for_everyone, is_used, size_by_effects
from citadels_sim.games.citadels.state import OUT_OF_REACH, City, State, Table
from citadels_sim.games.citadels.words import (
    COLOURS,
    Colour,
    District,
    Move,
    Power,
    Trigger,
)
from citadels_sim.kit import (
    Pile,
    Status,
    below,
    bit,
    count,
    end_game,
    has,
    kernel,
    lowest,
    members,
    note,
)
from citadels_sim.kit.advanced import (
    NOBODY,
    Mask,
    Seat,
    add,
    clockwise,
    cold_kernel,
    highest,
    largest,
    mask_of,
    only_if,
    places_of,
    rarely,
    remove,
    smallest,
)

SCORING_POWERS = mask_of([Power.BASILICA, Power.CAPITOL, Power.IVORY_TOWER, Power.MUSEUM, Power.WISHING_WELL])
_CAPITOL_DISTRICTS, _CAPITOL_POINTS = 3, 3
_IVORY_TOWER_POINTS = 5
_STATUE_POINTS = 5


@cold_kernel
def best_bonuses(table: Table, rules: Rules, city: City, may_haunt: bool) -> int:
    """Those that depend on the city alone, with the bonus for colours, and any Haunted Quarter at its best."""
    best = _for_colours(city, rules, Colour.PURPLE)
    if may_haunt and has(city.powers, Power.HAUNTED_CITY):
        for colour in range(Colour.PURPLE):
            best = max(best, _for_colours(city, rules, colour))
    museum = only_if(has(city.powers, Power.MUSEUM), table.exhibits)
    return best + museum + (_odd_costs(city, rules) if has(city.powers, Power.BASILICA) else 0)


@kernel
def _for_colours(city: City, rules: Rules, haunting: int) -> int:
    """With one purple district counted in the colour `haunting`."""
    fewest, most = MAX_CARDS, 0
    purples = city.of_colour[Colour.PURPLE] - (haunting != Colour.PURPLE)
    for colour in range(COLOURS):
        districts = purples if colour == Colour.PURPLE else city.of_colour[colour] + (colour == haunting)
        fewest, most = min(fewest, districts), max(most, districts)
    return (
        only_if(fewest > 0, rules.colour_bonus)
        + only_if(has(city.powers, Power.CAPITOL) and most >= _CAPITOL_DISTRICTS, _CAPITOL_POINTS)
        + only_if(has(city.powers, Power.IVORY_TOWER) and purples == 1, _IVORY_TOWER_POINTS)
        + only_if(has(city.powers, Power.WISHING_WELL), purples)
    )


@kernel
def _odd_costs(city: City, rules: Rules) -> int:
    odd = 0
    for district in members(city.cards.kinds):
        beautified = city.beautified.copies[district]
        odd += city.cards.copies[district] - beautified if rules.cost[district] & 1 else beautified
    return odd


@kernel
def _vault_points(hand: Pile, rules: Rules) -> int:
    vaults = hand.kinds & rules.with_power[Power.SECRET_VAULT]
    if vaults and not rules.vaults_stack:
        return rules.value[lowest(vaults)]
    points = 0
    for vault in members(vaults):
        points += int(rules.value[vault]) * hand.copies[vault]
    return points


@kernel
def final_bonuses(state: State, rules: Rules, seat: Seat) -> int:
    """Those that depend on the purse, the hand and the crown."""
    table, powers = state.table, state.table.cities[seat].powers
    return (
        only_if(has(powers, Power.IMPERIAL_TREASURY), table.gold[seat])
        + only_if(has(powers, Power.MAP_ROOM), table.hand_size[seat])
        + only_if(has(powers, Power.STATUE) and table.crown == seat, _STATUE_POINTS)
        + _vault_points(state.secrets[seat].hand, rules)
    )


# What districts cost, and what rank 8 may touch and pays, with the Keep, Great Wall and Artist's gold.


@kernel
def safe_from_rank_8(table: Table) -> Mask:
    return table.completed | table.protected


@kernel
def dearest_of(rules: Rules, districts: Mask) -> int:
    """The highest cost, or 0 if there are none."""
    return only_if(districts != 0, rules.cost[highest(districts | 1)])


@kernel
def payable_with(rules: Rules, gold: int) -> Mask:
    return rules.costing_up_to[min(gold, MAX_COST)]


@kernel
def cost_in(city: City, rules: Rules, district: District) -> int:
    return rules.cost[district] + has(city.dearer, district)


@kernel
def costing_at_most(city: City, rules: Rules, gold: int) -> Mask:
    """With the Artist's gold. The limit may be negative."""
    plain = only_if(gold >= 0, payable_with(rules, max(gold, 0)))
    dearer = only_if(gold >= 1, payable_with(rules, max(gold - 1, 0)))
    return plain & ~city.dearer | dearer & city.dearer


@kernel
def targets_in(city: City, rules: Rules) -> Mask:
    return city.cards.kinds & ~rules.with_power[Power.KEEP]


@kernel
def walled_in(city: City, rules: Rules) -> Mask:
    """The districts that a Great Wall makes dearer: all but itself, unless there is a second."""
    walls = city.cards.kinds & rules.with_power[Power.GREAT_WALL]
    if not walls:
        return 0
    stands_alone = count(walls) == 1 and city.cards.copies[lowest(walls)] == 1
    return city.cards.kinds & ~only_if(stands_alone, walls)


@kernel
def destroy_price(city: City, rules: Rules, district: District) -> int:
    price = rules.beautified_price[district] if has(city.dearer, district) else rules.base_price[district]
    return price + has(walled_in(city, rules), district)


@kernel
def least_price(city: City, rules: Rules) -> int:
    raised = city.dearer | walled_in(city, rules)
    if not rarely(raised != 0):
        return min(smallest(rules.base_price, targets_in(city, rules)), OUT_OF_REACH)
    least = OUT_OF_REACH
    for district in members(targets_in(city, rules)):
        least = min(least, destroy_price(city, rules, district))
    return least


# What a city is worth, what it earns, and what may be built in it.


_TOO_MANY_FOR_A_MONUMENT = 5


@kernel
def has_power(city: City, power: int) -> bool:
    """Two copies of a power do not stack."""
    return has(city.powers, power)


@kernel
def cards_in(table: Table, seat: Seat) -> int:
    """A city's districts, with a Monument as one."""
    return table.districts[seat] - has_power(table.cities[seat], Power.MONUMENT)


@kernel
def names_taken(city: City, rules: Rules) -> Mask:
    """What the rule against duplicates keeps out of a city. A Quarry lifts that only for building."""
    return only_if(rules.duplicates == Duplicates.FORBIDDEN, city.cards.kinds)


@kernel
def unbuildable(table: Table, rules: Rules, seat: Seat) -> Mask:
    is_too_large = cards_in(table, seat) >= _TOO_MANY_FOR_A_MONUMENT
    return rules.with_power[Power.SECRET_VAULT] | only_if(is_too_large, rules.with_power[Power.MONUMENT])


@kernel
def allowed_in(city: City, hand: Pile) -> Mask:
    """The cards of a hand that may be built in this city."""
    return hand.kinds & ~city.barred


@kernel
def colours_shown(city: City, may_haunt: bool) -> int:
    """A Haunted City that changes colour is no longer purple, so it helps only beside another purple."""
    if rarely(may_haunt & has_power(city, Power.HAUNTED_CITY)) and city.of_colour[Colour.PURPLE] > 1:
        return min(COLOURS, count(city.colours) + 1)
    return count(city.colours)


@kernel
def update_score(table: Table, rules: Rules, seat: Seat, may_haunt: bool) -> None:
    """Effects may take points away, but no score is below 0."""
    city = table.cities[seat]
    bonuses = only_if(colours_shown(city, may_haunt) == COLOURS, rules.colour_bonus)
    if rarely(city.powers & SCORING_POWERS != 0):
        bonuses = best_bonuses(table, rules, city, may_haunt)
    if has(table.completed, seat):
        bonuses += rules.first_bonus if table.first_finisher == seat else rules.finish_bonus
    table.scores[seat] = max(city.value + city.points + bonuses, 0)


@kernel
def add_to_city(table: Table, rules: Rules, seat: Seat, district: District) -> None:
    city = table.cities[seat]
    add(city.cards, district)
    city.dearer &= ~bit(district)
    _take_stock(table, rules, seat, district, 1)
    city.colours |= bit(rules.colour[district])
    if not has(rules.special, district):
        price = rules.base_price[district] + has_power(city, Power.GREAT_WALL)
        table.least_price[seat] = min(table.least_price[seat], price)
    else:
        if has(rules.powers[district], Power.HAUNTED_CITY) and not has_power(city, Power.HAUNTED_CITY):
            city.haunted_since = table.round_number
        _review_powers(table, rules, seat, district)
    if rarely(table.districts[seat] >= rules.city_size) and not is_used(rules, Trigger.ALWAYS):
        _complete(table, seat)
    review_city(table, rules, seat)


@kernel
def _complete(table: Table, seat: Seat) -> None:
    table.completed |= bit(seat)
    if table.first_finisher == NOBODY:
        table.first_finisher = seat


@kernel
def city_size(table: Table, rules: Rules) -> int:
    """The districts that complete a city."""
    return rules.city_size + table.size_change


@cold_kernel
def resize_cities(table: Table, rules: Rules, first: Seat) -> None:
    """Where effects set the size of a city, this takes the place of the test in `add_to_city`."""
    table.size_change = size_by_effects(table, rules) - rules.city_size
    for place in range(rules.seats):
        seat = clockwise(rules, first, place)
        if table.districts[seat] >= city_size(table, rules):
            _complete(table, seat)
            update_score(table, rules, seat, True)


@cold_kernel
def add_artists_gold(table: Table, rules: Rules, seat: Seat, district: District) -> None:
    city = table.cities[seat]
    add(city.beautified, district)
    city.value += 1
    _review_artists_gold(city, district)
    table.least_price[seat] = least_price(city, rules)
    update_score(table, rules, seat, True)


@kernel
def _review_artists_gold(city: City, district: District) -> None:
    is_on_all = 0 < city.beautified.copies[district] == city.cards.copies[district]
    city.dearer = city.dearer & ~bit(district) | only_if(is_on_all, bit(district))


@kernel
def review_city(table: Table, rules: Rules, seat: Seat) -> None:
    """Work out what may not be built in it, what new characters would earn there, and its score."""
    city = table.cities[seat]
    city.barred = names_taken(city, rules)
    if rarely(rules.is_extended):
        duplicates = only_if(not has_power(city, Power.QUARRY), city.barred)
        city.barred = duplicates | unbuildable(table, rules, seat)
        for rank in members(rules.new_earners):
            colour = rules.income_colour[rank]
            has_school = has_power(city, Power.SCHOOL_OF_MAGIC) & (colour != Colour.PURPLE)
            table.income[seat][rank] = city.of_colour[colour] + has_school
    update_score(table, rules, seat, True)


@kernel
def remove_from_city(table: Table, rules: Rules, seat: Seat, district: District) -> None:
    city, colour = table.cities[seat], rules.colour[district]
    remove(city.cards, district)
    if rarely(has(city.beautified.kinds, district)):
        if has(city.dearer, district):
            remove(city.beautified, district)
            city.value -= 1
        _review_artists_gold(city, district)
    _take_stock(table, rules, seat, district, -1)
    city.colours &= ~only_if(city.of_colour[colour] == 0, bit(colour))
    _review_powers(table, rules, seat, district)
    review_city(table, rules, seat)


@kernel
def _take_stock(table: Table, rules: Rules, seat: Seat, district: District, change: int) -> None:
    """Bring a city's counts up to date, after one district came or went."""
    city, colour = table.cities[seat], rules.colour[district]
    table.districts[seat] += change
    table.income[seat][rules.taxed_by[colour]] += change
    city.value += change * rules.value[district]
    city.of_colour[colour] += change


@kernel
def _review_powers(table: Table, rules: Rules, seat: Seat, district: District) -> None:
    """Work out afresh all that a district's powers bear on, after it came or went."""
    city = table.cities[seat]
    for power in members(rules.powers[district] & ~bit(Power.NONE)):
        stands = city.cards.kinds & rules.with_power[power] != 0
        if power == Power.MONUMENT:
            table.districts[seat] += int(stands) - int(has_power(city, Power.MONUMENT))
        city.powers = city.powers & ~bit(power) | only_if(stands, bit(power))
        if power == Power.SCHOOL_OF_MAGIC:
            for taxed in range(Colour.PURPLE):
                table.income[seat][rules.taxed_by[taxed]] = city.of_colour[taxed] + stands
    city.moves = only_if(has_power(city, Power.LABORATORY), bit(Move.LABORATORY))
    city.moves |= only_if(has_power(city, Power.SMITHY), bit(Move.SMITHY))
    city.moves |= only_if(has_power(city, Power.ARMORY), bit(Move.ARMORY))
    city.moves |= only_if(has_power(city, Power.MUSEUM), bit(Move.MUSEUM))
    city.moves |= actions_of(city, rules)
    table.least_price[seat] = least_price(city, rules)


# Districts that come and go in play, with all that follows from it.


@kernel
def gain_district(
    table: Table, rules: Rules, owner: Seat, district: District, has_artists_gold: bool
) -> None:
    add_to_city(table, rules, owner, district)
    if has_artists_gold:
        add_artists_gold(table, rules, owner, district)
    if not has(rules.early_income, table.turn.character):
        table.turn.income = table.income[table.turn.seat][table.called]


@kernel
def note_completed(state: State, rules: Rules, owner: Seat, before: Mask) -> None:
    """Once every district that a move shifts has come to its city, or left it."""
    if is_used(rules, Trigger.ALWAYS):
        log = state.log
        resize_cities(state.table, rules, owner)
        state.log = log  # as in `fire`
    for place in range(rules.seats if state.log else 0):
        if has(state.table.completed & ~before, clockwise(rules, owner, place)):
            note(state, Event.COMPLETE, (clockwise(rules, owner, place),))


@kernel
def lose_district(table: Table, rules: Rules, owner: Seat, district: District) -> bool:
    """Returns whether it had the Artist's gold."""
    turn, has_artists_gold = table.turn, has(table.cities[owner].dearer, district)
    income_before = table.income[turn.seat][table.called]
    remove_from_city(table, rules, owner, district)
    # Early income never counted a district built this turn, and of two copies the newer one falls.
    if not (has(rules.early_income, turn.character) and has(turn.built, district)):
        turn.income -= income_before - table.income[turn.seat][table.called]
    return has_artists_gold


@kernel
def tear_down(state: State, rules: Rules, owner: Seat, district: District) -> None:
    """Where the card itself goes is up to the caller."""
    lose_district(state.table, rules, owner, district)
    if rarely(has(rules.powers[district], Power.MUSEUM)):
        _empty_museum(state, rules)
    note_completed(state, rules, owner, state.table.completed)


@kernel
def _empty_museum(state: State, rules: Rules) -> None:
    for seat in range(rules.seats):
        tucked = state.secrets[seat].tucked
        while tucked.kinds:
            put_under(state, lowest(tucked.kinds))
            remove(tucked, lowest(tucked.kinds))
        state.table.tucked[seat] = 0
    state.table.exhibits = 0


# Who leads, and who wins.


_TIE_BREAKS = len(TieBreak)


@kernel
def top_scorers(table: Table, seats: Mask) -> Mask:
    return seats & places_of(table.scores, largest(table.scores, seats))


@kernel
def _standing(table: Table, rules: Rules, seat: Seat, tie_break: int) -> int:
    city = table.cities[seat]
    if tie_break == TieBreak.DISTRICT_VALUE:
        return city.value
    if tie_break == TieBreak.GOLD:
        return table.gold[seat]
    if tie_break == TieBreak.LAST_RANK:
        return highest(table.shown[seat]) + 1 if table.shown[seat] else 0
    cost = 0
    for district in members(city.cards.kinds):
        cost += rules.cost[district] * city.cards.copies[district] + city.beautified.copies[district]
    return cost


@kernel
def _break_tie(table: Table, rules: Rules, tied: Mask, tie_break: int) -> Mask:
    top, ahead = -1, 0
    for seat in members(tied):
        standing = _standing(table, rules, seat, tie_break)
        if standing > top:
            top, ahead = standing, 0
        ahead |= only_if(standing == top, bit(seat))
    return ahead


@kernel
def score_game(state: State, rules: Rules) -> None:
    table = state.table
    for_everyone(state, rules, Trigger.END, 0)
    for seat in range(rules.seats):
        if rarely(rules.is_extended):
            table.cities[seat].points += final_bonuses(state, rules, seat)
        may_haunt = rules.haunted_last_round or table.cities[seat].haunted_since < table.round_number
        update_score(table, rules, seat, may_haunt)
    if table.first_finisher == NOBODY:
        end_game(state, Status.UNFINISHED, 0)
        return
    winners = top_scorers(table, below(rules.seats))
    for place in range(_TIE_BREAKS):
        if rules.tie_break[place] >= 0:
            winners = _break_tie(table, rules, winners, rules.tie_break[place])
    end_game(state, Status.FINISHED, winners)


@kernel
def note_halfway_leader(state: State, rules: Rules, builder: Seat) -> None:
    """Remember who leads when a city first has half its districts, for the metric `leader_wins`."""
    districts = only_if(not state.tally.is_past_halfway, state.table.districts[builder])
    if rarely(2 * districts >= rules.city_size):
        leaders = top_scorers(state.table, below(rules.seats))
        state.tally.is_past_halfway = True
        state.tally.halfway_leader = lowest(leaders) if count(leaders) == 1 else NOBODY
