"""The public tree of a round: every sequence of moves that both players see, found by playing the real rules."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from citadels_sim.games.tower_of_doubt.options import Rules
from citadels_sim.games.tower_of_doubt.rules.machine import begin_round, move
from citadels_sim.games.tower_of_doubt.solver.rows import Integers, Rows, Views
from citadels_sim.games.tower_of_doubt.state import State
from citadels_sim.games.tower_of_doubt.words import NO_TOWER, SEATS
from citadels_sim.jit.bits import Mask, below, bit, count, members
from citadels_sim.jit.kernels import entry, kernel
from citadels_sim.jit.memory import clear

TRUNK_MOVES = 2 * SEATS  # a look and a marker each. Both players move again before any round ends


@dataclass
class Node:
    """A leaf has no `views`. Elsewhere, each view's actions are the `named` towers and then the untouched kinds."""

    moves: tuple[int, ...]
    seat: int
    owned: tuple[Mask, ...]
    claimed: tuple[Mask, ...]
    touched: int  # the count of ordinary towers touched, and so the number of the next untouched one
    named: Mask = 0  # the legal towers that need no choice among equals
    views: Views | None = None
    first_sequence: int = 0
    children: dict[int, "Node"] = field(default_factory=dict)

    @cached_property
    def starts(self) -> Integers:
        """The first sequence of each view, and one beyond the last."""
        assert self.views
        before = self.views.kinds_before
        return self.first_sequence + count(self.named) * np.arange(len(before), dtype=np.int32) + before

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children.values():
            yield from child.walk()


@kernel
def play_moves(state: State, rules: Rules, faces: Any, row: int, vanished: int, moves: Any) -> bool:
    """Set up one row of towers, make some moves, and return whether they end the round."""
    clear(state)
    for tower in range(faces.shape[1]):
        state.faces[tower] = faces[row, tower]
    begin_round(state, rules, vanished)
    is_over = False
    for number in range(len(moves)):
        is_over = move(state, rules, moves[number])
    return is_over


@entry
def _play_moves(state: State, rules: Rules, faces: Any, vanished: int, moves: Any) -> bool:
    return play_moves(state, rules, faces, 0, vanished, moves)


def grow(rows: Rows, rules: Rules) -> Node:
    state = State.new()
    table, now = state.table, state.table.now

    def node_after(moves: tuple[int, ...]) -> Node:
        is_over = _play_moves(state, rules, rows.faces, rows.vanished, np.array(moves, np.int64))
        owned, claimed = (tuple(int(row[each]) for each in range(SEATS)) for row in (now.owned, now.claimed))
        seat = int(table.seat)
        node = Node(moves, seat, owned, claimed, touched=len(set(moves) - {rows.vanished}))
        if is_over:
            return node
        legal = int(state.secrets[seat].legal) & below(rows.towers)
        untouched = below(rows.ordinary) & ~below(node.touched)
        node.named = legal & ~untouched
        node.views = rows.views(seat, node.touched, moves[seat] if len(moves) > seat else NO_TOWER)
        for tower in members(node.named | untouched & bit(node.touched)):
            node.children[tower] = node_after((*moves, tower))
        return node

    root, sequences = node_after(()), [1] * SEATS
    for node in decisions(root):
        node.first_sequence = sequences[node.seat]
        sequences[node.seat] = int(node.starts[-1])
    return root


def decisions(top: Node) -> list[Node]:
    """List the decision nodes in the order of their sequences: the trunk, and then each subgame."""
    nodes = (node for node in top.walk() if node.views)
    return sorted(nodes, key=lambda node: len(node.moves) >= TRUNK_MOVES)


def steps(node: Node, rows: Rows) -> Iterator[tuple[int, Integers, Any]]:
    """Yield each child's tower and, by row, the sequence that chooses it and a factor on the row's chance."""
    assert node.views
    starts = node.starts.take(node.views.of_row)
    for place, tower in enumerate(members(node.named)):
        yield tower, starts + place, 1.0
    if node.touched < rows.ordinary:
        yield node.touched, starts + count(node.named) + node.views.next_kind, node.views.orders
