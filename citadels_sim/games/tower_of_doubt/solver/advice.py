"""A few small tables that sum up the solution for a human player.

Each cell averages over all else that the player sees, so the tables are a guide and not the equilibrium.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from citadels_sim.games.tower_of_doubt.solver.round import SHOWN, Node, RoundGame, Rows, steps
from citadels_sim.games.tower_of_doubt.state import SEATS, UNSEEN, VALUES
from citadels_sim.kit import count, has
from citadels_sim.kit.advanced import RAREST, Advice, Policies, Vector

_SHOWS = (*(f"shows {sight}" for sight in range(SHOWN)), "has vanished")
_SAW = tuple(f"you saw a {value}" for value in range(VALUES))
_KNOWN = (
    *_SAW,
    *(f"{each}, rival looked" for each in _SHOWS),
    *(f"{each}, nobody looked" for each in _SHOWS),
)
_LOOKERS = ("starter", *(f"second, if the starter's {each}" for each in _SHOWS))
_TARGETS = ("steal", "your look", "rival's look", *_SHOWS)
_STEAL, _YOUR_LOOK, _RIVALS_LOOK, _OTHER = range(4)
_HOLDINGS = tuple(f"you own {mine}, rival {theirs}" for mine in range(2) for theirs in range(3))
_ALL = slice(None)
_BLUFFS = tuple(f"{role}, {_SAW[value]}" for role in ("starter", "second") for value in range(2))


class _Fate(NamedTuple):
    """What became of the tower that a seat looked at."""

    seat: int
    tower: int
    is_claimed: bool  # by that seat
    is_lost: bool


class _Tally:
    def __init__(self, situations: Sequence[str], cases: Sequence[str]) -> None:
        self.situations, self.cases = situations, cases
        self.taken, self.offered = np.zeros((2, len(situations), len(cases)))

    def add(self, counts: Any, situation: Any, case: Any, chance: Vector) -> None:
        cells = np.broadcast_to(situation * len(self.cases) + case, chance.shape)
        counts += np.bincount(cells, chance, counts.size).reshape(counts.shape)

    def add_choice(self, situation: Any, case: Any, chance: Vector) -> None:
        """Count a choice in a table whose cases are the choices, so that each row adds up to 1."""
        self.add(self.taken, situation, case, chance)
        self.offered[:] = self.taken.sum(1, keepdims=True)

    def share(self, situations: int | slice = _ALL, cases: int | slice = _ALL) -> str:
        return (
            f"{self.taken[situations, cases].sum() / max(self.offered[situations, cases].sum(), 1e-12):.0%}"
        )

    def by_value_seen(self, case: int | slice = _ALL) -> str:
        values = [value for value in reversed(range(VALUES)) if self.offered[value, case].sum() >= RAREST]
        return ", ".join(f"{self.share(value, case)} for a {value}" for value in values)

    def advice(self, question: str, help: str, tip: str) -> Advice:
        return Advice(question, help, self.situations, self.cases, self.taken, self.offered, tip)


def advice(game: RoundGame, policies: Policies) -> list[Advice]:
    look, opening, answer, steal, lock, bluff = _tallies(game, policies)
    favourite = int(look.taken.sum(0).argmax())
    where = "Where it goes: on the rival's marker, on a tower that one of you looked at, or on another."
    return [
        look.advice(
            "look",
            "Which tower to look at, by the diamonds that it shows you.",
            f"Vary your look, but favour a tower that {_SHOWS[favourite]}: "
            f"{look.share(0, favourite)} of the time as starter, "
            f"and {look.share(slice(1, None), favourite)} as second.",
        ),
        opening.advice(
            "first marker as starter",
            where,
            f"As starter, open on the tower that you looked at this often: {opening.by_value_seen(_YOUR_LOOK)}.",
        ),
        answer.advice(
            "first marker as second",
            where,
            f"As second, steal the starter's first tower at once in {answer.share(_ALL, _STEAL)} of rounds.",
        ),
        steal.advice(
            "steal",
            "The share of turns on which to steal a rival's tower that has one marker.",
            f"On a turn when you can steal the tower that you looked at, do so: {steal.by_value_seen()}.",
        ),
        lock.advice(
            "lock",
            "The share of turns on which to lock your own tower. While the rival owns two, that costs no turn.",
            f"When each of you owns one tower, and yours is the one that you looked at, lock it: "
            f"{lock.by_value_seen(_HOLDINGS.index('you own 1, rival 1'))}.",
        ),
        bluff.advice(
            "bluff",
            "The share of rounds in which to put the first marker on a poor tower that you looked at, "
            "and the share of those bluffs that the rival steals.",
            f"Having seen a 0 or a 1, bluff on it in {bluff.share(_ALL, 0)} of rounds. "
            f"A perfect rival steals {bluff.share(_ALL, 1)} of these.",
        ),
    ]


def _tallies(game: RoundGame, policies: Policies) -> list[_Tally]:
    rows, look, bluff = (
        game.rows,
        _Tally(_LOOKERS, _SHOWS),
        _Tally(_BLUFFS, ("you claim it", "rival steals it")),
    )
    first_markers = [_Tally(_SAW, _TARGETS) for _ in range(SEATS)]
    steal, lock = _Tally(_KNOWN, _HOLDINGS), _Tally(_KNOWN, _HOLDINGS)
    fates: dict[_Fate, Any] = defaultdict(float)
    for node, reach in game.reaches(policies):
        seat, turn = node.seat, len(node.moves)
        if not node.views:
            for fate in _fates(node):
                fates[fate] += reach
            continue
        for tower, chance in _choices(rows, node, reach, policies):
            if turn < SEATS:
                looker = 1 + _sight(rows, seat, node.moves[0]) if turn else 0
                look.add_choice(looker, _sight(rows, seat, tower), chance)
            elif turn < 2 * SEATS:
                value_seen = rows.values[:, node.moves[seat]]
                first_markers[seat].add_choice(value_seen, _target(rows, node, tower), chance)
            if has(node.owned[0] | node.owned[1], tower):
                tally = lock if has(node.owned[seat], tower) else steal
                cell = _known(rows, node, tower), 3 * count(node.owned[seat]) + count(node.owned[1 - seat])
                tally.add(tally.taken, *cell, chance)
                tally.add(tally.offered, *cell, reach)
    for fate, reach in fates.items():
        _count_bluffs(bluff, rows, fate, reach)
    return [look, *first_markers, steal, lock, bluff]


def _choices(rows: Rows, node: Node, reach: Vector, policies: Policies) -> Iterator[tuple[int, Vector]]:
    for tower, sequence, factor in steps(node, rows):
        yield tower, reach * factor * policies[node.seat].take(sequence)


def _sight(rows: Rows, seat: int, tower: int) -> Any:
    return UNSEEN if tower == rows.vanished else rows.sights[seat, :, tower]


def _target(rows: Rows, node: Node, tower: int) -> Any:
    """Return the tower's index in `_TARGETS`."""
    seat = node.seat
    if has(node.owned[1 - seat], tower):
        return _STEAL
    if tower in node.moves[:SEATS]:
        return _YOUR_LOOK if tower == node.moves[seat] else _RIVALS_LOOK
    return _OTHER + _sight(rows, seat, tower)


def _known(rows: Rows, node: Node, tower: int) -> Any:
    """Return the tower's index in `_KNOWN`."""
    if tower == node.moves[node.seat]:
        return rows.values[:, tower]
    return len(_SAW) + _sight(rows, node.seat, tower) + len(_SHOWS) * (tower != node.moves[1 - node.seat])


def _fates(end: Node) -> Iterator[_Fate]:
    for seat, tower in enumerate(end.moves[:SEATS]):
        yield _Fate(seat, tower, has(end.claimed[seat], tower), has(end.owned[1 - seat], tower))


def _count_bluffs(bluff: _Tally, rows: Rows, fate: _Fate, reach: Vector) -> None:
    values = rows.values[:, fate.tower]
    situation, chance = 2 * fate.seat + values[values < 2], reach[values < 2]
    bluff.add(bluff.offered, situation, 0, chance)
    if fate.is_claimed:
        bluff.add(bluff.taken, situation, 0, chance)
        bluff.add(bluff.offered, situation, 1, chance)
        bluff.add(bluff.taken, situation, 1, chance * fate.is_lost)
