"""The offering of options as actions, and the taking of an answer."""

from enum import IntEnum

from citadels_sim.jit.bits import MAX_MEMBERS, count, lowest, members
from citadels_sim.jit.routines import inlined, seldom
from citadels_sim.tabletop.design import LIMIT
from citadels_sim.tabletop.runtime import cards, heap, knowledge, log
from citadels_sim.tabletop.runtime.records import (
    FIRST_CARD,
    NONE,
    PAYLOAD,
    SEATS,
    Codes,
    Event,
    Secret,
    Tag,
    rules,
    state,
    table,
    tag_of,
    work,
)


class Misfit(IntEnum):
    NO_OPTION, TOO_MANY, NO_ACTION, TWO_ZONES, LOST_CARD = range(1, 6)


def seat_of(player: int) -> int:
    return player & PAYLOAD


def seat_after(seat: int, places: int) -> int:
    return int(seat + places - (rules.seats if seat + places >= rules.seats else 0))


def from_either_end(index: int, length: int) -> int:
    """Return the place that a Python index means, or a negative number if it has none."""
    return index + length if index < 0 else index if index < length else -1


def _count(options: int) -> int:
    return cards.height(options) if tag_of(options) == Tag.ZONE else heap.length(options)


def _option(options: int, place: int) -> int:
    return cards.card_at(options, place) if tag_of(options) == Tag.ZONE else heap.item(options, place)


def _action_of(codes: Codes, value: int) -> int:
    tag, payload = tag_of(value), value & PAYLOAD
    if value < LIMIT:
        return value if 0 <= value < codes.numbers else -1
    if tag == Tag.WORD:
        return int(codes.of_word[payload])
    if tag == Tag.NONE:
        return int(codes.none)
    return int((codes.first_player if tag == Tag.PLAYER else codes.first_zone) + payload)


@seldom
def offer(player: int, decision: int, options: int, is_optional: int, label: int) -> int:
    """Return a `Misfit`, or 0. `options` is a zone, a list or a tuple."""
    secret, codes, legal = state.secrets[player & PAYLOAD], rules.codes[decision], 0
    table.seat, table.decision = player & PAYLOAD, decision
    if tag_of(options) != Tag.ZONE:
        label |= heap.shape_label(options) | heap.content_label(options)
    if codes.is_slotted:
        return _offer_in_slots(secret, options, is_optional, label)
    for place in range(_count(options)):
        value = _option(options, place)
        if value >= FIRST_CARD:
            if not cards.is_held(value):
                return Misfit.LOST_CARD
            action = codes.of_card[state.card[value & PAYLOAD]]
            label |= table.blind[value & PAYLOAD]
        else:
            action = _action_of(codes, value)
        if action < 0:
            return Misfit.NO_ACTION
        if not legal >> action & 1:
            legal |= 1 << action
            secret.offered[action] = value
        elif (
            value >= FIRST_CARD
            and table.zone_of[value & PAYLOAD] != table.zone_of[secret.offered[action] & PAYLOAD]
        ):
            return Misfit.TWO_ZONES
    if is_optional:
        legal |= 1 << codes.none
        secret.offered[codes.none] = NONE
    secret.legal, work.offer_label = legal, label
    return 0 if legal else Misfit.NO_OPTION


@inlined
def offer_cards(player: int, decision: int, options: int, is_optional: int, label: int) -> int:
    """Work like `offer`, for a list that holds only cards. The usual case has no branch in its loop."""
    secret, codes, box = state.secrets[player & PAYLOAD], rules.codes[decision], work.boxes[options & PAYLOAD]
    legal, blind, items = 0, 0, box.first + box.length - 1
    for place in range(0 if codes.is_slotted or is_optional else box.length):
        value = work.items[items - place]
        action = codes.of_card[state.card[value & PAYLOAD]] & 63
        legal |= 1 << action
        blind |= table.blind[value & PAYLOAD]
        secret.offered[action] = value
    if legal <= 0 or count(legal) != box.length:
        return offer(player, decision, options, is_optional, label)
    table.seat, table.decision = player & PAYLOAD, decision
    secret.legal, work.offer_label = legal, label | blind | box.shape_label | box.content_label
    return 0


