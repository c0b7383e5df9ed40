"""Features that only the cards of the 2016 edition call for."""

from citadels_sim.engine.bits import Mask, bit, count, has, lowest, members, only_if
from citadels_sim.engine.kernels import kernel
from citadels_sim.engine.machine import Seat
from citadels_sim.engine.memory import rarely
from citadels_sim.engine.seats import places_after
from citadels_sim.games.citadels.characters.rank_8 import exchangeable, giveable, seizable
from citadels_sim.games.citadels.features.common import FEATURES, is_my_turn, my_city, rivals, within_means
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.building import affordable, buildable
from citadels_sim.games.citadels.rules.city import cards_in, has_power, payable_with
from citadels_sim.games.citadels.rules.deck import copies_among
from citadels_sim.games.citadels.rules.prices import dearest_of
from citadels_sim.games.citadels.state import Secret, Table
from citadels_sim.games.citadels.words import NO_CARD, Character, Power

_WORTH_A_SACRIFICE = 2  # points


@FEATURES.of_position
def tax_pot(table: Table, secret: Secret, rules: Rules) -> int:
    """The gold that waits for the Tax Collector."""
    return table.tax


@FEATURES.of_position
def threat_chance(table: Table, secret: Secret, rules: Rules) -> float:
    """The chance that the called character has the Blackmailer's real threat, as far as you know."""
    suspects = secret.real_threat if secret.real_threat else table.threats.suspects
    return 1 / count(suspects) if has(suspects, max(0, table.called)) else 0.0


@FEATURES.of_position
def cards_due(table: Table, secret: Secret, rules: Rules) -> int:
    """The cards that the Abbot has asked for so far, while he declares his income."""
    return table.turn.cards_due


@FEATURES.of_position
def owed(table: Table, secret: Secret, rules: Rules) -> int:
    """The gold that is still to pay for the district that is being built, or 0."""
    return only_if(table.turn.site != NO_CARD, table.turn.owed)


@FEATURES.set_of("district")
def wasteful(table: Table, secret: Secret, rules: Rules) -> Mask:
    """It is in your hand, you can pay for it only by giving up a district, and that gains under 2 points."""
    city, found = my_city(table), 0
    if not rarely(
        has_power(city, Power.FRAMEWORK) | (secret.hand.kinds & rules.with_power[Power.NECROPOLIS] != 0)
    ):
        return 0
    by_sacrifice = affordable(table, rules, table.seat) & ~within_means(table, rules)
    for district in members(secret.hand.kinds & by_sacrifice):
        is_necropolis = rules.power[district] == Power.NECROPOLIS
        lost = lowest(
            city.cards.kinds if is_necropolis else city.cards.kinds & rules.with_power[Power.FRAMEWORK]
        )
        found |= only_if(rules.value[district] - rules.value[lost] < _WORTH_A_SACRIFICE, bit(district))
    return found


@FEATURES.of_position
def only_wasteful(table: Table, secret: Secret, rules: Rules) -> bool:
    """All that you can build now is `wasteful`."""
    cards = wasteful(table, secret, rules)
    return cards != 0 and is_my_turn(table) and buildable(table, secret, rules) & ~cards == 0


@kernel
def _prize(table: Table, rules: Rules, owner: Seat) -> int:
    if has(rules.in_cast, Character.MARSHAL):
        return dearest_of(rules, seizable(table, rules, table.seat, owner))
    if not has(rules.in_cast, Character.DIPLOMAT):
        return 0
    wanted, own = exchangeable(table, rules, table.seat, owner), giveable(table, rules, table.seat, owner)
    cheapest_own = dearest_of(rules, own & -own)
    return max(
        0,
        dearest_of(rules, wanted & payable_with(rules, cheapest_own + table.gold[table.seat])) - cheapest_own,
    )


@FEATURES.of("seat")
def their_prize(table: Table, secret: Secret, rules: Rules, seat: Seat) -> int:
    """About the most points that the cast's Marshal or Diplomat could take from them with your gold and city."""
    return _prize(table, rules, seat)


@FEATURES.of_position
def best_prize(table: Table, secret: Secret, rules: Rules) -> int:
    """The largest `their_prize`."""
    best = 0
    for seat in members(rivals(table, rules)):
        best = max(best, _prize(table, rules, seat))
    return best


@FEATURES.of("seat")
def their_place(table: Table, secret: Secret, rules: Rules, seat: Seat) -> int:
    """How many seats clockwise from you they sit."""
    return places_after(rules, table.seat, seat)


@FEATURES.of("colour")
def expected(table: Table, secret: Secret, rules: Rules, colour: int) -> float:
    """In `guess`, the cards of this colour to expect in the hand, if those that you have not seen are random."""
    other, kinds = table.turn.victim, rules.of_colour[colour]
    unseen = (
        rules.copies_of_colour[colour] - copies_among(secret.hand, kinds) - copies_among(secret.seen, kinds)
    )
    seen = copies_among(secret.seen, secret.seen.kinds)
    all_unseen = rules.deck_size - table.hand_size[table.seat] - seen
    for seat in range(rules.seats):
        unseen -= table.cities[seat].of_colour[colour]
        all_unseen -= cards_in(table, seat)
    is_known = has(secret.watching, other)
    unknown = table.hand_size[other] - only_if(is_known, seen)
    return only_if(is_known, copies_among(secret.seen, kinds)) + unknown * unseen / max(1, all_unseen)
