"""The encoder of a user's game, which is derived from its `Inputs`, or else from its table and the seat's secret.

Nothing says what the numbers of those records mean, so each is given in three forms: its size, its exact value if that
is small, and its bits, since it may be a set. A row with an item for each seat is also given counted from the decider.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from citadels_sim.engine.game import Game
from citadels_sim.engine.machine import MAX_SEATS, BaseSecret, BaseTable
from citadels_sim.engine.observation import (
    MAX_INPUTS,
    Encoder,
    InputBlocks,
    Inputs,
    Observation,
    begin_action,
    begin_position,
    each_of,
    flag,
    put,
)
from citadels_sim.engine.rng import Stream
from citadels_sim.inputs.errors import InputError
from citadels_sim.jit.bits import MAX_MEMBERS, Mask, below, members
from citadels_sim.jit.kernels import generated_entry, kernel
from citadels_sim.jit.memory import address_of, at
from citadels_sim.jit.records import Float32, Record
from citadels_sim.strategies.network.passes import MachineWord

_SMALL = 32  # a number from 1 up to this has an input of its own
_BITS = MAX_MEMBERS


class _Number(NamedTuple):
    """Where a number of the table or the secret lies. Compiled code gets an array with a row for each."""

    first: int  # of its inputs
    is_secret: bool
    offset: int
    size: int  # in bytes
    is_real: bool
    place: int  # in a row by seat, how many seats after the decider it belongs to
    stride: int  # between two seats' numbers, or 0


class _Double(Record):
    value: float


class _Single(Record):
    value: Float32


@kernel
def put_integer(out: Observation, first: int, number: int) -> None:
    """Its block holds the size, the sign, each small value and each bit."""
    if number == 0:
        return
    put(out, first, 2 * number / (abs(number) + 8.0))
    flag(out, first + (1 + number if 0 < number < _SMALL else 1), number < _SMALL)
    if number > 2:
        each_of(out, first + 1 + _SMALL, number & below(_BITS))


@kernel
def _integer_at(address: int, size: int) -> int:
    """Shift it out of the word that it lies in."""
    return at(MachineWord, address & -8).value << 8 * (8 - size - (address & 7)) >> 8 * (8 - size)


@kernel
def put_numbers(out: Observation, table: Any, secret: Any, seats: int, numbers: Any) -> None:
    for each in range(len(numbers)):
        first, is_secret, offset, size = (
            numbers[each, 0],
            numbers[each, 1],
            numbers[each, 2],
            numbers[each, 3],
        )
        is_real, place, stride = numbers[each, 4], numbers[each, 5], numbers[each, 6]
        if place >= seats:
            continue
        seat = table.seat + place if table.seat + place < seats else table.seat + place - seats
        address = (address_of(secret) if is_secret else address_of(table)) + offset + stride * seat
        if not is_real:
            put_integer(out, first, _integer_at(address, size))
            continue
        real = at(_Double, address).value if size == 8 else at(_Single, address).value
        if abs(real) < 1e300:  # a NaN is not less
            put(out, first, 2 * real / (abs(real) + 1))


@kernel
def put_actions(
    out: Observation, table: Any, seats: int, actions: Mask, identities: int, places: int, are_seats: bool
) -> None:
    for action in members(actions):
        begin_action(out, identities + action)
        flag(out, places + (action - table.seat) % seats, are_seats)


def encoder_of(game: Game) -> Encoder:
    return game.observation or _derived(game)


@cache
def _derived(game: Game) -> Encoder:
    """The source that this writes holds no text of a user's."""
    inputs, helpers = (
        InputBlocks(),
        (begin_position, flag, each_of, put, put_integer, put_numbers, put_actions),
    )
    names: dict[str, object] = {each.__name__: each for each in helpers}
    names |= {"Table": game.table, "Secret": game.secret, "Rules": game.rules, "Observation": Observation}
    lines = [
        "def observe(table: Table, secret: Secret, rules: Rules, actions: int, out: Observation) -> None:",
        "begin_position(out)",
        "seats = rules.seats",
        f"flag(out, {inputs.add('decision', tuple(_decision_names(game)))} + table.decision, True)",
        *(_of_inputs(game.inputs, inputs, names) if game.inputs else _of_records(game, inputs, names)),
    ]
    places = inputs.add("seats after me", MAX_SEATS)
    for kind in dict.fromkeys(question.kind for question in game.questions.values()):
        decisions = tuple(int(each) for each, question in game.questions.items() if question.kind == kind)
        lines.append(f"if {' or '.join(f'table.decision == {each}' for each in decisions)}:")
        lines.append(f"    each_of(out, {inputs.add(f'legal {kind}', kind)}, actions)")
        lines.append(
            f"    put_actions(out, table, seats, actions, {inputs.identity(kind, kind)}, {places}, {kind == 'seat'})"
        )
    if inputs.size > MAX_INPUTS:
        most = MAX_INPUTS // (1 + _SMALL + _BITS)
        raise InputError(
            f"a network can see about {most:,} numbers, or {MAX_INPUTS:,} inputs, and {game.title} has more. "
            "Give it `Inputs` that say what matters, or name players that do not learn, such as ismcts."
        )
    return Encoder(
        inputs, generated_entry("\n    ".join(lines), "observe", names), {"seat": (places,)}, is_derived=True
    )


