"""`Position`, and the kernels that draw a whole state from one."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Any

from citadels_sim.engine.game import Game
from citadels_sim.engine.machine import BaseState
from citadels_sim.engine.optional.positions import Known
from citadels_sim.engine.rng import Key, Stream, draw_below, restart
from citadels_sim.jit.kernels import Entry, entry, kernel
from citadels_sim.jit.memory import address_of, call
from citadels_sim.jit.records import Address, Int32, Record, Row, fill, row

_MOST_SECRETS = 4096


class Knowledge(Record):
    """A `Known`, as kernels read it."""

    resample: Address
    table: Address
    total_weight: int
    weight_so_far: Row[Int32] = row(_MOST_SECRETS)
    secrets: Row[Address] = row(_MOST_SECRETS)


@kernel
def draw_state(out: Any, known: Knowledge, rules: Any, stream: Stream) -> None:
    drawn, place = draw_below(stream, known.total_weight), 0
    while known.weight_so_far[place] <= drawn:
        place += 1
    call(known.resample, out, known.table, known.secrets[place], rules, stream)


@entry
def _start(state: BaseState, rules: Address, key: Key, known: Knowledge, stream: Stream) -> None:
    log = state.log
    restart(stream, key)
    draw_state(state, known, rules, stream)
    state.log = log


@dataclass(frozen=True, eq=False)
class Position:
    game: Game
    known: Known
    description: Mapping[str, Any] = field(default_factory=dict)  # for the record of a run

    @property
    def seat(self) -> int:
        return int(self.known.table.seat)

    @property
    def decision(self) -> int:
        return int(self.known.table.decision)

    @property
    def legal(self) -> int:
        return int(self.known.secrets[0].legal)

    @property
    def start(self) -> Entry[..., None]:
        """It takes the place of the game's `start`."""
        return _start

    @cached_property
    def record(self) -> Knowledge:
        made, known = Knowledge.new(), self.known
        made.resample, made.table = self.game.resample.address, address_of(known.table)
        made.total_weight = sum(known.weights)
        fill(made.weight_so_far, list(accumulate(known.weights)))
        fill(made.secrets, list(map(address_of, known.secrets)))
        return made

    def described(self) -> dict[str, Any]:
        return dict(self.description)
