"""Why one move beats another: what differs most between their games, up to the end of the round."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from citadels_sim.runner.estimates import Rows, columns
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.playthrough import Playthrough
from citadels_sim.runner.rollouts import Move
from citadels_sim.stats.blocks import Measured
from citadels_sim.stats.multiplicity import jointly
from citadels_sim.verbs.chronicle import tellings_of
from citadels_sim.verbs.scenes import Face, Stage, faces_of

SHARE, MEAN = "share", "mean"
_MOST_STEPS = 200  # in a game that has no rounds
_ALWAYS = 0.95  # a difference this large only repeats the move

Seen = dict[tuple[str, str], float]  # by SHARE or MEAN, and the words


def reason_rows(
    plan: Plan, moves: Sequence[Move], names: Sequence[str], deals: int, confidence: float
) -> Rows:
    """Return the fortune and the holding that differ most between two moves, if any does beyond chance."""
    faces = faces_of(plan.variants[0].ruleset)
    games = [list(_both(Playthrough(plan, plan.variants[0], deal), moves, faces)) for deal in range(deals)]
    keys = list(dict.fromkeys(key for pair in games for seen in pair for key in seen))
    ones, level, rows = np.ones(deals), jointly(confidence, max(len(keys), 1)), []
    figures = {
        key: [
            Measured.ratio(np.array([pair[side].get(key, 0) for pair in games]), ones, deals)
            for side in range(2)
        ]
        for key in keys
    }

    def size(key: tuple[str, str]) -> float:
        one, other = figures[key]
        gap = (one - other).difference(level, key[0] == SHARE)
        if gap.low <= 0 <= gap.high or (key[0] == SHARE and abs(gap.estimate) > _ALWAYS):
            return 0
        return abs(gap.estimate) / (1 if key[0] == SHARE else max(one.spread, other.spread, 0.5))

    for kind in (SHARE, MEAN):
        key = max((each for each in keys if each[0] == kind), key=size, default=None)
        for name, figure in zip(names, figures[key], strict=True) if key and size(key) else ():
            estimate = figure.rate(confidence) if kind == SHARE else figure.mean(confidence)
            rows.append({"reason": key and key[1], "action": name, "metric": kind, **columns(estimate)})
    return rows


def _both(game: Playthrough, moves: Sequence[Move], faces: Mapping[str, Face]) -> Iterator[Seen]:
    game.new_events()
    start, me, stage = game.snapshot(), int(game.table.seat), Stage(game, faces)
    for move in moves:
        game.restore(start)
        events = list(_to_the_end_of_the_round(game, move, me))
        fortunes = {**game.game.layout.harms, **game.game.layout.gains}.items()
        seen: Seen = {
            (SHARE, words): 1
            for (name, role), words in fortunes
            for each in events
            if each["event"] == name and each[role] == me
        }
        panel = stage.scenes([me])[me][1 + me]
        seen |= {(MEAN, label): int(value) for label, value in panel.facts if value.lstrip("-").isdecimal()}
        yield seen | {(MEAN, f"{zone.label} size"): len(zone.cards) + zone.hidden for zone in panel.zones}


def _to_the_end_of_the_round(game: Playthrough, move: Move, me: int) -> Iterator[Mapping[str, Any]]:
    tellings, details, action = tellings_of(game.game), list(move.details), move.action
    for _ in range(_MOST_STEPS):
        game.apply(action)
        for event in game.new_events():
            if tellings[event["event"]].is_heading:
                return
            yield event
        if game.is_over:
            return
        is_due = details and (game.table.seat, game.table.decision) == (me, details[0][0])
        action = details.pop(0)[1] if is_due else -1
        action = action if action in game.legal else game.decide()