def _of_inputs(declared: Inputs, inputs: InputBlocks, names: dict[str, object]) -> Iterator[str]:
    for number, (name, each) in enumerate(declared.items()):
        names[f"input_{number}"] = each.compute
        value = f"input_{number}(table, secret, rules)"
        if each.form == "number":
            yield f"put(out, {inputs.add(name)}, {value})"
        elif each.form == "set_of":
            yield f"each_of(out, {inputs.add(name, each.length)}, {value} & {below(each.length)})"
        else:
            yield f"place = {value}"
            yield f"flag(out, {inputs.add(name, each.length)} + place, 0 <= place < {each.length})"


def _of_records(game: Game, inputs: InputBlocks, names: dict[str, object]) -> Iterator[str]:
    by_seat, numbers = game.state.dtype["secrets"].shape[0], list[_Number]()

    def add_inputs(name: str, kind: str) -> int:
        first = inputs.add(name)
        if kind != "f":
            inputs.add(f"{name} is", ("negative", *map(str, range(1, _SMALL))))
            inputs.add(f"{name} has bit", 1 if kind == "b" else _BITS)
        return first

    def add(
        name: str, is_secret: bool, dtype: np.dtype[Any], start: int, place: int = 0, stride: int = 0
    ) -> None:
        for whole_name, offset, item in _numbers(name, start, dtype):
            first = add_inputs(whole_name, item.kind)
            numbers.append(_Number(first, is_secret, offset, item.itemsize, item.kind == "f", place, stride))

    def add_by_seat(name: str, is_secret: bool, dtype: np.dtype[Any], start: int) -> None:
        item = np.dtype((dtype.base, dtype.shape[1:]))
        for place in range(game.player_counts[-1]):
            add(f"{name}[me+{place}]", is_secret, item, start, place, item.itemsize)

    yield f"put_integer(out, {add_inputs('seats', 'i')}, seats)"
    add_by_seat("scores", False, *_fields(game.table.dtype)["scores"])
    # Of the engine's own fields only the seat is given here. The others are given apart, or not at all.
    for owner, record, base in (("table", game.table, BaseTable), ("secret", game.secret, BaseSecret)):
        for field, (dtype, start) in _fields(record.dtype).items():
            if field == "seat" or field not in _fields(base.dtype):
                add(f"{owner}.{field}", base is BaseSecret, dtype, start)
                if dtype.shape[:1] in ((by_seat,), (MAX_SEATS,)) and by_seat > 1:
                    add_by_seat(f"{owner}.{field}", base is BaseSecret, dtype, start)
    names["NUMBERS"] = np.array(numbers, np.int32)
    yield "put_numbers(out, table, secret, seats, NUMBERS)"


def _decision_names(game: Game) -> list[str]:
    names = {int(number): name for name, number in game.decisions.items()}
    return [names.get(number, str(number)) for number in range(max(names) + 1)]


def _fields(dtype: np.dtype[Any]) -> dict[str, tuple[np.dtype[Any], int]]:
    return {name: (field[0], field[1]) for name, field in (dtype.fields or {}).items()}


def _numbers(name: str, start: int, dtype: np.dtype[Any]) -> Iterator[tuple[str, int, np.dtype[Any]]]:
    """Yield the name, the offset and the type of each number in a field. Random streams are passed over."""
    if dtype.shape:
        for place, index in enumerate(np.ndindex(dtype.shape)):
            indexed = name + "".join(f"[{each}]" for each in index)
            yield from _numbers(indexed, start + place * dtype.base.itemsize, dtype.base)
    elif not dtype.names:
        yield name, start, dtype
    elif dtype != Stream.dtype:
        for field, (inner, offset) in _fields(dtype).items():
            yield from _numbers(f"{name}.{field}", start + offset, inner)
