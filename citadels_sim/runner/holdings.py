"""The cards that each player ends a game with, as columns of its records."""

from functools import cache
from typing import Any

import numpy as np

from citadels_sim.engine.game import Game
from citadels_sim.engine.play import WorkerContext
from citadels_sim.jit.kernels import Entry, generated_entry
from citadels_sim.jit.records import Int16, Record, Row, row
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.totals import RecordColumns

SEPARATOR = "|"  # between the names in one cell

_NAMING_A_ROW = ("index", "deal", "variant", "seat", "strategy", "win_share")


class Copies(Record):
    of: Row[Int16] = row(1 << 24)  # by seat, holding and card. It only ever lies over an array


@cache
def _counter(game: Game) -> Entry[..., None]:
    """Generate the entry that fills one game's `Copies`, which has `size` bytes."""
    names: dict[str, object] = {"State": game.state, "Rules": game.rules, "Copies": Copies}
    lines = [
        "def count(state: State, rules: Rules, out: Copies, size: int) -> None:",
        f"    cards = size // (2 * rules.seats * {len(game.holdings)})",
        "    for seat in range(rules.seats):",
        "        for card in range(cards):",
    ]
    for number, holding in enumerate(game.holdings.values()):
        names[f"copies_{number}"] = holding.copies
        place = f"(seat * {len(game.holdings)} + {number}) * cards + card"
        lines.append(f"            out.of[{place}] = copies_{number}(state, rules, seat, card)")
    return generated_entry("\n".join(lines), "count", names)


class Holdings:
    """The holdings of some games, under every variant of a plan."""

    def __init__(self, plan: Plan, games: int) -> None:
        self._plan, kinds = plan, [each.kind for each in plan.game.holdings.values()]
        self._names = [[each.ruleset.vocabularies[kind].names for kind in kinds] for each in plan.variants]
        cards = 1 + max((max(names, default=0) for variant in self._names for names in variant), default=0)
        self._copies = np.zeros((len(plan.variants), games, plan.seats, len(kinds), cards), np.int16)

    def collect(self, context: WorkerContext, first_variant: int) -> None:
        """Have the play loop count them."""
        if self._plan.game.holdings:
            context.note_holdings = _counter(self._plan.game).address
            context.holdings, context.holdings_size = (
                self._copies[first_variant:].ctypes.data,
                self._copies.strides[1],
            )

    def columns(self, variant: int) -> RecordColumns:
        taken = {*_NAMING_A_ROW, *self._plan.game.metrics.by_name}
        return {
            f"{name}_cards" if name in taken else name: _listed(self._copies[variant, :, :, number], names)
            for number, (name, names) in enumerate(
                zip(self._plan.game.holdings, self._names[variant], strict=True)
            )
        }


def _listed(copies: Any, names: Any) -> Any:
    import pyarrow as pa  # it is slow to import, and only records need it
    from pyarrow import compute

    cards, flat = copies.shape[-1], copies.ravel()
    places = np.flatnonzero(flat != 0)  # NumPy searches truths far faster than numbers
    rows, listed = np.divmod(np.repeat(places, flat[places]), cards)
    named = pa.array([names.get(card, "") for card in range(cards)]).take(listed)
    ends = np.append(0, np.bincount(rows, minlength=len(flat) // cards).cumsum()).astype(np.int32)
    return compute.binary_join(pa.ListArray.from_arrays(ends, named), SEPARATOR)
