"""The conversion of a round's public tree to sequence form."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from citadels_sim.games.tower_of_doubt.solver.rows import Integers, Rows
from citadels_sim.games.tower_of_doubt.solver.tree import TRUNK_MOVES, Node, decisions, steps
from citadels_sim.games.tower_of_doubt.words import SEATS
from citadels_sim.strategies.solver.sequence_form import Choices, Subgame, Vector

Ending = tuple[Integers, Integers, Vector]  # the starter's sequences, the other's, and their payoffs


@dataclass(frozen=True)
class _Move:
    """A player's latest move."""

    sequences: Integers  # by row
    grouping: object  # equal for moves in which the same rows share a sequence


def lay_out(root: Node, rows: Rows, results: Callable[[Node], Any]) -> tuple[list[Choices], list[Subgame]]:
    """Return each player's choices, and the subgames. `results` gives the starter's payoff at a leaf, by row."""
    walk = _Walk(rows, results)
    walk.below(root, [_Move(np.zeros(len(rows.chance), np.int32), None)] * SEATS, rows.chance)
    return [_choices(root, seat, walk.parents) for seat in range(SEATS)], walk.subgames


class _Walk:
    def __init__(self, rows: Rows, results: Callable[[Node], Any]) -> None:
        self.parents: dict[tuple[int, ...], Integers] = {}  # by the moves that lead to each node
        self.subgames: list[Subgame] = []
        self._rows, self._results = rows, results
        self._groups: dict[object, tuple[Any, Any]] = {}

    def below(self, node: Node, last: list[_Move], chance: Vector) -> list[Ending]:
        """Walk the subtree, and return the endings that are in no subgame yet."""
        if not node.views:
            return [self._merged(last[0], last[1], chance * self._results(node))]
        self.parents[node.moves], endings = last[node.seat].sequences.take(node.views.example), []
        for tower, sequences, factor in steps(node, self._rows):
            latest = last.copy()
            latest[node.seat] = _Move(sequences, (id(node.views), tower == node.touched))
            endings += self.below(node.children[tower], latest, chance * factor)
        if len(node.moves) != TRUNK_MOVES:
            return endings
        starters, seconds, payoffs = map(np.concatenate, zip(*endings, strict=True))
        self.subgames.append(
            Subgame((_sequences(node, 0), _sequences(node, 1)), (starters, seconds), payoffs)
        )
        return []

    def _merged(self, starter: _Move, second: _Move, payoffs: Vector) -> Ending:
        """Add up the rows in which both players made the same choices from the same views."""
        if (key := (starter.grouping, second.grouping)) not in self._groups:
            pairs = starter.sequences.astype(np.int64) << 32 | second.sequences
            self._groups[key] = np.unique(pairs, return_index=True, return_inverse=True)[1:]
        example, group = self._groups[key]
        totals: Any = np.bincount(group, payoffs)
        kept = np.flatnonzero(totals != 0)
        example = example.take(kept)
        return starter.sequences.take(example), second.sequences.take(example), totals.take(kept)


def _sequences(top: Node, seat: int) -> range:
    nodes = [node for node in decisions(top) if node.seat == seat]
    return range(nodes[0].first_sequence, nodes[-1].starts[-1])


def _choices(root: Node, seat: int, parents: dict[tuple[int, ...], Integers]) -> Choices:
    nodes = [node for node in decisions(root) if node.seat == seat]
    parent = np.concatenate([parents[node.moves] for node in nodes])
    first = np.concatenate([[1], *(node.starts[1:] for node in nodes)])
    return Choices(parent.astype(np.uint32), first.astype(np.uint32))
