"""What a seat can work out about who holds which character.

A seat's own picks cut the draft into stretches. It knows exactly which characters left the pool in each
stretch, and how many picks each rival had there. Within a stretch it supposes that every way of sharing
them out is equally likely, given who has been revealed and which calls went unanswered.
"""

from citadels_sim.engine.bits import Mask, count, has, members
from citadels_sim.engine.kernels import kernel
from citadels_sim.engine.lanes import Lanes, lanes, where
from citadels_sim.engine.machine import Seat
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.draft import SEVENTH_PICK
from citadels_sim.games.citadels.rules.seats import clockwise, places_after
from citadels_sim.games.citadels.state import DRAFTING, Secret, Table
from citadels_sim.games.citadels.words import ALL_CHARACTERS


@kernel
def taken_in(table: Table, secret: Secret, stretch: int) -> Mask:
    """The characters that left the pool in a stretch. The latest stretch has all that were passed on."""
    if stretch == 0:
        return ALL_CHARACTERS & ~table.face_up & ~secret.offered[0]
    if stretch == 1:
        return secret.passed[0] & ~secret.offered[1]
    return secret.passed[1]


@kernel
def seventh_took_face_down(table: Table, secret: Secret, rules: Rules) -> float:
    """The chance that the seventh player kept the first face-down card, as an earlier player sees it."""
    shown = table.shown[clockwise(rules, table.first_picker, SEVENTH_PICK)]
    before, after = taken_in(table, secret, 0), taken_in(table, secret, 1)
    if shown & before or table.unanswered & after:
        return 1.0
    if shown & after or table.unanswered & before:
        return 0.0
    return 0.5


@kernel
def _hidden(table: Table, taken: Mask) -> Mask:
    return taken & ~table.unanswered & ~table.revealed


@kernel
def _weight(table: Table, seat: Seat, by_gold: bool) -> float:
    return float(table.gold[seat]) if by_gold else 1.0


@kernel
def _chance_in(table: Table, secret: Secret, rules: Rules, stretch: int, seats: Mask, by_gold: bool) -> float:
    """The chance that one of some rivals holds any given hidden character of a stretch."""
    taken, mine = taken_in(table, secret, stretch), places_after(rules, table.first_picker, table.seat)
    is_latest = stretch == secret.picks_begun
    picks_by_place = rules.picks_from[mine][stretch] if is_latest else rules.picks_in[mine][stretch]
    hidden_picks = 0.0
    for seat in members(seats):
        theirs = places_after(rules, table.first_picker, seat)
        picks = float(picks_by_place[theirs])
        if theirs == SEVENTH_PICK:
            early = seventh_took_face_down(table, secret, rules)
            picks = early if stretch == 0 else 1 - early
        hidden_picks += (picks - count(taken & table.shown[seat])) * _weight(table, seat, by_gold)
    is_on_offer = is_latest & (table.called == DRAFTING)  # and then one of them is about to be mine
    return hidden_picks / max(1, count(_hidden(table, taken)) - is_on_offer)


@kernel
def chances_held(table: Table, secret: Secret, rules: Rules, seats: Mask, by_gold: bool) -> Lanes:
    """For each character, the chance that one of some rivals holds it, or that times the holder's gold."""
    chances = lanes(0)
    for seat in members(seats):
        chances = where(table.shown[seat], _weight(table, seat, by_gold), chances)
    for stretch in range(secret.picks_begun + 1):
        hidden = _hidden(table, taken_in(table, secret, stretch))
        chances = where(hidden, _chance_in(table, secret, rules, stretch, seats, by_gold), chances)
    return chances


@kernel
def chance_held(table: Table, secret: Secret, rules: Rules, seats: Mask, character: int) -> float:
    """The same chance, for one character."""
    if has(table.revealed, character):
        return 1.0 if has(seats, table.shown_by[character]) else 0.0
    stretch = has(secret.offered[0], character) + has(secret.offered[1], character)
    if not has(_hidden(table, taken_in(table, secret, stretch)), character):
        return 0.0
    return _chance_in(table, secret, rules, stretch, seats, False)
