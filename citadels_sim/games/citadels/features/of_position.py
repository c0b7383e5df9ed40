"""Features of the position, for any decision."""

from citadels_sim.engine.components.seats import places_after
from citadels_sim.engine.machine import NOBODY
from citadels_sim.games.citadels.characters.warlord import open_cities
from citadels_sim.games.citadels.deductions import chance_held
from citadels_sim.games.citadels.features.common import (
    FEATURES,
    districts_to_go,
    is_my_turn,
    leading_rivals,
    may_repeat,
    my_city,
    nearest_rivals,
    playable_kinds,
    rivals,
    within_means,
    within_reach,
)
from citadels_sim.games.citadels.features.of_districts import wasteful
from citadels_sim.games.citadels.features.of_seats import their_prize
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.building import buildable
from citadels_sim.games.citadels.rules.city import colours_shown, has_power
from citadels_sim.games.citadels.rules.deck import copies_among
from citadels_sim.games.citadels.rules.prices import dearest_of, payable_with
from citadels_sim.games.citadels.state import OUT_OF_REACH, Secret, Table
from citadels_sim.games.citadels.words import NO_CARD, Character, Move, Power, Rank
from citadels_sim.jit.bits import count, has, highest, members, only_if
from citadels_sim.jit.memory import largest, rarely, smallest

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
    return max(0, rules.city_size - largest(table.districts, rivals(table, rules)))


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
