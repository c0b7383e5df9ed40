"""What scripts may read, and how a guide words it. Every feature sees only the table and the deciding seat's secret."""

from citadels_sim.games.citadels.deductions import chance_held, chances_held, taken_in
from citadels_sim.games.citadels.options import Duplicates, Rules
from citadels_sim.games.citadels.rules.building import (
    affordable,
    affordable_outright,
    buildable,
    pays_as_printed,
)
from citadels_sim.games.citadels.rules.city import (
    allowed_in,
    cards_in,
    city_size,
    colours_shown,
    dearest_of,
    destroy_price,
    has_power,
    payable_with,
    top_scorers,
)
from citadels_sim.games.citadels.rules.late_ranks import (
    exchangeable,
    giveable,
    offers_for,
    open_cities,
    seizable,
)
from citadels_sim.games.citadels.rules.player import copies_among
from citadels_sim.games.citadels.state import DRAFTING, OUT_OF_REACH, City, Decision, Secret, Table
from citadels_sim.games.citadels.words import COLOURS, NO_CARD, Character, Colour, District, Move, Power, Rank
from citadels_sim.kit import Features, bit, count, has, kernel, lowest, members
from citadels_sim.kit.advanced import (
    LANES,
    NOBODY,
    Mask,
    Seat,
    SimdVector,
    VectorPair,
    highest,
    larger,
    largest,
    mask_of,
    only_if,
    places_after,
    places_of,
    rarely,
    select,
    smallest,
    vector,
    where,
)

FEATURES = Features()


@kernel
def my_city(table: Table) -> City:
    return table.cities[table.seat]


@kernel
def rivals(table: Table, rules: Rules) -> Mask:
    return rules.rivals_of[table.seat]


@kernel
def leading_rivals(table: Table, rules: Rules) -> Mask:
    """All who tie for it, so that no seat number breaks the tie."""
    return top_scorers(table, rivals(table, rules))


@kernel
def nearest_rivals(table: Table, rules: Rules) -> Mask:
    """Those with the most districts."""
    return rivals(table, rules) & places_of(table.districts, largest(table.districts, rivals(table, rules)))


@kernel
def districts_to_go(table: Table, rules: Rules, seat: Seat) -> int:
    return max(0, city_size(table, rules) - table.districts[seat])


@kernel
def playable_kinds(table: Table, secret: Secret) -> Mask:
    return allowed_in(my_city(table), secret.hand)


@kernel
def within_reach(table: Table) -> Mask:
    """The cities in which a Warlord with the deciding seat's gold could destroy something."""
    return open_cities(table, table.gold[table.seat])


@kernel
def is_my_turn(table: Table) -> bool:
    return (table.called != DRAFTING) & (table.turn.seat == table.seat)


@kernel
def within_means(table: Table, secret: Secret, rules: Rules) -> Mask:
    """The districts that the deciding seat can pay for without giving one up."""
    if not pays_as_printed(table, rules, table.seat):
        return affordable_outright(table, rules, table.seat, secret.hand.kinds)
    return payable_with(rules, table.gold[table.seat])


@kernel
def may_repeat(table: Table, rules: Rules) -> bool:
    """The deciding seat may build duplicates."""
    return (rules.duplicates == Duplicates.ALLOWED) | has_power(my_city(table), Power.QUARRY)


# Features of a character, with the draft's deductions.


of_character = FEATURES.vector_of("character")

_RANKS = tuple(range(1, LANES + 1))


@kernel
def _average_chances(table: Table, secret: Secret, rules: Rules, seats: Mask) -> VectorPair:
    low, high = chances_held(table, secret, rules, seats, False)
    return low / count(seats), high / count(seats)


@of_character
def rank(table: Table, secret: Secret, rules: Rules) -> VectorPair:
    """Its place in the order of calls, from 1."""
    return vector(_RANKS), vector(_RANKS) + LANES


@of_character
def earns(table: Table, secret: Secret, rules: Rules) -> VectorPair:
    """The income that it would bring you."""
    return vector(table.income[table.seat]), vector(table.income[table.seat][Rank.NINE])


