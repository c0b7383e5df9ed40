"""What a seat can work out about who holds which character.

A seat's own picks cut the draft into stretches. It knows exactly which characters left the pool in each
stretch, and how many picks each rival had there. Within a stretch it supposes that every way of sharing
them out is equally likely, given who has been revealed and which calls went unanswered.
"""

from citadels_sim.engine.bits import Mask, count, has
from citadels_sim.engine.kernels import kernel
from citadels_sim.engine.machine import NOBODY, Seat
from citadels_sim.engine.memory import select
from citadels_sim.games.citadels.options import STRETCHES, Rules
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
    shown = table.players[clockwise(rules, table.first_picker, SEVENTH_PICK)].revealed
    before, after = taken_in(table, secret, 0), taken_in(table, secret, 1)
    if shown & before or table.unanswered & after:
        return 1.0
    if shown & after or table.unanswered & before:
        return 0.0
    return 0.5


@kernel
def _hidden_picks(table: Table, secret: Secret, rules: Rules, stretch: int, taken: Mask, seat: Seat) -> float:
    """How many of a stretch's characters a rival holds and has not shown."""
    mine = places_after(rules, table.first_picker, table.seat)
    theirs = places_after(rules, table.first_picker, seat)
    picks = float(rules.picks_in[mine][stretch][theirs])
    if stretch == 1 and secret.picks_begun == 1:
        picks += rules.picks_in[mine][STRETCHES - 1][theirs]
    if theirs == SEVENTH_PICK and mine != SEVENTH_PICK:
        early = seventh_took_face_down(table, secret, rules)
        picks = early if stretch == 0 else 1 - early
    return picks - count(taken & table.players[seat].revealed)


@kernel
def stretch_of(secret: Secret, character: int) -> int:
    return has(secret.offered[0], character) + has(secret.offered[1], character)


@kernel
def chance_held(table: Table, secret: Secret, rules: Rules, seat: Seat, character: int) -> float:
    """The chance that a rival holds a character this round. For one on offer: if it is passed on."""
    if table.shown_by[character] != NOBODY:
        return select(table.shown_by[character] == seat, 1.0, 0.0)
    stretch = stretch_of(secret, character)
    taken = taken_in(table, secret, stretch)
    hidden = taken & ~table.unanswered & ~table.revealed
    is_on_offer = (table.called == DRAFTING) & has(secret.legal, character)
    share = _hidden_picks(table, secret, rules, stretch, taken, seat) / max(1, count(hidden) - is_on_offer)
    return select(has(hidden, character), share, 0.0)
