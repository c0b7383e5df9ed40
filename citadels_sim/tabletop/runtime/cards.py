"""Zones and cards: where each token is, and who knows which card it shows."""

from citadels_sim.jit.bits import count, lowest, members
from citadels_sim.jit.memory import address_of, at, copy, places_of
from citadels_sim.jit.routines import inlined, seldom
from citadels_sim.tabletop.chance import draw_below
from citadels_sim.tabletop.runtime import heap, log
from citadels_sim.tabletop.runtime.records import (
    FIRST_CARD,
    NONE,
    PAYLOAD,
    RUN,
    SEATS,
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


def cell(card: int, column: int) -> int:
    return int(rules.cells[column][state.card[card & PAYLOAD]])


def label_of(card: int) -> int:
    return int(state.label[card & PAYLOAD])


# Who knows what.


@inlined
def _tell(token: int, unseen: int) -> None:
    """Everyone but the `unseen` learns the card."""
    old = table.blind[token]
    blind = table.blind[token] = old & unseen
    if not blind:
        work.pending &= ~(state.label[token] >> 8)
        table.face[token], state.label[token] = state.card[token] + 1, 0
        return
    if state.label[token] <= SEATS:
        state.label[token] = blind
    _teach(token, old & ~unseen)


@inlined
def _teach(token: int, seats: int) -> None:
    state.knowers[token] |= seats
    for seat in members(seats):
        state.secrets[seat].known[token] = state.card[token] + 1


@inlined
def _set_blind(token: int, blind: int) -> None:
    table.blind[token], table.face[token] = blind, 0 if blind else state.card[token] + 1
    if state.label[token] <= SEATS:
        state.label[token] = blind
    for seat in members(state.knowers[token] & blind):
        state.secrets[seat].known[token] = 0
    state.knowers[token] &= ~blind
    _teach(token, (1 << rules.seats) - 1 & ~blind)


@seldom
def _forget(zone: int, seats: int, is_shuffled: int) -> None:
    """These seats no longer know which card in the zone is which. So all its cards must share one pool."""
    tokens, pool, is_news = table.tokens[zone], -1, is_shuffled
    for place in range(table.heights[zone]):
        is_news |= seats & ~table.blind[tokens[place]]
        if table.blind[tokens[place]] and table.pool[tokens[place]] != pool:
            if pool >= 0:
                _merge(table.pool[tokens[place]], pool)
            pool = table.pool[tokens[place]]
    if pool < 0:
        pool = table.pools = table.pools % 32000 + 1
    for place in range(table.heights[zone] if is_news else 0):
        token = tokens[place]
        table.pool[token] = table.pool_of_card[state.card[token]] = pool
        _set_blind(token, table.blind[token] | seats)


def _merge(old: int, pool: int) -> None:
    for each in range(rules.cards):
        table.pool[each] = pool if table.pool[each] == old else table.pool[each]
        table.pool_of_card[each] = pool if table.pool_of_card[each] == old else table.pool_of_card[each]


@inlined
def single_out(token: int, label: int, unseen: int) -> None:
    """A card that was picked in secret is about to be seen by all but the `unseen`.

    They must not learn which it was by following its token, so they lose track of the cards that it lay among.
    """
    zone, picks = table.zone_of[token], state.label[token] >> 8
    if picks and not work.is_blurred[lowest(picks)]:
        work.is_blurred[lowest(picks)] = True
        label |= ~picks
    if label & rules.unseen[zone] & unseen and table.heights[zone] > 1:
        _forget(zone, label & rules.unseen[zone] & unseen, False)


@inlined
def pick(seat: int, token: int) -> None:
    """Until the next pause, what the rules read from a card that was picked in secret has a label of its own."""
    zone = table.zone_of[token]
    if rules.kind_of[state.card[token]] < 63:
        state.kinds_chosen[seat] |= 1 << rules.kind_of[state.card[token]]
    if rules.unseen[zone] & ~(1 << seat):
        if rules.has_twins[state.card[token]] and table.blind[token]:
            _take_known_twin(token, zone)
        work.pending |= 1 << seat
        work.picked[seat], work.is_blurred[seat], state.label[token] = token, False, 256 << seat


@seldom
def _take_known_twin(token: int, zone: int) -> None:
    """Of two like cards, the one that the others know of is the one that goes. Else they would learn of both."""
    for place in range(table.heights[zone]):
        twin, card, blind = table.tokens[zone][place], state.card[token], table.blind[token]
        if rules.kind_of[state.card[twin]] == rules.kind_of[card] and count(table.blind[twin]) < count(blind):
            state.card[token], state.card[twin] = state.card[twin], card
            table.pool[token], table.pool[twin] = table.pool[twin], table.pool[token]
            _set_blind(token, table.blind[twin])
            _set_blind(twin, blind)


@seldom
def settle_picks() -> int:
    """At a pause, return the bits of the picks that some still do not know."""
    hidden = 0
    for seat in members(work.pending):
        token = work.picked[seat]
        single_out(token, 0, SEATS)
        state.label[token] = table.blind[token]
        hidden |= 256 << seat if table.blind[token] else 0
    return hidden


def show(card: int, label: int, unseen: int) -> int:
    """Return the seats that would learn a secret from which card it was."""
    token = card & PAYLOAD
    single_out(token, label, unseen)
    _tell(token, unseen)
    return label & ~rules.unseen[table.zone_of[token]]


def show_to(card: int, label: int, player: int) -> int:
    log.note_more(Event.SHOW, player & PAYLOAD, -1, card)
    return show(card, label, ~(1 << (player & PAYLOAD)))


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
    log.note_more(Event.MOVE, source, zone, FIRST_CARD + token)
    table.tokens[zone][table.heights[zone]] = token
    table.heights[zone] += 1
    table.zone_of[token] = zone
    _tell(token, rules.unseen[zone])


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
    return label & ~rules.unseen[source]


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
    log.note(Event.SHUFFLE, zone, 0, 0)
    for place in range(1, table.heights[zone]):
        other = draw_below(state.rng, place + 1)
        one, another = tokens[place], tokens[other]
        if rules.unseen[zone]:
            state.card[one], state.card[another] = state.card[another], state.card[one]
        else:
            tokens[place], tokens[other] = another, one
    if rules.unseen[zone] and table.heights[zone] > 1:
        _forget(zone, rules.unseen[zone], True)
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
