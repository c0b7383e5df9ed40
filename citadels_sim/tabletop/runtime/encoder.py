"""The routine that lists what a network sees. `observation` says what that is, in the rules' list of sights."""

from citadels_sim.engine.observation import BIAS, VALUE_ONE, Observation
from citadels_sim.jit.bits import MAX_MEMBERS, members
from citadels_sim.jit.memory import address_of, at
from citadels_sim.jit.records import Address, Record
from citadels_sim.jit.routines import inlined, reserve, seldom
from citadels_sim.tabletop.design import LIMIT
from citadels_sim.tabletop.runtime import heap
from citadels_sim.tabletop.runtime.records import (
    FIRST_CARD,
    NONE,
    PAYLOAD,
    Box,
    Rules,
    Secret,
    Sight,
    Source,
    Table,
    Tag,
    rules,
    size,
    table,
    tag_of,
)

EXACT = 16  # each number below this has an input of its own. Larger ones share, four to each doubling
NUMBER_INPUTS = 42  # the size, then a mark for a negative number, and then the rest


class Viewer(Record):
    out: Address
    secret: Address


@inlined
def _put(viewer: Viewer, number: int, value: int) -> None:
    out = at(Observation, viewer.out)
    entry = out.values[out.length]
    entry.input, entry.value = number, value
    out.length += value != 0


def _put_number(viewer: Viewer, first: int, number: int) -> None:
    if number:
        _put(viewer, first + _band(number), VALUE_ONE)
        _put(viewer, first, _magnitude(number))


def _magnitude(number: int) -> int:
    return 2 * VALUE_ONE * number // (max(number, -number) + 8)


def _band(number: int) -> int:
    if number < EXACT:
        return max(number, -1) + 2
    doublings = 0
    while number >= 8:
        number, doublings = number >> 1, doublings + 1
    return min(EXACT + 4 * doublings + number - 10, NUMBER_INPUTS - 1)


@inlined
def _kind_of(viewer: Viewer, token: int) -> int:
    """Return -1 for a card that the seat does not know."""
    face = table.face[token] | at(Secret, viewer.secret).known[token]
    return int(rules.kind_of[face - 1] if face else -1)


def _after_me(seat: int) -> int:
    return int(seat - table.seat + (rules.seats if seat < table.seat else 0))


def _put_scalar(viewer: Viewer, sight: Sight, place: int, value: int) -> None:
    """A sight has no block for what it never holds."""
    tag, payload = tag_of(value), value & PAYLOAD
    if value < LIMIT and sight.number:
        _put_number(viewer, sight.number + place * NUMBER_INPUTS, value)
    elif tag == Tag.NONE and sight.none:
        _put(viewer, sight.none + place, VALUE_ONE)
    elif tag == Tag.WORD and sight.word and payload < sight.words:
        _put(viewer, sight.word + place * sight.words + payload, VALUE_ONE)
    elif tag == Tag.PLAYER and sight.player:
        _put(viewer, sight.player + place * size.seats + _after_me(payload), VALUE_ONE)
    elif tag == Tag.ZONE and sight.zone:
        _put(viewer, sight.zone + place * size.zones + payload, VALUE_ONE)
    elif tag == Tag.CARD and sight.card and _kind_of(viewer, payload) >= 0:
        kind = _kind_of(viewer, payload)
        _put(viewer, sight.card + place * size.kinds + kind, VALUE_ONE)
        for each in range(rules.trait_count[kind]):
            trait = rules.traits[kind][each]
            _put(viewer, sight.traits + place * size.traits + trait.place, trait.value)


def _kept_item(viewer: Viewer, place: int) -> int:
    if place < size.table_items:
        return int(table.heap.items[place])
    return int(at(Secret, viewer.secret).heap.items[place - size.table_items])


def _kept_box(viewer: Viewer, value: int) -> Address:
    if value & PAYLOAD < size.table_boxes:
        return address_of(table.heap.boxes[value & PAYLOAD])
    return address_of(at(Secret, viewer.secret).heap.boxes[(value & PAYLOAD) - size.table_boxes])


@inlined
def put_value(viewer: Viewer, sight: Sight, place: int, value: int, depth: int) -> int:
    """Boxes are flattened, and items beyond the sight's width share its last inputs. Return the next place."""
    if heap.is_box(value):
        return _put_box(viewer, sight, place, value, depth)
    _put_scalar(viewer, sight, min(place, sight.width - 1), value)
    return place + 1