@of_character
def rival_earns(table: Table, secret: Secret, rules: Rules) -> VectorPair:
    """The most income that it would bring any rival."""
    most, ninth = vector(0), 0
    for seat in members(rivals(table, rules)):
        most, ninth = larger(vector(table.income[seat]), most), max(table.income[seat][Rank.NINE], ninth)
    return most, vector(ninth)


@FEATURES.set_of("character")
def mine(table: Table, secret: Secret, rules: Rules) -> Mask:
    """You hold it."""
    return secret.characters


@kernel
def _within_pick_of(table: Table, secret: Secret, rules: Rules, seats: Mask) -> Mask:
    """The characters that these rivals can have picked, going only by whether they picked before or after you."""
    before, after = taken_in(table, secret, rules, 0), secret.passed[0]
    if secret.picks_begun > 1:  # then rivals pick on both sides of you
        return (before | after) & ~secret.characters
    found, my_place = 0, places_after(rules, table.first_picker, table.seat)
    for seat in members(seats):
        found |= select(places_after(rules, table.first_picker, seat) > my_place, after, before)
    return found


@FEATURES.set_of("character")
def face_up(table: Table, secret: Secret, rules: Rules) -> Mask:
    """It lies face up, so nobody holds it this round."""
    return table.face_up


@FEATURES.set_of("character")
def richest_may_hold(table: Table, secret: Secret, rules: Rules) -> Mask:
    """The richest rival, or one who ties for that, picked after you and you passed it on, or picked before you
    and it was neither face up nor offered to you."""
    others = rivals(table, rules)
    return _within_pick_of(table, secret, rules, others & places_of(table.gold, largest(table.gold, others)))


@FEATURES.set_of("character")
def leader_may_hold(table: Table, secret: Secret, rules: Rules) -> Mask:
    """The same, for the rival with the best score."""
    return _within_pick_of(table, secret, rules, leading_rivals(table, rules))


@of_character
def held_chance(table: Table, secret: Secret, rules: Rules) -> VectorPair:
    """The chance that a rival holds it this round, from what you saw in the draft and if rivals pick at
    random. For a character on offer, the chance if you pass it on."""
    return chances_held(table, secret, rules, rivals(table, rules), False)


@of_character
def leader_chance(table: Table, secret: Secret, rules: Rules) -> VectorPair:
    """The same chance, for the rival with the best score. Averaged over rivals who tie."""
    return _average_chances(table, secret, rules, leading_rivals(table, rules))


@of_character
def finisher_chance(table: Table, secret: Secret, rules: Rules) -> VectorPair:
    """The same chance, for the rival nearest to finishing. Averaged over rivals who tie."""
    return _average_chances(table, secret, rules, nearest_rivals(table, rules))


@of_character
def holder_gold(table: Table, secret: Secret, rules: Rules) -> VectorPair:
    """The gold that you can expect a rival who holds it to have, times the chance that one does."""
    return chances_held(table, secret, rules, rivals(table, rules), True)


# Features of a colour, for the Spy.


@FEATURES.of("colour")
def expected(table: Table, secret: Secret, rules: Rules, colour: int) -> float:
    """In `guess`, the cards of this colour to expect in the hand, if those that you have not seen are random."""
    other, kinds = table.turn.victim, rules.of_colour[colour]
    seen, seen_of_colour = secret.seen.cards, copies_among(secret.seen, kinds)
    unseen = rules.copies_of_colour[colour] - copies_among(secret.hand, kinds) - seen_of_colour
    all_unseen = rules.deck_size - table.hand_size[table.seat] - seen
    for seat in range(rules.seats):
        unseen -= table.cities[seat].of_colour[colour]
        all_unseen -= cards_in(table, seat)
    is_known = has(secret.watching, other)
    unknown = table.hand_size[other] - only_if(is_known, seen)
    return only_if(is_known, seen_of_colour) + unknown * unseen / max(1, all_unseen)


# Features of a district. All are 0 for the action `none`.


of_district = FEATURES.of("district")


