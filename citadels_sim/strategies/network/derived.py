"""The encoder of a user's game, which is derived from its `Inputs`, or else from its table and the seat's secret.

Nothing says what the numbers of those records mean, so each is given in three forms: its size, its exact value if that
is small, and its bits, since it may be a set. A row with an item for each seat is also given counted from the decider.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from citadels_sim.engine.game import Game
from citadels_sim.engine.machine import MAX_SEATS
from citadels_sim.engine.optional.inputs import Inputs
from citadels_sim.engine.optional.observation import (
    MAX_VALUES,
    Encoder,
    InputBlocks,
    Observation,
    begin_action,
    begin_position,
    each_of,
    flag,
    put,
)
from citadels_sim.inputs.errors import InputError
from citadels_sim.jit.bits import MAX_MEMBERS, Mask, below, members
from citadels_sim.jit.kernels import generated_entry, kernel
from citadels_sim.strategies.network.forward import MAX_INPUTS

_SMALL = 32  # a number from 1 up to this has an input of its own
_BITS = MAX_MEMBERS
_MOST_OF_A_NUMBER = 2 + _BITS
_ROOM_FOR_ACTIONS = 4 * MAX_MEMBERS
# The engine's fields, which are given apart or not at all.
_HIDDEN = ("status", "winners", "legal", "decision", "scores")


@kernel
def put_integer(out: Observation, first: int, number: int) -> None:
    """Its block holds the size, the sign, each small value and each bit. What does not fit is left out."""
    if number == 0 or out.length > MAX_VALUES - _ROOM_FOR_ACTIONS - _MOST_OF_A_NUMBER - 1:
        return
    put(out, first, 2 * number / (abs(number) + 8.0))
    flag(out, first + (1 + number if 0 < number < _SMALL else 1), number < _SMALL)
    if number > 2:
        each_of(out, first + 1 + _SMALL, number & below(_BITS))


@kernel
def put_real(out: Observation, first: int, number: float) -> None:
    if abs(number) < 1e300 and out.length < MAX_VALUES - _ROOM_FOR_ACTIONS - 1:  # a NaN is not less
        put(out, first, 2 * number / (abs(number) + 1))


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
    """The source that this writes has one line for each number. It holds no text of a user's but fields' names."""
    inputs, helpers = InputBlocks(), (begin_position, flag, each_of, put, put_integer, put_real, put_actions)
    names: dict[str, object] = {each.__name__: each for each in helpers}
    names |= {"Table": game.table, "Secret": game.secret, "Rules": game.rules, "Observation": Observation}
    lines = [
        "def observe(table: Table, secret: Secret, rules: Rules, actions: int, out: Observation) -> None:",
        "begin_position(out)",
        "seats = rules.seats",
        f"flag(out, {inputs.add('decision', tuple(_decision_names(game)))} + table.decision, True)",
        *(_of_inputs(game.inputs, inputs, names) if game.inputs else _of_records(game, inputs)),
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
            f"a network can see about {most} numbers, and the table and secret of {game.title} have more."
        )
    return Encoder(inputs, generated_entry("\n    ".join(lines), "observe", names), {"seat": (places,)})


def _of_inputs(declared: Inputs, inputs: InputBlocks, names: dict[str, object]) -> Iterator[str]:
    most = MAX_VALUES - _ROOM_FOR_ACTIONS - 3
    if sum(each.length if each.form == "set_of" else 1 for each in declared.values()) > most:
        raise InputError(f"at most {most} inputs may be on at once, and these sets and numbers have more.")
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


def _of_records(game: Game, inputs: InputBlocks) -> Iterator[str]:
    by_seat = game.state.dtype["secrets"].shape[0]

    def line(name: str, source: str, kind: str, condition: str = "True") -> str:
        if kind == "f":
            return f"if {condition}: put_real(out, {inputs.add(name)}, {source})"
        first = inputs.add(name)
        inputs.add(f"{name} is", ("negative", *map(str, range(1, _SMALL))))
        inputs.add(f"{name} has bit", 1 if kind == "b" else _BITS)
        return f"if {condition}: put_integer(out, {first}, int({source}))"

    yield line("seats", "seats", "i")
    for place in range(game.player_counts[-1]):
        source = f"table.scores[(table.seat + {place}) % seats]"
        yield line(f"scores[me+{place}]", source, "i", f"{place} < seats")
    for record, dtype in (("table", game.table.dtype), ("secret", game.secret.dtype)):
        for field in (name for name in dtype.names or () if name not in _HIDDEN):
            for source, kind in _numbers(f"{record}.{field}", dtype[field]):
                yield line(source, source, kind)
            if dtype[field].shape[:1] in ((by_seat,), (MAX_SEATS,)) and by_seat > 1:
                item = np.dtype((dtype[field].base, dtype[field].shape[1:]))
                for place in range(game.player_counts[-1]):
                    for rest, kind in _numbers("", item):
                        source = f"{record}.{field}[(table.seat + {place}) % seats]{rest}"
                        yield line(f"{record}.{field}[me+{place}]{rest}", source, kind, f"{place} < seats")


def _decision_names(game: Game) -> list[str]:
    names = {int(number): name for name, number in game.decisions.items()}
    return [names.get(number, str(number)) for number in range(max(names) + 1)]


def _numbers(source: str, dtype: np.dtype[Any]) -> Iterator[tuple[str, str]]:
    """Yield the source of each number in a field, and NumPy's letter for its kind. Random streams are passed over."""
    if dtype.shape:
        for index in np.ndindex(dtype.shape):
            yield from _numbers(source + "".join(f"[{each}]" for each in index), dtype.base)
    elif dtype.names:
        for name in dtype.names:
            yield from _numbers(f"{source}.{name}", dtype[name])
    elif dtype.kind != "u":
        yield source, dtype.kind
