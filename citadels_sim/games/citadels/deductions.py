"""What a seat can work out about who holds which character.

A seat's own picks cut the draft into stretches. It knows exactly which characters left the pool in each
stretch, and how many picks each rival had there. Within a stretch it supposes that every way of sharing
them out is equally likely, given who has been revealed and which calls went unanswered.

After the Theater's swap, its two players know what changed hands. To a third, with two characters each,
either player is as likely as the other to hold any pick of theirs, which is not quite so once they reveal one.
"""

from typing import Any

from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.draft import is_drafting
from citadels_sim.games.citadels.state import Secret, Table
from citadels_sim.kit import bit, count, has, kernel, lowest, members
from citadels_sim.kit.advanced import LANES, Mask, Seat, VectorPair, places_after, rarely, vector, where


@kernel
def taken_in(table: Table, secret: Secret, rules: Rules, stretch: int) -> Mask:
    """The characters that left the pool in a stretch. The latest stretch has all that were passed on."""
    if stretch == 0:
        return rules.all_ranks & ~table.face_up & ~secret.offered[0]
    if stretch == 1:
        return secret.passed[0] & ~secret.offered[1]
    return secret.passed[1]


@kernel
def last_took_face_down(table: Table, secret: Secret, rules: Rules, picked: Mask) -> float:
    """The chance that a last player who was offered the first face-down card kept it, as an earlier one sees it.

    `picked` is that player's pick, if it is known.
    """
    before, after = taken_in(table, secret, rules, 0), taken_in(table, secret, rules, 1)
    if picked & before or table.unanswered & after:
        return 1.0
    if picked & after or table.unanswered & before:
        return 0.0
    return 0.5


@kernel
def _hidden(table: Table, secret: Secret, taken: Mask) -> Mask:
    return taken & ~table.unanswered & ~table.revealed & ~secret.got


@kernel
def _weight(table: Table, seat: Seat, by_gold: bool) -> float:
    return float(table.gold[seat]) if by_gold else 1.0


@kernel
def _picks_of(
    table: Table, secret: Secret, rules: Rules, stretch: int, picks: Any, seat: Seat, known: Mask
) -> float:
    """How many picks a rival had in a stretch. `picks` has them by place, and `known` is what they surely picked."""
    place = places_after(rules, table.first_picker, seat)
    theirs = float(picks[place])
    if rarely(place == rules.last_card_step):
        early = last_took_face_down(table, secret, rules, known)
        theirs = early if stretch == 0 else 1 - early
    return theirs


@kernel
def _hidden_after_swap(
    table: Table, secret: Secret, rules: Rules, stretch: int, picks: Any, seat: Seat
) -> float:
    """How many hidden characters of a stretch one of the Theater's two players holds."""
    partner, taken = lowest(table.swapped & ~bit(seat)), taken_in(table, secret, rules, stretch)
    if partner == table.seat:
        known = table.shown[seat] | secret.got
        return _picks_of(table, secret, rules, stretch, picks, seat, known) - count(taken & known)
    shown = table.shown[seat]
    hidden = _picks_of(table, secret, rules, stretch, picks, partner, shown) - count(taken & shown)
    if secret.picks_begun == 1:
        return hidden
    hidden += _picks_of(table, secret, rules, stretch, picks, seat, 0) - count(taken & table.shown[partner])
    unshown, partners_unshown = 2 - count(shown), 2 - count(table.shown[partner])
    return hidden * unshown / max(1, unshown + partners_unshown)


@kernel
def _chance_in(table: Table, secret: Secret, rules: Rules, stretch: int, seats: Mask, by_gold: bool) -> float:
    """The chance that one of some rivals holds any given hidden character of a stretch."""
    taken, mine = taken_in(table, secret, rules, stretch), places_after(rules, table.first_picker, table.seat)
    is_latest, held = stretch == secret.picks_begun, 0.0
    picks = rules.picks_from[mine][stretch] if is_latest else rules.picks_in[mine][stretch]
    for seat in members(seats & ~table.swapped):
        shown = table.shown[seat]
        hidden = _picks_of(table, secret, rules, stretch, picks, seat, shown) - count(taken & shown)
        held += hidden * _weight(table, seat, by_gold)
    if rarely(table.swapped != 0):
        for seat in members(seats & table.swapped):
            hidden = _hidden_after_swap(table, secret, rules, stretch, picks, seat)
            held += hidden * _weight(table, seat, by_gold)
    is_on_offer = is_latest & is_drafting(table, rules)  # and then one of them is about to be mine
    return held / max(1, count(_hidden(table, secret, taken)) - is_on_offer)


@kernel
def _set_chance(chances: VectorPair, characters: Mask, chance: float) -> VectorPair:
    return where(characters, chance, chances[0]), where(characters >> LANES, chance, chances[1])


@kernel
def chances_held(table: Table, secret: Secret, rules: Rules, seats: Mask, by_gold: bool) -> VectorPair:
    """For each character, the chance that one of some rivals holds it, or that times the holder's gold."""
    chances = vector(0), vector(0)
    for seat in members(seats):
        chances = _set_chance(chances, table.shown[seat], _weight(table, seat, by_gold))
    if rarely(secret.gave != 0) and seats & table.swapped:
        chances = _set_chance(chances, secret.gave, _weight(table, lowest(seats & table.swapped), by_gold))
    for stretch in range(secret.picks_begun + 1):
        hidden = _hidden(table, secret, taken_in(table, secret, rules, stretch))
        chances = _set_chance(chances, hidden, _chance_in(table, secret, rules, stretch, seats, by_gold))
    return chances


@kernel
def chance_held(table: Table, secret: Secret, rules: Rules, rank: int) -> float:
    """The chance that any rival holds one character."""
    if has(table.revealed | secret.gave, rank):
        return 0.0 if has(secret.characters, rank) else 1.0
    stretch = has(secret.offered[0], rank) + has(secret.offered[1], rank)
    if not has(_hidden(table, secret, taken_in(table, secret, rules, stretch)), rank):
        return 0.0
    return _chance_in(table, secret, rules, stretch, rules.rivals_of[table.seat], False)