@seldom
def _offer_in_slots(secret: Secret, options: int, is_optional: int, label: int) -> int:
    filled = 0
    for number in range(_count(options) + (is_optional != 0)):
        value, place, gap = _option(options, number) if number < _count(options) else NONE, filled, 1
        label |= _blind_to(value, 0)
        if label < 0:
            return Misfit.LOST_CARD
        while place and gap > 0:
            gap = heap.order(secret.offered[place - 1], value, 0)
            place -= gap > 0
        if gap:
            if filled == MAX_MEMBERS:
                return Misfit.TOO_MANY
            for each in range(filled - place):
                secret.offered[filled - each] = secret.offered[filled - each - 1]
            secret.offered[place] = value
            filled += 1
    heap.was_ordered()
    secret.legal, work.offer_label = (1 << filled) - 1, label | heap.labels_met()
    return 0 if filled else Misfit.NO_OPTION


def _blind_to(value: int, depth: int) -> int:
    """Return the seats that do not know all of an option, or -1 if it has a lost card."""
    if tag_of(value) == Tag.CARD:
        return table.blind[value & PAYLOAD] if cards.is_held(value) else -1
    found = 0
    if heap.is_box(value) and depth < heap.DEEPEST:
        found = heap.shape_label(value) | heap.content_label(value)
        for place in range(heap.length(value)):
            found |= _blind_to(heap.item(value, place), depth + 1)
    return found


def next_action(action: int) -> int:
    """Return the first legal action after this one, or a number above all."""
    return lowest(state.secrets[table.seat].legal >> action + 1) + action + 1


def offered(action: int) -> int:
    return int(state.secrets[table.seat].offered[action])


def describe(feature: int, action: int, value: int, label: int) -> int:
    """Return whether the deciding seat knows the value."""
    state.secrets[table.seat].described[feature][action] = value
    work.offer_label |= label & ~SEATS  # a pick may be shown before the pause
    return not label >> table.seat & 1


def answer() -> int:
    return offered(work.action)


@inlined
def take(player: int, decision: int, value: int, told: int) -> None:
    """Everyone hears a choice, but for any card in it that they cannot see."""
    secret = state.secrets[player & PAYLOAD]
    if state.log and (value != NONE or count(secret.legal) > 1 or not secret.has_open_options):
        log.note(Event.CHOICE, player & PAYLOAD, decision, told, 0)
    if tag_of(value) == Tag.CARD:
        knowledge.pick(player & PAYLOAD, value & PAYLOAD)
    else:
        _say(player & PAYLOAD, decision, value)


def _say(seat: int, decision: int, value: int) -> None:
    said = table.said[seat]
    said[0], said[1], said[2] = decision + 1, NONE if heap.is_box(value) else value, NONE
    for place in range(heap.length(value) if heap.is_box(value) else 0):
        part = heap.item(value, place)
        if tag_of(part) == Tag.CARD:
            if work.pending >> seat & 1:  # only one pick can wait to be shown
                knowledge.single_out(work.picked[seat], 0, SEATS)
                state.label[work.picked[seat]] = table.blind[work.picked[seat]]
            knowledge.pick(seat, part & PAYLOAD)
        elif place < 2 and part < FIRST_CARD:
            said[1 + place] = part


def note_domain() -> int:
    """Note what a secret choice was among. Return whether a domain can hold that."""
    secret, domain = state.secrets[table.seat], work.drawn_from
    domain.low, domain.high, domain.choices = FIRST_CARD, -LIMIT, 0
    for action in members(secret.legal):
        domain.low, domain.high = (
            min(domain.low, secret.offered[action]),
            max(domain.high, secret.offered[action]),
        )
    for action in members(secret.legal):
        domain.choices |= 1 << (secret.offered[action] - domain.low & 63)
    return int(domain.high - domain.low < MAX_MEMBERS)


# Simultaneous choices wait in the seats' secrets. An imagined state lacks the others', so they are asked again.


def first_to_answer() -> int:
    for seat in range(rules.seats):
        if not state.secrets[seat].has_answered:
            return seat
    return -1


def hold(player: int, value: int) -> None:
    secret = state.secrets[player & PAYLOAD]
    secret.has_answered, secret.answer = True, value


def release(player: int) -> int:
    secret = state.secrets[player & PAYLOAD]
    value, secret.has_answered, secret.answer = secret.answer, False, 0
    return int(value)
