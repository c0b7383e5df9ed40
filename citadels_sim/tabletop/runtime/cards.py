"""Zones and cards: where each token is, and how it is read, shown and moved."""

from citadels_sim.jit.bits import lowest
from citadels_sim.jit.memory import address_of, at, copy, places_of
from citadels_sim.jit.routines import inlined, seldom
from citadels_sim.tabletop.chance import draw_below
from citadels_sim.tabletop.runtime import heap, log
from citadels_sim.tabletop.runtime.knowledge import SHUFFLED, follow_veil, forget, single_out, tell
from citadels_sim.tabletop.runtime.records import (
    FIRST_CARD,
    NONE,
    PAYLOAD,
    RUN,
    Event,
    Run,
    Tag,
    rules,
    size,
    state,
    table,
    tag_of,
    work,
)


def lay_out() -> None:
    """Token n starts as card n, which everyone knows."""
    for token in range(rules.cards):
        zone = table.zone_of[token] = rules.home[token]
        table.tokens[zone][table.heights[zone]] = token
        table.heights[zone] += 1
        state.card[token], table.face[token] = token, token + 1
    table.zone_of[size.cards], state.card[size.cards] = -1, size.cards


def height(zone: int) -> int:
    return int(table.heights[zone & PAYLOAD])


def card_at(zone: int, place: int) -> int:
    return int(FIRST_CARD + table.tokens[zone & PAYLOAD][place])


def top(zone: int) -> int:
    return card_at(zone, height(zone) - 1) if height(zone) else NONE


def listed(zone: int) -> int:
    found = heap.new(Tag.LIST, height(zone))
    if found:
        box = work.boxes[found & PAYLOAD]
        box.length = height(zone)
        for place in range(height(zone)):
            work.items[box.first + place] = card_at(zone, place)
    return found


def holds(zone: int, card: int) -> int:
    return tag_of(card) == Tag.CARD and table.zone_of[card & PAYLOAD] == zone & PAYLOAD


def label_in(zone: int, card: int) -> int:
    return tag_of(card) == Tag.CARD and state.label[card & PAYLOAD] & rules.unseen[zone & PAYLOAD]


def unseen_at(value: int) -> int:
    """Return the seats that do not see where a card lies."""
    return tag_of(value) == Tag.CARD and is_held(value) and rules.unseen[table.zone_of[value & PAYLOAD]]


def is_held(card: int) -> int:
    return int(card != FIRST_CARD + size.cards)


def untracked_by(value: int) -> int:
    """Return the seats that have lost track of a card in a value, or -1 if it was shuffled out of sight."""
    if tag_of(value) == Tag.CARD:
        return int(table.forgot[value & PAYLOAD]) if is_held(value) else -1
    return heap.is_box(value) and _untracked_within(value, 0)


def _untracked_within(box: int, depth: int) -> int:
    found = 0
    for place in range(heap.length(box) if depth < heap.DEEPEST else 0):
        item = heap.item(box, place)
        found |= _untracked_within(item, depth + 1) if heap.is_box(item) else untracked_by(item)
    return found


def cell(card: int, column: int) -> int:
    return int(rules.cells[column][state.card[card & PAYLOAD]])


def kinds() -> int:
    return int(rules.kinds)


def deck_of(kind: int) -> int:
    return int(rules.deck_of[kind])


def cell_of_kind(kind: int, column: int) -> int:
    return int(rules.cells_of_kind[column][kind])


def label_of(card: int) -> int:
    return int(state.label[card & PAYLOAD])


# Showing.


def show(card: int, label: int, unseen: int) -> int:
    """Return the seats that would learn a secret from which card it was."""
    token = card & PAYLOAD
    single_out(token, label, unseen)
    tell(token, unseen)
    if table.is_veil[token]:
        follow_veil(token, False)
    return int(label & ~rules.unseen[table.zone_of[token]])


def show_to(card: int, label: int, player: int) -> int:
    leaked = show(card, label, ~(1 << (player & PAYLOAD)))
    log.note_more(Event.SHOW, player & PAYLOAD, -1, card, 0)
    return leaked