_FROM_THE_HAND = mask_of(
    [
        Decision.BUILD,
        Decision.BUILD_NOW,
        Decision.REDRAW,
        Decision.LABORATORY,
        Decision.GIVE,
        Decision.SPEND,
        Decision.MUSEUM,
        Decision.DISCARD,
    ]
)
_FROM_A_RIVAL = mask_of([Decision.DESTROY, Decision.ACQUIRE, Decision.DEMOLISH])
_WORTH_A_SACRIFICE = 2  # points


@of_district
def cost(table: Table, secret: Secret, rules: Rules, district: District) -> int:
    """Gold to build it."""
    return rules.cost[district]


@of_district
def value(table: Table, secret: Secret, rules: Rules, district: District) -> int:
    """Its points."""
    return rules.value[district]


@of_district
def has_a_power(table: Table, secret: Secret, rules: Rules, district: District) -> bool:
    """It does something besides scoring."""
    return has(rules.special, district)


@of_district
def same_colour(table: Table, secret: Secret, rules: Rules, district: District) -> int:
    """Districts of its colour in your city."""
    return my_city(table).of_colour[rules.colour[district]]


@FEATURES.set_of("district")
def new_colour(table: Table, secret: Secret, rules: Rules) -> Mask:
    """Building it would raise your `colours`."""
    city = my_city(table)
    frees_haunting = only_if(city.of_colour[Colour.PURPLE] == 1, rules.of_colour[Colour.PURPLE])
    adds_haunting = rules.with_power[Power.HAUNTED_CITY]
    by_haunting = select(has_power(city, Power.HAUNTED_CITY), frees_haunting, adds_haunting)
    return only_if(colours_shown(city, True) < COLOURS, rules.not_of_colours[city.colours] | by_haunting)


@of_district
def dead(table: Table, secret: Secret, rules: Rules, district: District) -> bool:
    """This copy can never be built: a forbidden duplicate, of a district in your city or of another card in
    your hand, or a Monument that comes too late."""
    is_spare = secret.hand.copies[district] > has(_FROM_THE_HAND, table.decision)
    is_barred = has(my_city(table).barred & ~rules.with_power[Power.SECRET_VAULT], district)
    return is_barred | (is_spare & (not may_repeat(table, rules)))


@of_district
def price(table: Table, secret: Secret, rules: Rules, district: District) -> int:
    """In `destroy`, what the Warlord pays for it. Otherwise 0."""
    city = table.cities[table.turn.victim]
    return only_if(table.decision == Decision.DESTROY, destroy_price(city, rules, district))


@of_district
def prize(table: Table, secret: Secret, rules: Rules, district: District) -> int:
    """In `acquire`, its points, less those of the cheapest district that the Diplomat can give for it.
    Otherwise 0."""
    if table.decision != Decision.ACQUIRE or not has(secret.legal, district):
        return 0
    if table.turn.character != Character.DIPLOMAT:
        return rules.value[district]
    return rules.value[district] - rules.value[lowest(offers_for(table, rules, district))]


@of_district
def last_of_colour(table: Table, secret: Secret, rules: Rules, district: District) -> bool:
    """In `destroy`, `acquire` and `demolish`, it is its owner's only district of its colour."""
    city = table.cities[table.turn.victim]
    return has(_FROM_A_RIVAL, table.decision) & (city.of_colour[rules.colour[district]] == 1)


@FEATURES.set_of("district")
def wasteful(table: Table, secret: Secret, rules: Rules) -> Mask:
    """It is in your hand, you can pay for it only by giving up a district, and that gains under 2 points."""
    city, found = my_city(table), 0
    holds_necropolis = secret.hand.kinds & rules.with_power[Power.NECROPOLIS] != 0
    if not rarely(has_power(city, Power.FRAMEWORK) | holds_necropolis):
        return 0
    by_sacrifice = affordable(table, rules, table.seat, secret.hand.kinds) & ~within_means(
        table, secret, rules
    )
    for district in members(secret.hand.kinds & by_sacrifice):
        is_necropolis = has(rules.powers[district], Power.NECROPOLIS)
        frameworks = city.cards.kinds & rules.with_power[Power.FRAMEWORK]
        lost = lowest(city.cards.kinds if is_necropolis else frameworks)
        found |= only_if(rules.value[district] - rules.value[lost] < _WORTH_A_SACRIFICE, bit(district))
    return found


