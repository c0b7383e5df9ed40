"""Features of a colour, for the Spy."""

from citadels_sim.games.citadels.features.common import FEATURES
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.city import cards_in
from citadels_sim.games.citadels.rules.deck import copies_among
from citadels_sim.games.citadels.state import Secret, Table
from citadels_sim.jit.bits import has, only_if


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
