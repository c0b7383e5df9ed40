"""One round under some rules, as a game in sequence form."""

import pickle
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any, cast

import numpy as np

from citadels_sim.engine import cache, waiting
from citadels_sim.engine.bits import highest, lowest
from citadels_sim.engine.fingerprint import digest
from citadels_sim.engine.kernels import entry
from citadels_sim.games.tower_of_doubt.options import Rules
from citadels_sim.games.tower_of_doubt.rules.scoring import starter_result
from citadels_sim.games.tower_of_doubt.solver.rows import Integers, Rows
from citadels_sim.games.tower_of_doubt.solver.tree import Node, grow, steps
from citadels_sim.games.tower_of_doubt.words import SEATS, UNTURNED, VALUES
from citadels_sim.strategies import equilibrium
from citadels_sim.strategies.equilibrium import Choices, Equilibrium, Policies, SequenceGame, Vector

_SOURCES = [
    path.read_bytes() for path in (Path(equilibrium.__file__), *sorted(Path(__file__).parent.glob("*.py")))
]
_PICKS = (lowest, highest)


@entry
def _result(rules: Rules, first: int, second: int, third: int, fourth: int) -> int:
    return starter_result(rules, (first, second), (third, fourth))


class RoundGame:
    """`towers` may be fewer than the real six, for a game small enough to check by other means."""

    def __init__(self, rules: Rules, towers: Sequence[int] = UNTURNED) -> None:
        self.rules, self.rows = rules, Rows(towers, bool(rules.vanished_tower))
        self.root = grow(self.rows, rules)
        self.decisions = [node for node in self.root.walk() if node.views]
        results = [_result(rules, *values) for values in product(range(VALUES), repeat=4)]
        self._results = np.array(results, np.int8).reshape([VALUES] * 4)

    def results(self, end: Node) -> Any:
        """By row: 1 if the starter has won, 0 for a draw, and -1 for a loss."""
        return self._results[
            tuple(self.rows.values[:, pick(owned)] for owned in end.owned for pick in _PICKS)
        ]

    def reaches(self, policies: Policies) -> Iterator[tuple[Node, Vector]]:
        """Each node, with the chance of each row and of getting there with it."""

        def walk(node: Node, reach: Vector) -> Iterator[tuple[Node, Vector]]:
            yield node, reach
            for tower, sequence, factor in steps(node, self.rows) if node.views else ():
                yield from walk(node.children[tower], reach * factor * policies[node.seat].take(sequence))

        return walk(self.root, self.rows.chance)

    def equilibrium(self, gap: float) -> Equilibrium:
        """It is kept in the cache under all that it rests on, so options of the whole game share one."""
        tree = [(node.moves, node.seat, node.owned) for node in self.root.walk()]
        rows = self.rows.faces.tobytes(), self.rows.chance.tobytes()
        key = f"solution_{digest(_SOURCES, tree, rows, self._results.tobytes(), gap)}"
        if stored := cache.load(key):
            return cast(Equilibrium, pickle.loads(stored))
        found = equilibrium.solve(self.sequence_form, gap)
        cache.save(key, pickle.dumps(found))
        return found

    @cached_property
    def sequence_form(self) -> SequenceGame:
        from scipy.sparse import csr_array  # slow to import, and only solving needs it

        waiting.report("Laying out the game tree")
        parents: dict[tuple[int, ...], Integers] = {}  # by the moves that lead to each node
        ends: list[tuple[Integers, Integers, Vector]] = []

        def walk(node: Node, last: list[Integers], chance: Vector) -> None:
            if not node.views:
                ends.append(_merged(last[0], last[1], chance * self.results(node)))
                return
            parents[node.moves] = last[node.seat][node.views.example]
            for tower, sequence, factor in steps(node, self.rows):
                walk(
                    node.children[tower],
                    [*last[: node.seat], sequence, *last[node.seat + 1 :]],
                    chance * factor,
                )

        walk(self.root, [np.zeros(len(self.rows.chance), np.int32)] * SEATS, self.rows.chance)
        choices = [self._choices(seat, parents) for seat in range(SEATS)]
        starters, seconds, payoffs = map(np.concatenate, zip(*ends, strict=True))
        ends.clear()
        shape = (choices[0].first[-1], choices[1].first[-1])
        return SequenceGame((choices[0], choices[1]), csr_array((payoffs, (starters, seconds)), shape))

    def _choices(self, seat: int, parents: dict[tuple[int, ...], Integers]) -> Choices:
        nodes = [node for node in self.decisions if node.seat == seat]
        parent = np.concatenate([parents[node.moves] for node in nodes])
        first = np.concatenate([[1], *(node.starts()[1:] for node in nodes)])
        return Choices(parent.astype(np.uint32), first.astype(np.uint32))


def _merged(starters: Integers, seconds: Integers, payoffs: Vector) -> tuple[Integers, Integers, Vector]:
    """Add up the rows in which both players made the same choices from the same views."""
    _, example, pair = np.unique(
        starters.astype(np.int64) << 32 | seconds, return_index=True, return_inverse=True
    )
    totals = np.bincount(pair, payoffs)
    return starters[example[totals != 0]], seconds[example[totals != 0]], totals[totals != 0]