# Features of another player.


of_seat = FEATURES.vector_of("seat")


@FEATURES.set_of("seat")
def myself(table: Table, secret: Secret, rules: Rules) -> Mask:
    """It is your own seat."""
    return bit(table.seat)


@of_seat
def their_gold(table: Table, secret: Secret, rules: Rules) -> SimdVector:
    """Their gold."""
    return vector(table.gold)


@of_seat
def their_hand(table: Table, secret: Secret, rules: Rules) -> SimdVector:
    """Cards in their hand."""
    return vector(table.hand_size)


@of_seat
def their_score(table: Table, secret: Secret, rules: Rules) -> SimdVector:
    """Their score so far, with a Haunted City at its best."""
    return vector(table.scores)


@of_seat
def their_to_go(table: Table, secret: Secret, rules: Rules) -> SimdVector:
    """Districts that their city lacks to be complete."""
    return larger(0, city_size(table, rules) - vector(table.districts))


@of_seat
def their_price(table: Table, secret: Secret, rules: Rules) -> SimdVector:
    """The least that a Warlord with your gold would pay in their city, or 99 if he cannot hit it."""
    return where(within_reach(table), vector(table.least_price), OUT_OF_REACH)


@FEATURES.of("seat")
def their_prize(table: Table, secret: Secret, rules: Rules, seat: Seat) -> int:
    """About the most points that the cast's Marshal or Diplomat could take from them with your gold and city."""
    if has(rules.in_cast, Character.MARSHAL):
        return dearest_of(rules, seizable(table, rules, table.seat, seat))
    if not has(rules.in_cast, Character.DIPLOMAT):
        return 0
    wanted, own = exchangeable(table, rules, table.seat, seat), giveable(table, rules, table.seat, seat)
    cheapest_own = dearest_of(rules, own & -own)
    payable = wanted & payable_with(rules, cheapest_own + table.gold[table.seat])
    return max(0, dearest_of(rules, payable) - cheapest_own)


@FEATURES.of("seat")
def their_place(table: Table, secret: Secret, rules: Rules, seat: Seat) -> int:
    """How many seats clockwise from you they sit."""
    return places_after(rules, table.seat, seat)


# Features of the position, for any decision.


feature = FEATURES.of_position

# The game


@feature
def players(table: Table, secret: Secret, rules: Rules) -> int:
    """How many play."""
    return rules.seats


@feature
def round_number(table: Table, secret: Secret, rules: Rules) -> int:
    """The round, from 1."""
    return table.round_number


@feature
def last_round(table: Table, secret: Secret, rules: Rules) -> bool:
    """A city is complete, so this round is the last."""
    return table.first_finisher != NOBODY


@feature
def deck_size(table: Table, secret: Secret, rules: Rules) -> int:
    """Cards in the deck."""
    return table.deck_size


@feature
def draft_place(table: Table, secret: Secret, rules: Rules) -> int:
    """How many players pick before you this round."""
    return places_after(rules, table.first_picker, table.seat)


@feature
def tax_pot(table: Table, secret: Secret, rules: Rules) -> int:
    """The gold that waits for the Tax Collector."""
    return table.tax


# You


@feature
def gold(table: Table, secret: Secret, rules: Rules) -> int:
    """Your gold."""
    return table.gold[table.seat]


@feature
def score(table: Table, secret: Secret, rules: Rules) -> int:
    """Your score so far, with a Haunted City at its best."""
    return table.scores[table.seat]


@feature
def districts(table: Table, secret: Secret, rules: Rules) -> int:
    """Districts in your city. A Monument counts as two."""
    return table.districts[table.seat]


@feature
def to_go(table: Table, secret: Secret, rules: Rules) -> int:
    """Districts that your city lacks to be complete."""
    return districts_to_go(table, rules, table.seat)


