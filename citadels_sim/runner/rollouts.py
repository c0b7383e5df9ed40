"""Work that tries the actions of a position by playing it out, and the ranking that follows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from citadels_sim.engine.game import Game
from citadels_sim.engine.machine import Seat, Status, end_game
from citadels_sim.engine.metrics import WHOLE_WIN, win_share
from citadels_sim.engine.play import (
    Purpose,
    VariantConfig,
    WorkerContext,
    most_steps,
    play_one_step,
    seat_players,
)
from citadels_sim.engine.positions import Position
from citadels_sim.engine.rng import branch
from citadels_sim.jit.bits import Mask, has, mask_of, members
from citadels_sim.jit.digests import digest
from citadels_sim.jit.kernels import Entry, kernel, specialised
from citadels_sim.jit.memory import address_of, at, call, copy
from citadels_sim.jit.records import Address
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.work import Dealer, Labels, Part, Worker
from citadels_sim.stats.blocks import Measured
from citadels_sim.stats.multiplicity import jointly
from citadels_sim.stats.ratios import Estimate
from citadels_sim.strategies.inference import PILOT_DRAWS, PILOT_KEY, infer_for, recall_address
from citadels_sim.strategies.scratch import Inference

_GAMES, _WINS, _SCORE, _UNFINISHED = range(4)
BEST, CLOSE, WORSE = "best", "too close to call", "worse"


@dataclass(frozen=True)
class Move:
    """An action, and how the seat means to answer the decisions that complete it."""

    action: int
    details: tuple[tuple[int, int], ...] = ()  # each a decision and its action


@kernel
def _complete_move(
    context: WorkerContext, state: Any, rules: Any, me: Seat, decision: int, action: int, draft: Mask
) -> None:
    """Play on until the seat is asked the decision, but not into the next draft. It takes the action if it can."""
    table, has_left_draft = state.table, False
    for _ in range(most_steps(context) if decision >= 0 else 0):
        if table.status != Status.PLAYING or (has_left_draft and has(draft, table.decision)):
            return
        if table.seat == me and table.decision == decision:
            if has(state.secrets[me].legal, action):
                call(context.step, state, rules, action)
            return
        if not draft:
            return
        has_left_draft = not has(draft, table.decision)
        play_one_step(context, state, rules)


def _try_actions(
    context: WorkerContext,
    state: Any,
    drawn: Any,
    rules: Any,
    inference: Inference,
    infer: Address,
    configs: Any,
    first: int,
    deals: int,
    moves: Any,
    draft: Mask,
    totals: Any,
) -> None:
    # Each deal infers a state, and plays it out after every move.
    for deal in range(first, first + deals):
        copy(context.config, at(VariantConfig, configs[deal % len(configs)]))
        context.index, key, block = deal, branch(context.config.seed, deal), deal % totals.shape[2]
        seat_players(context, rules.seats, key, 0)
        call(infer, inference, drawn, state, rules, context, branch(key, Purpose.GAME))
        me = drawn.table.seat
        for place in range(moves.shape[0]):
            copy(state, drawn)
            seat_players(context, rules.seats, key, 0)  # so every action meets the same random numbers
            call(context.step, state, rules, moves[place, 0])
            for detail in range(1, moves.shape[1], 2):
                _complete_move(
                    context, state, rules, me, moves[place, detail], moves[place, detail + 1], draft
                )
            call(context.play_out, context, state, rules)
            if state.table.status == Status.PLAYING:
                end_game(state, Status.UNFINISHED, 0)
            totals[_GAMES, place, block] += 1
            totals[_WINS, place, block] += win_share(state, rules, me)
            totals[_SCORE, place, block] += state.table.scores[me]
            totals[_UNFINISHED, place, block] += state.table.status == Status.UNFINISHED


@cache
def _try_actions_for(game: Game) -> Entry[..., None]:
    return specialised(_try_actions, {"state": game.state, "drawn": game.state, "rules": game.rules}, {})


@dataclass(frozen=True)
class Rollouts:
    """The plan has one variant and fixed seats. Without a `position`, it is the one that the variant starts from."""

    plan: Plan
    units: range
    position: Position | None = None
    only: Sequence[Move] = ()  # the moves to try, if not every legal action
    with_records = False

    @property
    def start(self) -> Position:
        position = self.position or self.plan.variants[0].loaded
        assert isinstance(position, Position)
        return position

    @property
    def moves(self) -> list[Move]:
        return list(self.only or map(Move, members(self.start.legal)))

    @property
    def games_a_unit(self) -> float:
        return len(self.moves)

    @property
    def key(self) -> str:
        players = self.plan.variants[0].players
        moves = [(each.action, each.details) if each.details else each.action for each in self.moves]
        return f"rollouts {digest(self.units.start, players, moves, self.plan.blocks)}"

    @property
    def labels(self) -> Labels:
        return {}

    def new_worker(self) -> Worker:
        plan, game, configs = self.plan, self.plan.game, self.plan.configs([0])
        rules = plan.variants[0].ruleset.playable(plan.seats)
        dealer, drawn, inference, infer = Dealer(plan), game.state.new(), Inference.new(), infer_for(game)
        dealer.context.step = game.step.address
        inference.known, inference.recall = address_of(self.start.record), recall_address(game)
        inference.pilot_draws = PILOT_DRAWS if inference.recall else 1
        dealer.seat_players(plan.seats)
        dealer.play(lambda context, past: infer(inference, drawn, past, rules, context, PILOT_KEY))
        moves = np.full((len(self.moves), 1 + 2 * max(len(each.details) for each in self.moves)), -1)
        for row, move in zip(moves, self.moves, strict=True):
            numbers = [move.action, *(number for detail in move.details for number in detail)]
            row[: len(numbers)] = numbers
        draft = mask_of(game.decisions[name] for name in game.layout.draft)
        draft *= has(draft, self.start.decision)

        def play(deals: range) -> Part:
            totals = np.zeros((4, len(moves), plan.blocks), np.int64)
            decisions = dealer.play(
                _try_actions_for(game),
                *(drawn, rules, inference, infer.address, configs.addresses[0]),
                *(deals.start, len(deals), moves, draft, totals),
            )
            unfinished = totals[[_UNFINISHED, _GAMES]].sum((1, 2))[:, None]
            return {"decisions": np.array(decisions), "totals": totals, "unfinished": unfinished}

        return play

    def merge(self, earlier: Part, later: Part) -> Part:
        return {key: earlier.get(key, 0) + later.get(key, 0) for key in earlier | later}

    def measured(self, part: Part, metric: str) -> dict[Move, Measured]:
        """Return the deciding seat's "win_rate" or "score" after each move."""
        totals = part["totals"][:, :, part["totals"][_GAMES, 0] > 0]
        values = totals[_WINS] / WHOLE_WIN if metric == "win_rate" else totals[_SCORE]
        games = totals[_GAMES, 0]
        return {
            move: Measured.ratio(each, games, games.sum(), self.plan.learners)
            for move, each in zip(self.moves, values, strict=True)
        }


class Ranking:
    """The losses' intervals hold for every pair of moves at once (Bonferroni), so they allow for picking the best."""

    def __init__(self, work: Rollouts, part: Part, aim: str, confidence: float) -> None:
        self._is_rate, self._sign = aim == "win_rate", work.plan.sign_of(aim)
        self._measured = work.measured(part, aim)
        self.order = sorted(self._measured, key=lambda move: -self._sign * self._measured[move].value)
        pairs = len(self.order) * (len(self.order) - 1) // 2
        self._level, self._joint_level = confidence, jointly(confidence, max(pairs, 1))

    def value(self, move: Move) -> Estimate:
        measured = self._measured[move]
        return (measured.rate if self._is_rate else measured.mean)(self._level)

    def loss(self, move: Move) -> Estimate:
        return self.gain(self.order[0], move)

    def gain(self, move: Move, over: Move) -> Estimate:
        if move == over:
            return Estimate(0.0, 0.0, 0.0, p_value=1.0)
        gap = (self._measured[move] - self._measured[over]) * self._sign
        return gap.difference(self._joint_level, self._is_rate)

    def standing(self, move: Move) -> str:
        return BEST if move == self.order[0] else WORSE if self.loss(move).low > 0 else CLOSE
