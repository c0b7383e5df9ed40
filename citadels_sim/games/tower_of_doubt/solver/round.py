"""One round under some rules, as a game in sequence form."""

import pickle
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any, cast

import numpy as np

from citadels_sim.engine import slow_work
from citadels_sim.games.tower_of_doubt.options import Rules
from citadels_sim.games.tower_of_doubt.rules.scoring import starter_result
from citadels_sim.games.tower_of_doubt.solver.layout import lay_out
from citadels_sim.games.tower_of_doubt.solver.rows import Rows
from citadels_sim.games.tower_of_doubt.solver.tree import Node, decisions, grow, steps
from citadels_sim.games.tower_of_doubt.words import UNTURNED, VALUES
from citadels_sim.jit import cache
from citadels_sim.jit.bits import Mask, highest, lowest
from citadels_sim.jit.digests import digest
from citadels_sim.jit.kernels import entry
from citadels_sim.strategies.solver import equilibrium, sequence_form
from citadels_sim.strategies.solver.equilibrium import Equilibrium
from citadels_sim.strategies.solver.sequence_form import Policies, SequenceGame, Vector

_METHOD = [Path(each.__file__ or "") for each in (equilibrium, sequence_form)]
_SOURCES = [path.read_bytes() for path in (*_METHOD, *sorted(Path(__file__).parent.glob("*.py")))]
_PICKS = (lowest, highest)


@entry
def _result(rules: Rules, first: int, second: int, third: int, fourth: int) -> int:
    return starter_result(rules, (first, second), (third, fourth))


class RoundGame:
    """One round. It may have fewer `towers` than the real six, to be small enough to check by other means."""

    def __init__(self, rules: Rules, towers: Sequence[int] = UNTURNED) -> None:
        self.rules, self.rows = rules, Rows(towers, bool(rules.vanished_tower))
        self.root = grow(self.rows, rules)
        self.decisions = decisions(self.root)
        results = [_result(rules, *values) for values in product(range(VALUES), repeat=4)]
        self._results = np.array(results, np.int8).reshape([VALUES] * 4)
        self._by_owners: dict[tuple[Mask, ...], Any] = {}

    def results(self, end: Node) -> Any:
        """Return for each row 1 if the starter has won, 0 for a draw, and -1 for a loss."""
        if end.owned not in self._by_owners:
            values = (self.rows.values[:, pick(owned)] for owned in end.owned for pick in _PICKS)
            self._by_owners[end.owned] = self._results[tuple(values)]
        return self._by_owners[end.owned]

    def reaches(self, policies: Policies) -> Iterator[tuple[Node, Vector]]:
        """Yield each node, with the probability that each row is dealt and play reaches the node."""

        def walk(node: Node, reach: Vector) -> Iterator[tuple[Node, Vector]]:
            yield node, reach
            for tower, sequence, factor in steps(node, self.rows) if node.views else ():
                yield from walk(node.children[tower], reach * factor * policies[node.seat].take(sequence))

        return walk(self.root, self.rows.chance)

    def equilibrium(self, gap: float, workers: int = 1) -> Equilibrium:
        """Solve the round. The cache key is only what a round depends on, so options of the whole game share it."""
        tree = [(node.moves, node.seat, node.owned) for node in self.root.walk()]
        rows = self.rows.faces.tobytes(), self.rows.chance.tobytes()
        key = f"solution_{digest(_SOURCES, tree, rows, self._results.tobytes(), gap)}"
        if stored := cache.load(key):
            return cast(Equilibrium, pickle.loads(stored))
        found = equilibrium.solve(self.sequence_form(workers), gap, workers)
        cache.save(key, pickle.dumps(found))
        return found

    def sequence_form(self, workers: int = 1) -> SequenceGame:
        slow_work.report("Laying out the game tree")
        return SequenceGame(*lay_out(self.root, self.rows, self.results), workers)
