"""The fields and secrets of a game, its pauses and its end, and the exported routines that the engine calls."""

from enum import IntEnum

from citadels_sim.engine.machine import Status
from citadels_sim.engine.observers import ROUNDS
from citadels_sim.jit.bits import count, lowest, members
from citadels_sim.jit.checks import MOST_TURNS
from citadels_sim.jit.memory import call_plain, clear, copy
from citadels_sim.jit.routines import inlined, reserve, seldom
from citadels_sim.tabletop.chance import Stream, draw_below, fresh_key
from citadels_sim.tabletop.runtime import cards, heap, knowledge, log
from citadels_sim.tabletop.runtime.records import (
    FIRST_CARD,
    PAYLOAD,
    SEATS,
    Event,
    Items,
    Rules,
    Secret,
    State,
    Table,
    Tag,
    Work,
    rules,
    size,
    state,
    table,
    tagged,
    work,
)


def play(site: int) -> int:
    """The game's own rules take this one's place. They run from a pause, or from 0, and return a fault or 0."""
    return 0


def seats() -> int:
    return int(rules.seats)


def option(number: int) -> int:
    return int(rules.options[number])


def field(owner: int, place: int) -> int:
    return int(table.fields[owner][place])


def furnish(owner: int, place: int, value: int) -> None:
    table.fields[owner][place] = value


@inlined
def set_field(owner: int, place: int, value: int, told: int) -> None:
    if state.log and (value != field(owner, place) or heap.is_box(value)):
        log.note(Event.SET, owner * size.fields + place, -1, told, 0)
    table.fields[owner][place] = value


def has_fuel() -> int:
    work.fuel -= 1
    return int(work.fuel > 0)


def begin_round() -> None:
    table.rounds += 1
    log.note(Event.ROUND, table.rounds, 0, 0, 0)


def stand(player: int, score: int, label: int) -> None:
    if not label:
        table.scores[player & PAYLOAD] = score


def note_leader(sign: int) -> None:
    """`sign` is -1 if the lowest score leads."""
    leader, top = 1, sign * table.scores[0]
    for seat in range(1, rules.seats):
        if sign * table.scores[seat] >= top:
            leader, top = seat + 1 if sign * table.scores[seat] > top else 0, sign * table.scores[seat]
    if table.rounds <= ROUNDS:
        state.leaders[table.rounds - 1] = leader


def draw(limit: int) -> int:
    return draw_below(state.rng, limit)


@seldom
def _note_leak(label: int, fault: int) -> None:
    for each in members(label & ~work.leaked):
        work.leaks[each] = fault
    work.leaked |= label


@inlined
def leak(label: int, fault: int) -> None:
    """It is a fault only if somebody is asked afterwards. So a final score may come from hidden cards."""
    if label:
        _note_leak(label, fault)


# Secrets. Everyone knows what each was drawn from.


def secret_length(owner: int, place: int) -> int:
    return int(table.secret_lengths[owner][place])


def set_secret_length(owner: int, place: int, length: int) -> None:
    table.secret_lengths[owner][place] = length


def secret_value(owner: int, place: int, number: int) -> int:
    return int(state.values[owner][place * size.secret_width + number])


def secret_label(owner: int) -> int:
    return int((1 << rules.seats) - 1 & ~(1 << owner >> 1))


def draw_from(low: int, high: int) -> None:
    work.drawn_from.low, work.drawn_from.high, work.drawn_from.choices = low, high, 0


def draw_from_box(options: int) -> int:
    """Return whether a domain can hold these options, each as likely as the next."""
    domain = work.drawn_from
    draw_from(heap.item(options, 0), heap.item(options, 0))
    for place in range(heap.length(options)):
        domain.low, domain.high = (
            min(domain.low, heap.item(options, place)),
            max(domain.high, heap.item(options, place)),
        )
    for place in range(heap.length(options)):
        domain.choices |= 1 << (heap.item(options, place) - domain.low & 63)
    return int(domain.high - domain.low < 63 and count(domain.choices) == heap.length(options))


def set_secret(owner: int, place: int, number: int, value: int) -> None:
    cell = place * size.secret_width + number
    log.note_more(
        Event.SET,
        (size.seats + 1) * size.fields + owner * size.secrets + place,
        -1,
        value,
        secret_label(owner),
    )
    copy(table.domains[owner][cell], work.drawn_from)
    state.values[owner][cell] = value
    if owner:
        state.secrets[owner - 1].hidden[cell] = value


