"""Boxes: lists, tuples, sets and dicts.

They are made in the step's working memory, and nothing is freed there. At a pause, those that are still needed are
copied out, as a copying collector would. The fields' go to the table, and the local variables' to the decider's secret.
A routine that makes a box or lengthens one returns 0 if there is no room.
"""

from citadels_sim.jit.memory import address_of, at, copy
from citadels_sim.jit.routines import inlined, seldom
from citadels_sim.tabletop.runtime.records import (
    BOXES,
    FIRST_BOX,
    ITEMS,
    PAYLOAD,
    SEATS,
    UNSET,
    Box,
    Items,
    Secret,
    Tag,
    rules,
    size,
    state,
    table,
    tag_of,
    tagged,
    work,
)

DEEPEST = 12  # boxes within boxes are followed this far, so that one which holds itself does no harm
SHAPE, CONTENT = 1, 2


def is_box(value: int) -> int:
    return FIRST_BOX <= value < UNSET


@inlined
def new(tag: int, room: int) -> int:
    number, first = work.next_box, work.next_item
    if (number == BOXES) | (first + room > ITEMS):
        return 0
    box = work.boxes[number]
    box.length = box.shape_label = box.content_label = 0
    box.room, box.first = room, first
    work.next_box, work.next_item = number + 1, first + room
    return tagged(tag, number)


@seldom
def _grow(box: Box) -> int:
    first, room = work.next_item, 2 * box.room + 4
    if first + room > ITEMS:
        return False
    for place in range(box.length):
        work.items[first + place] = work.items[box.first + place]
    box.first, box.room, work.next_item = first, room, first + room
    return True


@inlined
def append_if(value: int, item: int, label: int, is_wanted: int) -> int:
    """It writes the item either way, which spares the processor a branch that it could not predict."""
    box = work.boxes[value & PAYLOAD]
    if box.length == box.room and not _grow(box):
        return False
    work.items[box.first + box.length] = item
    box.length += is_wanted
    box.content_label |= label
    return True


def append(value: int, item: int, label: int) -> int:
    return append_if(value, item, label, 1)


def first_of(value: int) -> int:
    return int(work.boxes[value & PAYLOAD].first)


def room_of(value: int) -> int:
    return int(work.boxes[value & PAYLOAD].room)


def grow_full(value: int) -> int:
    work.boxes[value & PAYLOAD].length = room_of(value)
    return _grow(work.boxes[value & PAYLOAD])


def put(place: int, item: int) -> None:
    work.items[place] = item


def close(value: int, length: int, shape_label: int, content_label: int) -> None:
    """End a box whose items were written with `put`."""
    box = work.boxes[value & PAYLOAD]
    box.length, box.shape_label, box.content_label = length, shape_label, shape_label | content_label


def length(value: int) -> int:
    return int(work.boxes[value & PAYLOAD].length)


def item(value: int, place: int) -> int:
    return int(work.items[work.boxes[value & PAYLOAD].first + place])


def set_item(value: int, place: int, item: int, label: int) -> None:
    box = work.boxes[value & PAYLOAD]
    work.items[box.first + place] = item
    box.content_label |= label


def remove(value: int, place: int, number: int) -> None:
    box = work.boxes[value & PAYLOAD]
    box.length -= number
    for each in range(box.first + place, box.first + box.length):
        work.items[each] = work.items[each + number]


def rotate(value: int, place: int) -> None:
    """Move the last item to a place."""
    last = item(value, length(value) - 1)
    for each in range(1, length(value) - place):
        set_item(value, length(value) - each, item(value, length(value) - each - 1), 0)
    set_item(value, place, last, 0)


def reverse(value: int) -> None:
    first, last = work.boxes[value & PAYLOAD].first, work.boxes[value & PAYLOAD].first + length(value) - 1
    for place in range(length(value) >> 1):
        work.items[first + place], work.items[last - place] = (
            work.items[last - place],
            work.items[first + place],
        )


def open_label(value: int) -> int:
    """Return the label of a box that the table has held since the last pause."""
    is_open = is_box(value) and value & PAYLOAD < size.table_boxes
    return is_open and shape_label(value) | content_label(value)


def key_label(value: int) -> int:
    """Return the label of what `find` looks at."""
    return shape_label(value) | (0 if tag_of(value) >= Tag.DICT else content_label(value))


def shape_label(value: int) -> int:
    return int(work.boxes[value & PAYLOAD].shape_label)


def content_label(value: int) -> int:
    return int(work.boxes[value & PAYLOAD].content_label)


@inlined
def taint(value: int, label: int, parts: int) -> None:
    """The value may be one that is not a box yet, if the branch that would change it was not taken."""
    if is_box(value):
        box = work.boxes[value & PAYLOAD]
        box.shape_label |= label if parts & SHAPE else 0
        box.content_label |= label


def labels_met() -> int:
    """Return the labels of the boxes that were looked into since the last call."""
    found, work.labels = work.labels, 0
    return int(found)


def _meet(value: int) -> None:
    work.labels |= shape_label(value) | content_label(value)


@inlined
def equal(one: int, other: int, depth: int) -> int:
    return one == other or (is_box(one) and is_box(other) and _are_equal_boxes(one, other, depth))