@feature
def colours(table: Table, secret: Secret, rules: Rules) -> int:
    """Colours in your city, with a Haunted City at its best."""
    return colours_shown(my_city(table), True)


@feature
def has_crown(table: Table, secret: Secret, rules: Rules) -> bool:
    """You hold the crown."""
    return table.crown == table.seat


@feature
def has_library(table: Table, secret: Secret, rules: Rules) -> bool:
    """Your city has a Library."""
    return has_power(my_city(table), Power.LIBRARY)


@feature
def has_observatory(table: Table, secret: Secret, rules: Rules) -> bool:
    """Your city has an Observatory."""
    return has_power(my_city(table), Power.OBSERVATORY)


# Your hand


@feature
def hand_size(table: Table, secret: Secret, rules: Rules) -> int:
    """Cards in your hand."""
    return table.hand_size[table.seat]


@feature
def playable(table: Table, secret: Secret, rules: Rules) -> int:
    """Cards in your hand that you could build, given the gold. Forbidden duplicates do not count."""
    kinds = playable_kinds(table, secret)
    return copies_among(secret.hand, kinds) if rarely(may_repeat(table, rules)) else count(kinds)


@feature
def dead_cards(table: Table, secret: Secret, rules: Rules) -> int:
    """Cards in your hand that are not `playable`, other than the Secret Vault."""
    has_vault = secret.hand.kinds & rules.with_power[Power.SECRET_VAULT] != 0
    return table.hand_size[table.seat] - playable(table, secret, rules) - has_vault


@feature
def dearest(table: Table, secret: Secret, rules: Rules) -> int:
    """The cost of your dearest playable card, or 0."""
    return dearest_of(rules, playable_kinds(table, secret))


@feature
def cheapest(table: Table, secret: Secret, rules: Rules) -> int:
    """The cost of your cheapest playable card, or 0."""
    kinds = playable_kinds(table, secret)
    return dearest_of(rules, kinds & -kinds)


@feature
def dearest_affordable(table: Table, secret: Secret, rules: Rules) -> int:
    """The cost of the dearest playable card that you can pay for without giving up a district, or 0."""
    return dearest_of(rules, playable_kinds(table, secret) & within_means(table, secret, rules))


@feature
def builds_in_reach(table: Table, secret: Secret, rules: Rules) -> int:
    """How many kinds of playable card you could pay for together, cheapest first, after gathering gold."""
    purse, builds = table.gold[table.seat] + rules.gather_gold, 0
    for district in members(playable_kinds(table, secret)):
        purse -= rules.cost[district]
        builds += purse >= 0
    return builds


# Your turn


@feature
def gathered(table: Table, secret: Secret, rules: Rules) -> bool:
    """You have gathered in the turn that you are taking."""
    return is_my_turn(table) & table.turn.has_gathered


@feature
def builds_left(table: Table, secret: Secret, rules: Rules) -> int:
    """Districts that you may still build in the turn that you are taking."""
    return only_if(is_my_turn(table), table.turn.builds_left)


@feature
def playing_architect(table: Table, secret: Secret, rules: Rules) -> bool:
    """You are taking the Architect's turn."""
    return is_my_turn(table) & (table.turn.character == Character.ARCHITECT)


@feature
def income(table: Table, secret: Secret, rules: Rules) -> int:
    """The income that you could take now."""
    return only_if(is_my_turn(table) & has(table.turn.unused, Move.INCOME), table.turn.income)


@feature
def income_can_grow(table: Table, secret: Secret, rules: Rules) -> bool:
    """Your dearest playable card is within your gold already, and building it would raise your income."""
    kinds = playable_kinds(table, secret)
    colour = rules.income_colour[max(0, table.called)]
    earners = rules.of_colour[colour] | rules.with_power[Power.SCHOOL_OF_MAGIC]
    dearest_kinds = kinds & rules.costing_the_same[highest(kinds | 1)]
    if not dearest_kinds & earners & payable_with(rules, table.gold[table.seat]):
        return False
    return builds_left(table, secret, rules) > 0 and not has(rules.early_income, table.turn.character)