# A pause. The rules call `begin_pause`, then `save` for each live variable, and then `end_pause`.


class Breach(IntEnum):
    OPTIONS, FIELD, LOCAL, ROOM = range(1, 5)


@inlined
def begin_pause(faults: int) -> int:
    """Return a fault or 0. This pause's own faults follow `faults`, one for each `Breach`."""
    leaked = work.leaked & (SEATS | (knowledge.settle_picks() if work.pending else 0))
    if leaked and not _is_only_noted(work.leaks[lowest(leaked)]):
        return int(work.leaks[lowest(leaked)])
    if heap.resolved(work.offer_label) >> table.seat & 1 and not _is_only_noted(faults + Breach.OPTIONS):
        return faults + Breach.OPTIONS
    state.secrets[table.seat].has_open_options = not work.offer_label
    if size.table_boxes and not _keep_fields():
        return faults + Breach.FIELD
    if size.secret_boxes:
        heap.begin_keeping(True)
    return 0


@seldom
def _is_only_noted(fault: int) -> int:
    """Once trial games have met one leak, they are played again without stopping, to find the others."""
    return rules.on_leak and call_plain(rules.on_leak, fault)


def _keep_fields() -> int:
    heap.begin_keeping(False)
    for owner in range(rules.seats + 1):
        for place in range(size.fields):
            if heap.is_box(table.fields[owner][place]):
                table.fields[owner][place] = heap.keep(table.fields[owner][place], -1)
                if heap.labels_met():
                    work.detail = owner * size.fields + place + 1
                    return False
    table.heap.box_count, table.heap.item_count = work.kept_boxes, work.kept_items
    return True


def keep_options() -> None:
    secret = state.secrets[table.seat]
    for action in members(secret.legal):
        secret.offered[action] = heap.keep(secret.offered[action], table.seat)


@inlined
def save(slot: int, value: int) -> None:
    state.secrets[table.seat].frame[slot] = value


@inlined
def save_label(slot: int, label: int) -> None:
    label = state.secrets[table.seat].frame_labels[slot] = heap.resolved(label)
    if label >> table.seat & 1:
        work.detail = slot + 1


def save_box(slot: int, value: int) -> None:
    save(slot, heap.keep(value, table.seat))
    if heap.labels_met() >> table.seat & 1:
        work.detail = slot + 1


@inlined
def end_pause(site: int, faults: int) -> int:
    table.site = site
    if size.secret_boxes:
        kept = state.secrets[table.seat].heap
        kept.box_count, kept.item_count = (
            work.kept_boxes - size.table_boxes,
            work.kept_items - size.table_items,
        )
    if work.detail:
        return faults + Breach.LOCAL
    return faults + Breach.ROOM if work.is_overfull else 0


def saved(slot: int) -> int:
    return int(state.secrets[table.seat].frame[slot])


def saved_label(slot: int) -> int:
    return int(state.secrets[table.seat].frame_labels[slot])


# The end.


def note_ending(number: int) -> None:
    state.ending = number


def place(player: int, score: int, team: int, role: int, has_won: int) -> None:
    seat = player & PAYLOAD
    table.scores[seat], table.sides[0][seat], table.sides[1][seat] = score, team, role
    table.winners |= has_won << seat
    table.chosen[seat] = state.kinds_chosen[seat]


def measure(owner: int, number: int, value: int) -> None:
    table.measures[owner][number] = value


def end() -> None:
    """The boxes are kept for the last view of the table, less any that are hidden."""
    table.status, table.site = Status.FINISHED, 0
    if size.table_boxes and (not _keep_fields() or work.is_overfull):
        table.heap.box_count = 0


# What the engine calls. Each returns whether the rules met a fault, which it has reported.


@inlined
def _begin(secret: Secret, action: int) -> None:
    work.action, work.fuel = action, MOST_TURNS
    work.detail = work.labels = work.leaked = work.pending = work.is_overfull = work.is_unordered = 0
    heap.restore(secret)


@seldom
def _fail(linked: Rules, fault: int) -> int:
    """An imagined state may go against what the players have deduced. If the rules cannot go on, that game is over."""
    if state.is_imagined:
        table.status = Status.UNFINISHED
        return False
    call_plain(linked._report, fault, work.detail)
    return True


def _set_table(key: int) -> None:
    state.key = state.rng.counter = key
    for seat in range(rules.seats):
        state.secrets[seat].seat = seat
    cards.lay_out()
    _begin(state.secrets[0], 0)


