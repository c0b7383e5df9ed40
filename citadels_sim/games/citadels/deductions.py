"""What a seat can work out about who holds which character.

A seat's own picks cut the draft into stretches. It knows exactly which characters left the pool in each
stretch, and how many picks each rival had there. Within a stretch it supposes that every way of sharing
them out is equally likely, given who has been revealed and which calls went unanswered.

After the Theater's swap, its two players know what changed hands. To a third, with two characters each,
either player is as likely as the other to hold any pick of theirs, which is not quite so once they reveal one.
"""

from citadels_sim.engine.bits import Mask, bit, count, has, lowest, members, only_if
from citadels_sim.engine.kernels import kernel
from citadels_sim.engine.lanes import Lanes, lanes, where
from citadels_sim.engine.machine import Seat
from citadels_sim.engine.memory import rarely
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.draft import is_drafting
from citadels_sim.games.citadels.rules.seats import places_after
from citadels_sim.games.citadels.state import Secret, Table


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
def _hidden_picks(table: Table, secret: Secret, rules: Rules, stretch: int, seat: Seat, known: Mask) -> float:
    """How many picks a rival had in a stretch, besides those that are known."""
    mine, theirs = (
        places_after(rules, table.first_picker, table.seat),
        places_after(rules, table.first_picker, seat),
    )
    picks_by_place = (
        rules.picks_from[mine][stretch] if stretch == secret.picks_begun else rules.picks_in[mine][stretch]
    )
    picks = float(picks_by_place[theirs])
    if theirs == rules.last_card_step:
        early = last_took_face_down(table, secret, rules, known)
        picks = early if stretch == 0 else 1 - early
    return picks - count(taken_in(table, secret, rules, stretch) & known)


@kernel
def _hidden_after_swap(table: Table, secret: Secret, rules: Rules, stretch: int, seat: Seat) -> float:
    """How many hidden characters of a stretch one of the Theater's two players holds."""
    partner = lowest(table.swapped & ~bit(seat))
    if partner == table.seat:
        return _hidden_picks(table, secret, rules, stretch, seat, table.shown[seat] | secret.got)
    from_partner = _hidden_picks(table, secret, rules, stretch, partner, table.shown[seat])
    if secret.picks_begun == 1:
        return from_partner
    own = _hidden_picks(table, secret, rules, stretch, seat, table.shown[partner])
    unshown, partners_unshown = 2 - count(table.shown[seat]), 2 - count(table.shown[partner])
    return (own + from_partner) * unshown / max(1, unshown + partners_unshown)


@kernel
def _chance_in(table: Table, secret: Secret, rules: Rules, stretch: int, seats: Mask, by_gold: bool) -> float:
    """The chance that one of some rivals holds any given hidden character of a stretch."""
    held = 0.0
    for seat in members(seats & ~table.swapped):
        held += _hidden_picks(table, secret, rules, stretch, seat, table.shown[seat]) * _weight(
            table, seat, by_gold
        )
    if rarely(table.swapped != 0):
        for seat in members(seats & table.swapped):
            held += _hidden_after_swap(table, secret, rules, stretch, seat) * _weight(table, seat, by_gold)
    is_on_offer = (stretch == secret.picks_begun) & is_drafting(table, rules)  # so one is about to be mine
    return held / max(1, count(_hidden(table, secret, taken_in(table, secret, rules, stretch))) - is_on_offer)


@kernel
def _surely_held(table: Table, secret: Secret, seat: Seat) -> Mask:
    return table.shown[seat] | only_if(has(table.swapped, seat), secret.gave)


@kernel
def chances_held(table: Table, secret: Secret, rules: Rules, seats: Mask, by_gold: bool, first: int) -> Lanes:
    """For each character from the `first`, the chance that one of some rivals holds it, or that times their gold."""
    chances = lanes(0)
    for seat in members(seats):
        chances = where(_surely_held(table, secret, seat) >> first, _weight(table, seat, by_gold), chances)
    for stretch in range(secret.picks_begun + 1):
        hidden = _hidden(table, secret, taken_in(table, secret, rules, stretch)) >> first
        if first == 0 or hidden:
            chances = where(hidden, _chance_in(table, secret, rules, stretch, seats, by_gold), chances)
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