@feature
def leader_price(table: Table, secret: Secret, rules: Rules) -> int:
    """The least that a Warlord with your gold would pay to hit a leading rival, or 99 if he cannot."""
    leaders = leading_rivals(table, rules) & within_reach(table)
    return min(smallest(table.least_price, leaders), OUT_OF_REACH)


@feature
def free_hit(table: Table, secret: Secret, rules: Rules) -> bool:
    """A Warlord could destroy a rival's district for nothing."""
    return open_cities(table, 0) & rivals(table, rules) != 0


@feature
def threat_chance(table: Table, secret: Secret, rules: Rules) -> float:
    """The chance that the called character has the Blackmailer's real threat, as far as you know."""
    suspects = secret.real_threat if secret.real_threat else table.threats.suspects
    return 1 / count(suspects) if has(suspects, max(0, table.called)) else 0.0


@feature
def cards_due(table: Table, secret: Secret, rules: Rules) -> int:
    """The cards that the Abbot has asked for so far, while he declares his income."""
    return table.turn.cards_due


@feature
def owed(table: Table, secret: Secret, rules: Rules) -> int:
    """The gold that is still to pay for the district that is being built, or 0."""
    return only_if(table.turn.site != NO_CARD, table.turn.owed)


@feature
def only_wasteful(table: Table, secret: Secret, rules: Rules) -> bool:
    """All that you can build now is `wasteful`."""
    cards = wasteful(table, secret, rules)
    return cards != 0 and is_my_turn(table) and buildable(table, secret, rules) & ~cards == 0


# Your rivals


@feature
def lead(table: Table, secret: Secret, rules: Rules) -> int:
    """Your score less the best rival's."""
    return table.scores[table.seat] - largest(table.scores, rivals(table, rules))


@feature
def rival_to_go(table: Table, secret: Secret, rules: Rules) -> int:
    """Districts that the rival nearest to finishing lacks."""
    return max(0, city_size(table, rules) - largest(table.districts, rivals(table, rules)))


@feature
def rival_gold(table: Table, secret: Secret, rules: Rules) -> int:
    """The richest rival's gold."""
    return largest(table.gold, rivals(table, rules))


@feature
def rival_hand(table: Table, secret: Secret, rules: Rules) -> int:
    """Cards in the largest rival hand."""
    return largest(table.hand_size, rivals(table, rules))


@feature
def architect_threat(table: Table, secret: Secret, rules: Rules) -> bool:
    """A rival might finish as rank 7, such as the Architect: few districts to go, a card in hand and 4 gold."""
    found = False
    for seat in members(rivals(table, rules)):
        is_near = districts_to_go(table, rules, seat) <= rules.build_limit[Rank.SEVEN]
        found |= is_near & (table.hand_size[seat] > 0) & (table.gold[seat] >= 4)
    return found


@feature
def finisher_picks_later(table: Table, secret: Secret, rules: Rules) -> bool:
    """A rival who is nearest to finishing picks after you this round."""
    found = False
    for seat in members(nearest_rivals(table, rules)):
        found |= places_after(rules, table.first_picker, seat) > draft_place(table, secret, rules)
    return found


@feature
def best_prize(table: Table, secret: Secret, rules: Rules) -> int:
    """The largest `their_prize`."""
    best = 0
    for seat in members(rivals(table, rules)):
        best = max(best, their_prize(table, secret, rules, seat))
    return best


@feature
def assassin_chance(table: Table, secret: Secret, rules: Rules) -> float:
    """The Assassin's `held_chance`, or 0 if he is not in the cast."""
    return chance_held(table, secret, rules, Rank.ONE) if has(rules.in_cast, Character.ASSASSIN) else 0.0


@feature
def thief_chance(table: Table, secret: Secret, rules: Rules) -> float:
    """The Thief's `held_chance`, or 0 if he is not in the cast."""
    return chance_held(table, secret, rules, Rank.TWO) if has(rules.in_cast, Character.THIEF) else 0.0


# The features that a person can see or count at the table, and a guide's words. See `verbs/guide/wording.py`.