def start(state: State, linked: Rules, key: int) -> int:
    table, rules, work = state.table, linked._setup, reserve(Work)  # noqa: F841
    _set_table(key)
    fault = play(0)
    return fault and _fail(linked, fault)


def step(state: State, linked: Rules, action: int) -> int:
    table, rules, work = state.table, linked._setup, reserve(Work)  # noqa: F841
    _begin(state.secrets[table.seat], action)
    fault = play(table.site)
    return fault and _fail(linked, fault)


def give(state: State, linked: Rules, seat: int, kind: int, key: int) -> int:
    """Deal the game again with two cards exchanged before any shuffle, so that the seat gets one of this kind."""
    table, rules, work = state.table, linked._setup, reserve(Work)  # noqa: F841
    stream = reserve(Stream)
    stream.counter = key
    mine, wanted = _draw_card(stream, seat, kind, False), _draw_card(stream, -1, kind, True)
    for other in range(rules.seats):
        if wanted < 0 and other != seat:
            wanted = _draw_card(stream, other, kind, True)
    if wanted < 0 or (mine < 0 and rules.gift_zones[seat] < 0):
        return False
    events, key = state.log, state.key
    clear(state)
    state.log = events
    _set_table(key)
    if mine < 0:
        cards.move(FIRST_CARD + wanted, 0, tagged(Tag.ZONE, rules.gift_zones[seat]))
    else:
        state.card[mine], state.card[wanted] = wanted, mine
        table.face[mine], table.face[wanted] = wanted + 1, mine + 1
    fault = play(0)
    return fault and _fail(linked, fault)


def _draw_card(stream: Stream, owner: int, kind: int, is_exact: int) -> int:
    """Draw one of an owner's cards that is of this kind, or from the same deck. Return -1 if there is none."""
    found, met = -1, 0
    for token in range(rules.cards):
        other = rules.kind_of[state.card[token]]
        fits = other == kind if is_exact else rules.deck_of[other] == rules.deck_of[kind]
        if fits and rules.owner[table.zone_of[token]] == owner:
            met += 1
            found = found if draw_below(stream, met) else state.card[token]
    return found


def resample(state: State, seen: Table, secret: Secret, linked: Rules, stream: Stream) -> None:
    table, rules = state.table, linked._setup
    clear(state)
    copy(table, seen)
    copy(state.secrets[table.seat], secret)
    state.rng.counter, state.is_imagined = fresh_key(stream), True
    state.card[size.cards] = size.cards
    _imagine_cards(secret, reserve(Items))
    for seat in range(rules.seats):
        state.secrets[seat].seat = seat
    for owner in range(rules.seats + 1):
        for cell in range(size.secrets * size.secret_width):
            value = secret.hidden[cell] if owner == table.seat + 1 else _draw_within(owner, cell)
            state.values[owner][cell] = value
            if owner:
                state.secrets[owner - 1].hidden[cell] = value


def _draw_within(owner: int, cell: int) -> int:
    domain = table.domains[owner][cell]
    choices = domain.choices
    if not choices:
        return int(domain.low + draw(domain.high - domain.low + 1))
    for _ in range(draw(count(choices))):
        choices &= choices - 1
    return int(domain.low + lowest(choices))


def _imagine_cards(secret: Secret, spare: Items) -> None:
    """Shuffle the cards that the seat cannot place, and give each unknown token the next one from its own pool."""
    free, left, dealt = spare.items, 0, 0
    for token in range(rules.cards):
        face = secret.known[token] if table.blind[token] else table.face[token]
        state.card[token] = face - 1
        if face:
            state.label[face - 1] = True  # for now, it marks the cards that are placed
    for card in range(rules.cards):
        if not state.label[card]:
            other = draw(left + 1)
            free[left] = free[other]
            free[other] = card
            left += 1
    for token in range(rules.cards):
        if state.card[token] < 0:
            other = dealt
            while other < left - 1 and table.pool_of_card[free[other]] != table.pool[token]:
                other += 1
            state.card[token], free[other] = free[other], free[dealt]
            dealt += 1
        state.label[token], state.knowers[token] = table.blind[token], (1 << rules.seats) - 1
        for seat in members(~table.blind[token] & (1 << rules.seats) - 1 & ~(1 << table.seat)):
            state.secrets[seat].known[token] = state.card[token] + 1
