"""Games of random play, which find most faults, and show how large a game's numbers and lists get."""

from functools import cache
from typing import Any

from citadels_sim.engine.machine import MAX_SEATS, Status
from citadels_sim.engine.play import Purpose
from citadels_sim.engine.rng import Stream
from citadels_sim.jit.bits import count, lowest, members
from citadels_sim.jit.memory import address_of, call_plain, clear
from citadels_sim.jit.records import Record, Row, row
from citadels_sim.jit.routines import reserve
from citadels_sim.tabletop.chance import branch, draw_below
from citadels_sim.tabletop.design import LIMIT
from citadels_sim.tabletop.runtime import encoder, heap
from citadels_sim.tabletop.runtime.records import (
    NONE,
    PAYLOAD,
    Rules,
    Secret,
    Sight,
    Sizes,
    State,
    Tag,
    rules,
    size,
    table,
    tag_of,
)

_MOST_SIDES = 24

Findings = Any  # for routines, this name stands for the record below


@cache
def findings_of(size: Sizes) -> Any:
    class Findings(Record):
        games: int
        lowest: Row[int] = row(size.decisions)  # of the numbers that are offered, and 0
        highest: Row[int] = row(size.decisions)
        mixes_zones: Row[bool] = row(size.decisions)
        field_widths: Row[Row[int]] = row(2, size.fields)
        local_widths: Row[Row[int]] = row(size.sites + 1, size.frame)
        option_width: int
        side_counts: Row[int] = row(2)
        sides: Row[Row[int]] = row(2, _MOST_SIDES)  # the teams, and the roles
        ever_allies: Row[int] = row(MAX_SEATS)
        ever_rivals: Row[int] = row(MAX_SEATS)

    return Findings


class _Streams(Record):
    of: Row[Stream] = row(MAX_SEATS)


def survey(state: State, linked: Rules, found: Findings, games: int, steps: int, side: int) -> int:
    """Play the first deals of seed 0 as `random` would, and return whether one meets a fault. It is `found.games`."""
    table, rules, streams = state.table, linked._setup, reserve(_Streams).of
    for index in range(games):
        found.games, key = index, branch(0, index)
        for seat in range(rules.seats):
            streams[seat].counter = branch(key, Purpose.STRATEGY + seat)
        clear(state)
        has_failed = call_plain(linked._start, state, linked, branch(key, Purpose.GAME))
        while table.status == Status.PLAYING and steps and not has_failed:
            legal = state.secrets[table.seat].legal
            _look(found, state.secrets[table.seat])
            for _ in range(draw_below(streams[table.seat], count(legal)) if count(legal) > 1 else 0):
                legal &= legal - 1
            has_failed, steps = call_plain(linked._step, state, linked, lowest(legal)), steps - 1
        if has_failed or not steps:
            return has_failed
        _note_allies(found, side)
    return False


def _note_allies(found: Findings, side: int) -> None:
    for seat in range(rules.seats):
        _note_side(found, 0, table.sides[0][seat])
        _note_side(found, 1, table.sides[1][seat])
        for other in range(rules.seats):
            if table.sides[side][seat] == table.sides[side][other] != NONE:
                found.ever_allies[seat] |= 1 << other
            else:
                found.ever_rivals[seat] |= 1 << other


def _note_side(found: Findings, side: int, value: int) -> None:
    place = 0
    while place < found.side_counts[side] and found.sides[side][place] != value:
        place += 1
    if place == found.side_counts[side] < _MOST_SIDES:
        found.sides[side][place], found.side_counts[side] = value, place + 1


def _look(found: Findings, secret: Secret) -> None:
    zone, decision = -1, table.decision
    for action in members(secret.legal):
        value = secret.offered[action]
        if value < LIMIT:
            found.lowest[decision] = min(found.lowest[decision], value)
            found.highest[decision] = max(found.highest[decision], value)
        elif tag_of(value) == Tag.CARD:
            found.mixes_zones[decision] |= 0 <= zone != table.zone_of[value & PAYLOAD]
            zone = table.zone_of[value & PAYLOAD]
        found.option_width = max(found.option_width, _width(secret, value))
    for owner in range(rules.seats + 1):
        for place in range(size.fields):
            widths = found.field_widths[owner != 0]
            widths[place] = max(widths[place], _width(secret, table.fields[owner][place]))
    for slot in range(rules.frame_sizes[table.site]):
        widths = found.local_widths[table.site]
        widths[slot] = max(widths[slot], _width(secret, secret.frame[slot]))


def _width(secret: Secret, value: int) -> int:
    """Count the places that a network would need for a value, by showing it to one that has no inputs."""
    if not heap.is_box(value):
        return 1
    viewer, sight = reserve(encoder.Viewer), reserve(Sight)
    clear(sight)
    viewer.secret, sight.width = address_of(secret), 64 * size.seats
    found = encoder.put_value(viewer, sight, 0, value, 0)
    return found if found < 64 or tag_of(value) < Tag.DICT else size.seats * max(found % 64, 1)
