"""Draw a whole state that agrees with all that the deciding seat knows, and knows nothing more."""

from citadels_sim.engine.bits import Mask, bit, count, has, lowest, members, only_if
from citadels_sim.engine.kernels import entry, kernel
from citadels_sim.engine.luck import Stream, draw_fraction, draw_member, fresh_key, shuffle
from citadels_sim.engine.machine import NOBODY, Seat
from citadels_sim.engine.memory import clear, copy
from citadels_sim.games.citadels.deductions import seventh_took_face_down, taken_in
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.deck import add, remove
from citadels_sim.games.citadels.rules.draft import SEVENTH_PICK
from citadels_sim.games.citadels.rules.seats import clockwise, places_after
from citadels_sim.games.citadels.state import DRAFTING, Secret, State, Table
from citadels_sim.games.citadels.words import ALL_CHARACTERS, CHARACTERS, Decision


@entry
def resample(out: State, table: Table, secret: Secret, rules: Rules, stream: Stream) -> None:
    clear(out)
    copy(out.table, table)
    copy(out.secrets[table.seat], secret)
    out.luck = fresh_key(stream)
    out.tally.halfway_leader = NOBODY
    _deal_unseen_cards(out, rules, stream)
    _draft_again(out, rules, stream)


@kernel
def _deal_unseen_cards(out: State, rules: Rules, stream: Stream) -> None:
    table, secret = out.table, out.secrets[out.table.seat]
    seen = out.secrets[clockwise(rules, table.seat, 1)].hand  # borrowed while it is still empty
    copy(seen, secret.hand)
    for seat in range(rules.seats):
        city = table.cities[seat].cards
        for district in members(city.kinds):
            seen.copies[district] += city.copies[district]
    for place in range(secret.drawn_count):
        add(seen, secret.drawn[place])
    if table.decision == Decision.RESCUE:
        add(seen, table.turn.rubble)
    unseen = 0
    for place in range(rules.deck_size):
        if seen.copies[rules.deck[place]] > 0:
            remove(seen, rules.deck[place])
        else:
            out.deck[unseen] = rules.deck[place]
            unseen += 1
    clear(seen)
    shuffle(stream, out.deck, unseen)
    for seat in range(rules.seats):
        if seat != table.seat:
            for _ in range(table.hand_size[seat]):
                add(out.secrets[seat].hand, out.deck[out.deck_top])
                out.deck_top += 1


@kernel
def _draft_again(out: State, rules: Rules, stream: Stream) -> None:
    """Decide who holds what, and then walk through the draft so that each rival remembers it."""
    table, secret = out.table, out.secrets[out.table.seat]
    for character in range(CHARACTERS):
        out.holder[character] = table.seat if has(secret.characters, character) else table.shown_by[character]
    is_seventh_early = False
    if rules.draft_steps > SEVENTH_PICK and table.called != DRAFTING:
        is_seventh_early = draw_fraction(stream) < seventh_took_face_down(table, secret, rules)
    for stretch in range(secret.picks_begun + (table.called != DRAFTING)):
        _share_out(out, rules, stream, stretch, is_seventh_early)
    out.held = ALL_CHARACTERS & ~_held_by(out, NOBODY)
    _walk_through_draft(out, rules, stream)


@kernel
def _share_out(out: State, rules: Rules, stream: Stream, stretch: int, is_seventh_early: bool) -> None:
    table = out.table
    taken = taken_in(table, out.secrets[table.seat], stretch)
    hidden = taken & ~table.revealed & ~table.unanswered
    mine = places_after(rules, table.first_picker, table.seat)
    for theirs in range(rules.seats):
        seat = clockwise(rules, table.first_picker, theirs)
        picks = rules.picks_in[mine][stretch][theirs]
        if theirs == SEVENTH_PICK and mine != SEVENTH_PICK:
            picks = int(is_seventh_early == (stretch == 0))
        for _ in range(picks - count(taken & table.shown[seat])):
            character = draw_member(stream, hidden)
            hidden &= ~bit(character)
            out.holder[character] = seat


@kernel
def _held_by(out: State, seat: Seat) -> Mask:
    held = 0
    for character in range(CHARACTERS):
        held |= only_if(out.holder[character] == seat, bit(character))
    return held


@kernel
def _first_face_down(out: State, rules: Rules, stream: Stream) -> int:
    table, secret = out.table, out.secrets[out.table.seat]
    if rules.draft_steps <= SEVENTH_PICK:
        return draw_member(stream, taken_in(table, secret, 0) & _held_by(out, NOBODY))
    seventh = clockwise(rules, table.first_picker, SEVENTH_PICK)
    if seventh == table.seat:
        return draw_member(stream, secret.offered[0])
    return lowest(taken_in(table, secret, 0) & (_held_by(out, NOBODY) | _held_by(out, seventh)))


@kernel
def _walk_through_draft(out: State, rules: Rules, stream: Stream) -> None:
    table, mine = out.table, out.secrets[out.table.seat]
    out.face_down = _first_face_down(out, rules, stream)
    out.pool = ALL_CHARACTERS & ~table.face_up & ~bit(out.face_down)
    stretch = 0
    for step in range(min(table.draft_step + 1, rules.draft_steps)):
        seat = clockwise(rules, table.first_picker, rules.draft_place[step])
        secret, is_pick = out.secrets[seat], not has(rules.set_aside_steps, step)
        out.pool |= only_if(step == SEVENTH_PICK, bit(out.face_down))
        if seat == table.seat:
            stretch += is_pick
            out.pool = mine.passed[stretch - 1]
            continue
        fitting = out.pool & _held_by(out, seat if is_pick else NOBODY)
        character = draw_member(
            stream, fitting if step == SEVENTH_PICK else fitting & taken_in(table, mine, stretch)
        )
        if is_pick:
            secret.offered[secret.picks_begun] = out.pool
            secret.picks_begun += 1
        secret.characters |= only_if(is_pick, bit(character))
        secret.set_aside |= only_if(not is_pick, bit(character))
        out.pool &= ~bit(character)
        secret.passed[secret.picks_begun - 1] = out.pool