@seldom
def publish(value: int, depth: int) -> None:
    if tag_of(value) == Tag.CARD and is_held(value):
        show(value, 0, 0)
    elif tag_of(value) == Tag.ZONE:
        for place in range(height(value)):
            show(card_at(value, place), 0, 0)
    elif heap.is_box(value) and depth < heap.DEEPEST:
        work.boxes[value & PAYLOAD].shape_label = work.boxes[value & PAYLOAD].content_label = 0
        for place in range(heap.length(value)):
            publish(heap.item(value, place), depth + 1)


# Moves.


@inlined
def _put(token: int, source: int, zone: int) -> None:
    table.tokens[zone][table.heights[zone]] = token
    table.heights[zone] += 1
    table.zone_of[token] = zone
    tell(token, rules.unseen[zone])
    if table.is_veil[token]:
        follow_veil(token, table.heights[zone] > 1)
    log.note_more(Event.MOVE, source, zone, FIRST_CARD + token, 0)


@inlined
def _take_out(token: int, zone: int) -> None:
    """It works on a run of tokens at once, so a hand needs no loop."""
    tokens, place = table.tokens[zone], 0
    table.heights[zone] -= 1
    while not places_of(at(Run, address_of(tokens[place])).tokens, token):
        place += RUN
    place += lowest(places_of(at(Run, address_of(tokens[place])).tokens, token))
    while True:
        copy(at(Run, address_of(tokens[place])), at(Run, address_of(tokens[place + 1])))
        place += RUN
        if place >= table.heights[zone]:
            return


@inlined
def move(card: int, label: int, target: int) -> int:
    """Return what `show` does."""
    token, zone = card & PAYLOAD, target & PAYLOAD
    source = table.zone_of[token]
    single_out(token, label, rules.unseen[zone])
    _take_out(token, source)
    _put(token, source, zone)
    return int(label & ~rules.unseen[source])


def put_under(target: int) -> None:
    """Move the top card to the bottom."""
    tokens, last = table.tokens[target & PAYLOAD], height(target) - 1
    token = tokens[last]
    for place in range(last):
        tokens[last - place] = tokens[last - place - 1]
    tokens[0] = token


def deal(source: int, number: int, target: int) -> None:
    old, zone = source & PAYLOAD, target & PAYLOAD
    for _ in range(min(number, table.heights[old])):
        token = table.tokens[old][table.heights[old] - 1]
        single_out(token, 0, rules.unseen[zone])
        table.heights[old] -= 1
        _put(token, old, zone)


def move_all(source: int, target: int) -> None:
    old, zone = source & PAYLOAD, target & PAYLOAD
    if old == zone:
        return
    if work.pending:
        for place in range(table.heights[old]):
            single_out(table.tokens[old][place], 0, rules.unseen[zone])
    for place in range(table.heights[old]):
        _put(table.tokens[old][place], old, zone)
    table.heights[old] = 0


def shuffle(target: int) -> None:
    zone = target & PAYLOAD
    tokens = table.tokens[zone]
    log.note(Event.SHUFFLE, zone, 0, 0, 0)
    for place in range(1, table.heights[zone]):
        other = draw_below(state.rng, place + 1)
        one, another = tokens[place], tokens[other]
        if rules.unseen[zone]:
            state.card[one], state.card[another] = state.card[another], state.card[one]
        else:
            tokens[place], tokens[other] = another, one
    if rules.unseen[zone] and table.heights[zone] > 1:
        forget(zone, rules.unseen[zone], SHUFFLED)
        for owner in range(rules.seats + 1 if size.do_fields_hold_cards else 0):
            for place in range(size.fields):
                table.fields[owner][place] = lose(table.fields[owner][place], target, 0)


def lose(value: int, target: int, depth: int) -> int:
    """After a shuffle out of sight, a token shows another card. So whatever held one now holds a lost card."""
    if holds(target, value) and rules.unseen[target & PAYLOAD] and height(target) > 1:
        return int(FIRST_CARD + size.cards)
    if heap.is_box(value) and depth < heap.DEEPEST:
        for place in range(heap.length(value)):
            heap.set_item(value, place, lose(heap.item(value, place), target, depth + 1), 0)
    return value