_MAY_HOLD = (
    "A rival who picked after you may hold any character that you passed on. One who picked before you may hold "
    "any that was neither face up nor offered to you. If rivals tie, count them all."
)
_PLAYABLE = (
    "A card is playable unless your city has that district. Copies count once, and gold does not matter."
)

PHRASES = {
    "round_number": "the round's number is {}",
    "last_round": "a city is complete|no city is complete",
    "draft_place": "you pick after {} rival(s)",
    "tax_pot": "the tax pot has {} gold",
    "gold": "you have {} gold",
    "to_go": "your city lacks {} district(s)",
    "colours": "your city has {} colour(s)",
    "has_crown": "you hold the crown|you do not hold the crown",
    "hand_size": "you hold {} card(s)",
    "playable": "you hold {} playable card(s)",
    "dearest": "your dearest playable card costs {}",
    "cheapest": "your cheapest playable card costs {}",
    "dearest_affordable": "the dearest card that you can pay for costs {}",
    "about playable": _PLAYABLE,
    **{
        f"about {name}": f"{_PLAYABLE} With no such card, count a cost of 0."
        for name in ("dearest", "cheapest", "dearest_affordable")
    },
    "gathered": "you have gathered|you have not gathered",
    "builds_left": "you may still build {} district(s)",
    "leader_price": "hitting the leading rival costs {} gold",
    "about leader_price": "Hitting the leading rival means destroying the cheapest district that you can in the "
    "rival city with the most points.",
    "free_hit": "a district can be destroyed for nothing|no district can be destroyed for nothing",
    "rival_to_go": "the largest rival city lacks {} district(s)",
    "rival_gold": "the richest rival has {} gold",
    "rival_hand": "the largest rival hand has {} card(s)",
    "rank": "rank",
    "earns": "that would earn you {} gold from your districts",
    "mine": "you hold|you do not hold",
    "face_up": "is face up|is not face up",
    "richest_may_hold": "the richest rival may hold|the richest rival cannot hold",
    "leader_may_hold": "the rival with most points may hold|the rival with most points cannot hold",
    "about richest_may_hold": _MAY_HOLD,
    "about leader_may_hold": _MAY_HOLD,
    "cost": "that costs {} gold",
    "has_a_power": "has a power|has no power",
    "new_colour": "adds a colour to your city|adds no colour to your city",
    "dead": "is a duplicate|is not a duplicate",
    "about dead": "A duplicate is a card of which you have another copy, in your city or your hand.",
    "last_of_colour": "is its city's last of a colour|is not its city's last of a colour",
    "myself": "is you|other than yourself",
    "their_gold": "with {} gold",
    "their_hand": "who holds {} card(s)",
    "their_score": "with {} point(s)",
    "their_to_go": "whose city lacks {} district(s)",
    "decision pick": "pick {character}",
    "decision set_aside": "set aside {character}",
    "decision keep": "keep {card}",
    "decision build": "build {district}",
    "decision kill": "kill {character}",
    "decision rob": "rob {character}",
    "decision swap": "swap hands with {player}",
    "decision redraw": "redraw {card}",
    "decision attack": "aim the Warlord at {player}",
    "decision destroy": "destroy {district}",
    "decision rescue": "buy back {district}",
    "decision laboratory": "give the Laboratory {card}",
    "repeats turn": "After each move, go back to the first of these rules.",
    "redraw none": "to put back no more cards in a redraw",
    "rescue none": "to leave the Graveyard unused",
    "move gold": "to gather gold",
    "move cards": "to gather cards",
    "move income": "to take income",
    "move bonus": "to take the Merchant's or Architect's bonus",
    "move redraw": "to redraw cards",
    "move swap": "to swap hands",
    "move end": "to end your turn",
    **{f"move {name}": f"to {name}" for name in ("build", "kill", "rob", "destroy")},
    **{f"move {name}": f"to use the {name.title()}" for name in ("laboratory", "smithy", "armory", "museum")},
    **{f"character {each.name.lower()}": f"the {each.name.title()}" for each in Character},
}