@seldom
def _put_box(viewer: Viewer, sight: Sight, place: int, value: int, depth: int) -> int:
    box = at(Box, _kept_box(viewer, value))
    if not depth and sight.length:
        _put_number(viewer, sight.length, box.length)
    for each in range(box.length if depth < 4 else 0):
        part = _kept_item(viewer, box.first + each)
        if not depth and tag_of(value) >= Tag.DICT and not each & 1 and tag_of(part) == Tag.PLAYER:
            place = _after_me(part & PAYLOAD) * (sight.width // size.seats)
        else:
            place = put_value(viewer, sight, place, part, depth + 1)
    return place


@inlined
def _put_zone(viewer: Viewer, sight: Sight, zone: int) -> None:
    """Give its height, and each kind that is known to be in it."""
    out, secret, height = at(Observation, viewer.out), at(Secret, viewer.secret), table.heights[zone]
    length = out.length
    out.values[length].input, out.values[length].value = sight.length + _band(height), VALUE_ONE
    length += height != 0
    for place in range(height):
        face = table.face[table.tokens[zone][place]] | secret.known[table.tokens[zone][place]]
        out.values[length].input, out.values[length].value = sight.card + rules.kind_of[face - 1], VALUE_ONE
        length += face != 0
    out.length = length


def _put_pool(viewer: Viewer, sight: Sight, pool: int) -> None:
    """Give the cards that went into a player's own deck, as a deck-builder remembers them."""
    for card in range(rules.cards if pool else 0):
        _put(viewer, sight.card + rules.kind_of[card], VALUE_ONE if table.pool_of_card[card] == pool else 0)


@inlined
def _put_sight(viewer: Viewer, sight: Sight, secret: Secret) -> None:
    seat = table.seat + sight.seat - (rules.seats if table.seat + sight.seat >= rules.seats else 0)
    if Source.ZONE <= sight.source <= Source.POOL:
        zone = sight.index + (0 if sight.seat < 0 else seat * size.zones_of_player)
        if sight.source == Source.ZONE:
            _put_zone(viewer, sight, zone)
        elif table.heights[zone] and sight.source == Source.POOL:
            _put_pool(viewer, sight, table.pool[table.tokens[zone][0]])
        elif table.heights[zone]:
            _put_scalar(viewer, sight, 0, FIRST_CARD + table.tokens[zone][table.heights[zone] - 1])
    elif sight.source == Source.FIELD:
        put_value(viewer, sight, 0, table.fields[0 if sight.seat < 0 else seat + 1][sight.index], 0)
    elif sight.source == Source.LOCAL:
        put_value(viewer, sight, 0, secret.frame[sight.index], 0)
    elif sight.source == Source.FEATURE:
        _put_number(viewer, sight.number, secret.described[sight.index][MAX_MEMBERS])
    elif sight.source == Source.SAID:
        if table.said[seat][0] == sight.index + 1:
            _put(viewer, sight.length, VALUE_ONE)
            for place in range(sight.width):
                _put_scalar(viewer, sight, place, table.said[seat][1 + place])
    elif sight.source == Source.SECRET:
        length = table.secret_lengths[0 if sight.seat < 0 else seat + 1][sight.index]
        _put_number(viewer, sight.length, length)
        for place in range(0 if sight.seat else length):
            _put_scalar(viewer, sight, 0, secret.hidden[sight.index * size.secret_width + place])
    else:
        _put_number(
            viewer, sight.number, table.rounds if sight.source == Source.ROUND else table.scores[seat]
        )


def _identity(viewer: Viewer, value: int) -> int:
    sight, tag, payload = rules.of_actions, tag_of(value), value & PAYLOAD
    if value < LIMIT:
        return int(sight.number + (value if 0 <= value < 64 else 63 + _band(value)))
    if tag == Tag.CARD:
        return int(sight.card + _kind_of(viewer, payload))
    if tag == Tag.PLAYER:
        return int(sight.player + _after_me(payload))
    if tag == Tag.WORD or tag == Tag.ZONE:
        return int((sight.word if tag == Tag.WORD else sight.zone) + payload)
    return int(sight.none + (value != NONE))


def observe(table: Table, secret: Secret, linked: Rules, actions: int, out: Observation) -> None:
    rules, viewer = linked._setup, reserve(Viewer)
    viewer.out, viewer.secret = address_of(out), address_of(secret)
    out.position_start = out.length
    _put(viewer, BIAS, VALUE_ONE)
    _put(viewer, rules.site_inputs + table.site, VALUE_ONE)
    _put(viewer, rules.seat_inputs + (rules.seats - 1) * size.seats + table.seat, VALUE_ONE)
    for part in range(2 if table.site else not size.table_boxes or table.heap.box_count > 0):
        for number in range(rules.first_sight[part * table.site], rules.first_sight[part * table.site + 1]):
            _put_sight(viewer, rules.sights[number], secret)
    for action in members(actions):
        value = secret.offered[action]
        out.starts[out.actions] = out.length
        out.actions += 1
        _put(viewer, _identity(viewer, value), VALUE_ONE)
        for each in range(size.features):
            if rules.feature_inputs[each]:
                _put_number(viewer, rules.feature_inputs[each], secret.described[each][action])
        if heap.is_box(value):
            put_value(viewer, rules.of_parts, 0, value, 0)
        elif value < LIMIT:
            _put(viewer, rules.of_actions.length, _magnitude(value))
        elif tag_of(value) == Tag.CARD:
            kind = _kind_of(viewer, value & PAYLOAD)
            for each in range(rules.trait_count[kind]):
                _put(
                    viewer,
                    rules.of_actions.traits + rules.traits[kind][each].place,
                    rules.traits[kind][each].value,
                )
