"""The events of a replay. With no log, each costs one test.

An event has up to two numbers, or -1, then a value, and last the seats that do not learn that value.
"""

from citadels_sim.engine.events import BREAK, MOST_IN_A_STEP, Log
from citadels_sim.jit.memory import at
from citadels_sim.jit.routines import inlined, seldom
from citadels_sim.tabletop.runtime import heap
from citadels_sim.tabletop.runtime.records import (
    EMPTY_WORD,
    PAYLOAD,
    SEATS,
    Event,
    Tag,
    rules,
    size,
    state,
    table,
    tag_of,
    tagged,
)


@inlined
def note(event: int, first: int, second: int, value: int, unseen: int) -> None:
    if state.log:
        _write(BREAK, 0, 0, 0, 0, 0)
        _write(event, first, second, value, unseen, 0)


@inlined
def note_more(event: int, first: int, second: int, value: int, unseen: int) -> None:
    """Note an event that is told together with the one before, if they differ only in their values."""
    if state.log:
        _write(event, first, second, value, unseen, 0)


@seldom
def _write(event: int, first: int, second: int, value: int, unseen: int, depth: int) -> None:
    """A box is written an item at a time, and a card as its kind. A step's events beyond the log's end are lost."""
    log = at(Log, state.log)
    if heap.is_box(value) and heap.length(value) and depth < heap.DEEPEST:
        for place in range(heap.length(value)):
            _write(event, first, second, heap.item(value, place), unseen, depth + 1)
    elif log.length < MOST_IN_A_STEP:
        if tag_of(value) == Tag.CARD and value & PAYLOAD != size.cards:
            unseen |= table.blind[value & PAYLOAD]
            if event == Event.CHOICE:
                unseen |= rules.unseen[table.zone_of[value & PAYLOAD]] & ~(1 << first)
            elif event == Event.SET and state.label[value & PAYLOAD] > SEATS:  # it was picked in secret
                unseen |= rules.unseen[table.zone_of[value & PAYLOAD]]
            value = tagged(Tag.CARD, rules.kind_of[state.card[value & PAYLOAD]])
        elif tag_of(value) >= Tag.CARD:
            value = EMPTY_WORD
        entry = log.entries[log.length]
        entry[0], entry[1], entry[2], entry[4] = event, first, second, unseen
        entry[1 + (first >= 0) + (second >= 0)] = value
        log.length += 1