def _are_equal_boxes(one: int, other: int, depth: int) -> int:
    tag = min(tag_of(one), Tag.DICT)
    _meet(one)
    _meet(other)
    if tag != min(tag_of(other), Tag.DICT) or length(one) != length(other) or depth == DEEPEST:
        return False
    for place in range(length(one)):
        if tag < Tag.SET:
            twin = place
        elif tag == Tag.DICT and place & 1:
            twin += 1
        else:
            twin = find(other, item(one, place), depth + 1)
        if twin < 0 or not equal(item(one, place), item(other, twin), depth + 1):
            return False
    return True


def find(value: int, wanted: int, depth: int) -> int:
    """Return the place of an item, or of a dict's key, or -1."""
    place, step = 0, 2 if tag_of(value) >= Tag.DICT else 1
    while place < length(value):
        if equal(item(value, place), wanted, depth):
            return place
        place += step
    return -1


@inlined
def order(one: int, other: int, depth: int) -> int:
    """Return a number with the sign of `one - other`. It sets `is_unordered` where Python would raise an error."""
    return one - other if tag_of(one) | tag_of(other) == Tag.NUMBER else _order(one, other, depth)


def _order(one: int, other: int, depth: int) -> int:
    tag = tag_of(one)
    if one == other:
        return 0
    if tag == tag_of(other) == Tag.WORD:
        return int(rules.alphabetical[one & PAYLOAD] - rules.alphabetical[other & PAYLOAD])
    if tag == tag_of(other) and Tag.LIST <= tag <= Tag.TUPLE and depth < DEEPEST:
        _meet(one)
        _meet(other)
        for place in range(min(length(one), length(other))):
            gap = order(item(one, place), item(other, place), depth + 1)
            if gap:
                return gap
        return length(one) - length(other)
    work.is_unordered = True
    if tag == tag_of(other) == Tag.CARD:
        gap = rules.kind_of[state.card[one & PAYLOAD]] - rules.kind_of[state.card[other & PAYLOAD]]
        return int(gap or table.zone_of[one & PAYLOAD] - table.zone_of[other & PAYLOAD])
    return one - other


def was_ordered() -> int:
    found, work.is_unordered = work.is_unordered, False
    return not found


def sort(value: int, keys: int, sign: int) -> None:
    """An insertion sort, which is stable. `keys` may be the list itself."""
    items, ranks = work.boxes[value & PAYLOAD].first, work.boxes[keys & PAYLOAD].first
    for end in range(1, length(value)):
        moved, rank, place = work.items[items + end], work.items[ranks + end], end
        while place and order(work.items[ranks + place - 1], rank, 0) * sign > 0:
            work.items[items + place] = work.items[items + place - 1]
            work.items[ranks + place] = work.items[ranks + place - 1]
            place -= 1
        work.items[items + place], work.items[ranks + place] = moved, rank
    _meet(keys)
    taint(value, labels_met(), CONTENT)


# What is kept at a pause.


def resolved(label: int) -> int:
    """Put, in place of each pick's bit, the seats that still do not know that card."""
    if label > SEATS:
        for seat in range(rules.seats):
            if label >> 8 & work.pending & 1 << seat:
                label |= table.blind[work.picked[seat]]
    return label & SEATS


def begin_keeping(is_secret: int) -> None:
    work.kept_boxes = size.table_boxes if is_secret else 0
    work.kept_items = size.table_items if is_secret else 0


def keep(value: int, seat: int) -> int:
    """Copy a box to a seat's secret, or with seat -1 to the table, and return what it will be after the pause."""
    if not is_box(value):
        return value
    box = work.boxes[value & PAYLOAD]
    if box.room < 0:
        return int(box.first)
    number, first, old = work.kept_boxes, work.kept_items, box.first
    if seat < 0:
        is_full = number == size.table_boxes or first + box.length > size.table_items
        twin, items = address_of(table.heap.boxes[number]), address_of(table.heap.items)
    else:
        is_full = number == size.table_boxes + size.secret_boxes
        is_full |= first + box.length > size.table_items + size.secret_items
        twin = address_of(state.secrets[seat].heap.boxes[number - size.table_boxes])
        items = address_of(state.secrets[seat].heap.items) - 4 * size.table_items
    if is_full:
        work.is_overfull = True
        return value
    work.kept_boxes, work.kept_items = number + 1, first + box.length
    kept = at(Box, twin)
    kept.length, kept.room, kept.first = box.length, box.length, first
    kept.shape_label, kept.content_label = resolved(box.shape_label), resolved(box.content_label)
    work.labels |= kept.shape_label | kept.content_label
    box.room, box.first = -1, tagged(tag_of(value), number)
    for place in range(box.length):
        part = work.items[old + place]
        at(Items, items).items[first + place] = keep(part, seat) if is_box(part) else part
    return int(box.first)


@inlined
def restore(secret: Secret) -> None:
    work.next_box, work.next_item = size.table_boxes + size.secret_boxes, size.table_items + size.secret_items
    for number in range(table.heap.box_count if size.table_boxes else 0):
        copy(work.boxes[number], table.heap.boxes[number])
    for place in range(table.heap.item_count if size.table_boxes else 0):
        work.items[place] = table.heap.items[place]
    for number in range(secret.heap.box_count if size.secret_boxes else 0):
        copy(work.boxes[size.table_boxes + number], secret.heap.boxes[number])
    for place in range(secret.heap.item_count if size.secret_boxes else 0):
        work.items[size.table_items + place] = secret.heap.items[place]
