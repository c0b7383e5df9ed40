"""One round as a game in sequence form: its rows of towers, its tree and its payoffs."""

import pickle
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import permutations, product
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from citadels_sim.games.tower_of_doubt.options import Rules
from citadels_sim.games.tower_of_doubt.rules import begin_round, move, starter_result
from citadels_sim.games.tower_of_doubt.state import (
    FRONT,
    NO_TOWER,
    SEATS,
    SIDES,
    UNSEEN,
    UNTURNED,
    VALUES,
    State,
    turned,
)
from citadels_sim.kit import below, bit, clear, count, entry, kernel, lowest, members
from citadels_sim.kit.advanced import (
    Choices,
    Equilibrium,
    Mask,
    Policies,
    SequenceGame,
    Subgame,
    Vector,
    digest,
    highest,
    slow_work,
    solver,
)
from citadels_sim.kit.advanced import cache as disk

# Every row in which the towers can stand, and the views (information sets) that group those rows.
#
# The solver numbers the towers in the order in which they are first chosen, and the vanished one last. So
# an untouched tower is always the next number, and choosing one comes down to choosing how many diamonds it shows.


Integers = NDArray[np.int32]

SHOWN = UNSEEN  # an ordinary tower shows fewer diamonds than this


@dataclass(frozen=True)
class Views:
    """The rows that one player cannot tell apart, once some towers are touched.

    A view's code has these digits, from the lowest: what each touched tower shows, what the others show in
    rising order, and one more than the value that the player has seen.
    """

    of_row: Integers
    codes: Integers
    example: Integers  # a row with each view
    untouched: Integers  # by view: how many untouched towers show 0, 1 and 2
    next_sight: Integers  # by row: what the next untouched tower shows. Empty if there is none

    @cached_property
    def kinds_before(self) -> Integers:
        """For each view, and one beyond, the total number of kinds of untouched tower in the earlier views."""
        return np.concatenate([[0], np.cumsum((self.untouched > 0).sum(1))], dtype=np.int32)

    @cached_property
    def next_kind(self) -> Integers:
        """For each row, the next untouched tower's index among the kinds."""
        kinds: Integers = np.cumsum(self.untouched > 0, axis=1, dtype=np.int32)
        return kinds[self.of_row, self.next_sight] - 1

    @cached_property
    def orders(self) -> NDArray[np.float64]:
        """For each row, how many orders of the untouched towers it stands for once the next one's kind is chosen.

        A row has one particular tower in the next place, and a player who chooses that kind gets it or an equal.
        """
        untouched: Integers = self.untouched.sum(1)
        return untouched[self.of_row] / self.untouched[self.of_row, self.next_sight]


class Rows:
    """Arrays with an entry for each row of towers. Seat 0 is the starter."""

    def __init__(self, towers: Sequence[int], has_vanished: bool) -> None:
        self.towers = len(towers)
        self.ordinary = self.towers - has_vanished
        self.vanished = self.ordinary if has_vanished else NO_TOWER
        ways: Counter[tuple[int, ...]] = Counter()
        for faces, number in Counter(map(_alike, product(*map(_turns, towers)))).items():
            for row in permutations(faces):
                ways[(*row[: self.ordinary], *(_plain(count(each), 0) for each in row[self.ordinary :]))] += (
                    number
                )
        self.faces = np.array(list(ways), np.int8)
        self.chance = np.array(list(ways.values())) / ways.total()
        self.values = np.bitwise_count(self.faces).astype(np.int32)
        front = np.bitwise_count(self.faces & FRONT).astype(np.int32)
        self.sights = np.stack([front, self.values - front])[:, :, : self.ordinary]
        self.views = cache(self._views)

    def _views(self, seat: int, touched: int, looked: int) -> Views:
        sights = self.sights[seat]
        rest = np.sort(sights[:, touched:])
        seen = np.zeros(len(sights), np.int32) if looked == NO_TOWER else self.values[:, looked] + 1
        code = np.column_stack([sights[:, :touched], rest, seen]) @ SHOWN ** np.arange(self.ordinary + 1)
        # Views with equally many actions are adjacent, so that the processor can predict the solver's loops.
        kinds = (np.diff(rest) > 0).sum(1)
        _, example, of_row = np.unique(kinds << 32 | code, return_index=True, return_inverse=True)
        untouched = (rest[example, :, None] == np.arange(SHOWN)).sum(1)
        fields = of_row, code[example], example, untouched, sights[:, touched : touched + 1].ravel()
        return Views(*(each.astype(np.int32) for each in fields))


def _turns(faces: int) -> list[int]:
    return [turned(faces, quarters) for quarters in range(SIDES)]


def _alike(row: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(_plain(count(faces), count(faces & FRONT)) for faces in row)


def _plain(value: int, front: int) -> int:
    """Return one set of faces to stand for all that have this value and show this much to seat 0."""
    front = max(front, value - 2)
    return (1 << front) - 1 | (1 << value - front) - 1 << 2


# The public tree of a round: every sequence of moves that both players see, found by playing the real rules.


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


# The conversion of a round's public tree to sequence form.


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


# One round under some rules, as a game in sequence form.


_SOURCES = [
    path.read_bytes() for path in (Path(solver.__file__ or ""), *sorted(Path(__file__).parent.glob("*.py")))
]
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
        if stored := disk.load(key):
            return cast(Equilibrium, pickle.loads(stored))
        found = solver.solve(self.sequence_form(workers), gap, workers)
        disk.save(key, pickle.dumps(found))
        return found

    def sequence_form(self, workers: int = 1) -> SequenceGame:
        slow_work.report("Laying out the game tree")
        return SequenceGame(*lay_out(self.root, self.rows, self.results), workers)
