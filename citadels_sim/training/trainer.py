"""The training of one network on threads. The same course gives the same weights on any machine."""

import math
import threading
import time
from functools import cache
from typing import Any

import numpy as np

from citadels_sim.engine.game import Game
from citadels_sim.engine.score_direction import score_sign
from citadels_sim.jit.digests import digest
from citadels_sim.jit.kernels import Entry, specialised
from citadels_sim.jit.memory import address_of
from citadels_sim.jit.records import aligned_zeros
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.race import SEARCH_DEALS
from citadels_sim.runner.stopping import THREAD_NAME, undisturbed
from citadels_sim.runner.work import Dealer
from citadels_sim.strategies.network.passes import HIDDEN_ONE, WEIGHT_ONE
from citadels_sim.strategies.network.player import (
    BIAS_ROW,
    SITUATION_ROWS,
    LearnedPlayer,
    Weights,
    row_names,
)
from citadels_sim.strategies.scratch import ThreadScratch, thread_scratch
from citadels_sim.training import self_play
from citadels_sim.training.course import Course, Hyperparameters, Sample
from citadels_sim.training.crowding import paces_of
from citadels_sim.training.optimiser import MAX_WORKERS, RowState
from citadels_sim.training.self_play import GAME_TASKS, NO_TASK, TASKS, Learner, Training

# Each weight is rounded down in the hidden layer. That adds up over a crowd of inputs, so theirs start higher.
_ROUNDING = WEIGHT_ONE // HIDDEN_ONE // 2
_STOP_SECONDS = 1.0  # a user's strategy may loop for ever
_SNAPSHOTS = 48  # of the weights, for their mean


@cache
def _recorder(game: Game) -> Entry[..., None]:
    return specialised(self_play.record_game, {"state": game.state, "rules": game.rules}, {})


class Trainer:
    """Making one compiles what it needs."""

    def __init__(self, course: Course, workers: int) -> None:
        variants, start, seed, settings = course.variants, course.start, course.seed, course.settings
        start = start and start.knowing(each.ruleset for each in variants)
        largest = max(variants, key=lambda variant: len(variant.players))
        self._plan, self._shared, self.seats = Plan([largest], seed), Training.new(), len(largest.players)
        names = [name for variant in variants for name in row_names(variant.ruleset, settings.unseen)]
        names += SITUATION_ROWS if settings.situation_pace else ()
        start = start.counting_on(names) if start and settings.counts_on else start
        self._weights = Weights(self._plan.game, [*names, *(start.inputs if start else ())])
        self._states = self._first_states(largest, settings)
        unasked = frozenset.intersection(*(each.ruleset.effects.unasked for each in variants))
        self._is_inherited = self._initialise(start, seed, settings.first_weights, unasked)
        self._exact = (
            aligned_zeros(2 * self._weights.array.nbytes).view(np.float32).reshape(self._weights.array.shape)
        )
        self._exact[:] = self._weights.array
        self._plan_updates(course)
        self._shared.optimiser.is_centred = settings.is_centred
        self._kept = {each: (each.config(seed), self._weights.network(each.ruleset)) for each in variants}
        for number, lesson in enumerate(course.lessons):
            self._add_lesson(number, *lesson, settings.lead_share)
        self._hire(1 if self._plan.runs_python else min(workers, MAX_WORKERS))
        self._run(0)
        # A checkpoint can be restored only by a trainer with the same digest.
        self.digest = digest(
            self._weights.names, self.updates, [each.scores.tolist() for _, each, _ in course.lessons]
        )

    def _first_states(self, variant: Variant, settings: Hyperparameters) -> Any:
        names, states = self._weights.names, np.zeros(self._weights.array.shape[:2], RowState.dtype)
        states["pace"] = 1
        states["pace"][:, : len(names)] = paces_of(names, variant.ruleset, self.seats)
        states["pace"][:, self._weights.situations] = settings.situation_pace or 1
        states[:, 0] = 0  # that row stays zero
        return states

    def _initialise(
        self, start: LearnedPlayer | None, seed: int, spread: float, unasked: frozenset[int]
    ) -> Any:
        """Rows that a learned start lacks stay zero, so that it begins by playing as it did."""
        array = self._weights.array
        inherited = (
            self._weights.take_from(start, self.seats, unasked) if start else np.zeros(array.shape[:2], bool)
        )
        for number in set(np.flatnonzero(~inherited.any(1)).tolist()) - unasked:
            uniform = np.random.default_rng([seed, int(number)]).random(array[number, 1:].shape, np.float32)
            paces = self._states["pace"][number, 1:, None]
            weights = (uniform - 0.5) * (spread * WEIGHT_ONE * math.sqrt(12)) * paces
            array[number, 1:] = weights + np.where(paces < 1, _ROUNDING, 0)
            array[number, self._weights.situations] = 0
        return inherited

    def _plan_updates(self, course: Course) -> None:
        schedule, settings = self._shared.schedule, course.settings
        schedule.games_a_task = max(course.batch // GAME_TASKS, 1)
        schedule.updates = self.updates = -(-course.games // (int(schedule.games_a_task) * GAME_TASKS))
        schedule.games, schedule.first_deal = course.games, SEARCH_DEALS
        schedule.imitating_updates = round(settings.imitation * self.updates) if course.has_teacher else 0
        for name in (
            "trace_decay",
            "smoothing",
            "least_advantage",
            "critic_stride",
            "sure",
            "rate",
            "entropy",
        ):
            setattr(schedule, name, getattr(settings, name))
        schedule.rate[0] = min(settings.rate[0], settings.wander / math.sqrt(self.updates))
        averaged = round(settings.averaged * self.updates)
        self._snapshots = range(self.updates, self.updates - averaged, -max(averaged // _SNAPSHOTS, 1))[::-1]
        self._summed = np.zeros(self._weights.array.shape if averaged else 0, np.int32)
        self._taken = 0  # snapshots

    def _add_lesson(self, number: int, variant: Variant, sample: Sample, aim: str, lead_share: float) -> None:
        lesson, sign = self._shared.lessons[number], score_sign(variant.ruleset)
        self._kept[variant][0].step_limit = variant.ruleset.patience
        lesson.config, lesson.network = map(address_of, self._kept[variant])
        leads = sign * sample.scores
        has_teams = variant.sides < len(variant.players)
        if has_teams and (leads != leads[:, :1]).any():  # a lead could be taken from a teammate
            lead_share = 0
        lesson.sign, lesson.rival_weight = sign, aim == "win_rate" and leads.shape[1] > 1 and not has_teams
        if lesson.rival_weight:
            second, best = np.sort(leads)[:, -2:].T[:, :, None]
            leads = leads - np.where(leads == best, second, best)
        values = leads.ravel().tolist()  # Python's integers give the same sums on any processor
        lesson.usual_lead = sum(values) / len(values)
        spread = math.sqrt(
            (len(values) * sum(each * each for each in values) - sum(values) ** 2) / len(values) ** 2
        )
        lesson.lead_spread = max(spread, 1)
        lesson.lead_weight = 1 if aim == "score" else lead_share * (spread > 0)
        lesson.win_weight, self._shared.lesson_count = 1 - lesson.lead_weight, number + 1

    def _hire(self, workers: int) -> None:
        shared, optimiser = self._shared, self._shared.optimiser
        shared.play, shared.decide = _recorder(self._plan.game).address, self_play.decide.address
        optimiser.weights, optimiser.exact_weights = self._weights.array.ctypes.data, self._exact.ctypes.data
        optimiser.states, optimiser.workers = self._states.ctypes.data, workers
        optimiser.tables, optimiser.table_rows = self._states.shape
        optimiser.bias_row = self._weights.names.index(BIAS_ROW)
        self._learners = [Learner.new() for _ in range(workers)]
        sizes = self._exact.nbytes, self._states.size, 8 * self._states.size
        self._gradients = [list(map(aligned_zeros, sizes)) for _ in range(workers)]
        for number, arrays in enumerate(self._gradients):
            self._learners[number].number, gradient = number, optimiser.gradients[number]
            gradient.sums, gradient.touched, gradient.inputs = (each.ctypes.data for each in arrays)

    @property
    def updates_done(self) -> int:
        return int(self._shared.done.value) // TASKS

    @property
    def is_at_rest(self) -> bool:
        """After Ctrl-C, a thread with a slow rival may still be playing, and may yet change the weights."""
        return not any(thread.is_alive() for thread in self._threads)

    @property
    def games_done(self) -> int:
        schedule = self._shared.schedule
        return int(min(self.updates_done * schedule.games_a_task * GAME_TASKS, schedule.games))

    def advance(self, updates: int) -> None:
        """Train until so many updates are done in all. Ask for a fraction of a second's worth, as Ctrl-C waits."""
        for point in self._snapshots[self._taken :]:
            if point <= updates:
                self._run(point)
                with undisturbed():
                    self._summed += self._weights.array
                    self._taken += 1
        if self.updates_done < updates:
            self._run(updates)

    def _run(self, updates: int) -> None:
        shared, errors, scratches = self._shared, list[BaseException](), list[ThreadScratch]()
        shared.taken.value, shared.stop = shared.done.value, updates * TASKS

        def serve(learner: Learner) -> None:
            try:
                scratches.append(thread_scratch())
                dealer, learner.task = Dealer(self._plan), NO_TASK
                dealer.context.step, dealer.context.rotations = self._plan.game.step.address, 1
                while not errors:
                    dealer.play(self_play.work, address_of(shared), address_of(learner))
                    if learner.task == NO_TASK:
                        break
                    time.sleep(0.0002)
            except BaseException as error:
                errors.append(error)

        if not updates:  # this only compiles
            serve(self._learners[0])
        self._threads = threads = [
            threading.Thread(target=serve, args=[each], name=THREAD_NAME, daemon=True)
            for each in (self._learners if updates else ())
        ]
        try:
            for thread in threads:
                thread.start()
            for thread in threads:
                while thread.is_alive():
                    thread.join(0.1)
        finally:
            for scratch in scratches if threads else ():
                scratch.must_stop = True
            for thread in filter(threading.Thread.is_alive, threads):
                thread.join(_STOP_SECONDS)
        if errors:
            raise errors[0]

    def player(self, summary: str) -> LearnedPlayer:
        """It has only the rows that have learned something."""
        array = (self._summed + self._taken // 2) // self._taken if self._taken else self._weights.array
        return self._weights.player(array, self._is_inherited | (self._states["updates"] > 0), summary)

    def state(self) -> dict[str, Any]:
        """Return the arrays from which `restore` goes on as if nothing had stopped."""
        is_changed = self._states["updates"] > 0
        states = self._states[is_changed]
        return {
            "is_changed": is_changed,
            "scales": np.column_stack([states["mean_square"], states["updates"]]).ravel(),
            "weights": self._exact[is_changed],
            "updates": np.array(self.updates_done),
            "summed": self._summed,
            "snapshots": np.array(self._taken),
        }

    def restore(self, state: dict[str, Any]) -> None:
        """A training that is not averaged need not have the arrays for that."""
        rows, states = state["is_changed"], self._states
        self._weights.array[rows] = self._exact[rows] = state["weights"]
        states["mean_square"][rows], states["updates"][rows] = state["scales"].reshape(-1, 2).T
        self._summed[...], self._taken = state.get("summed", 0), int(state.get("snapshots", 0))
        self._shared.done.value = int(state["updates"]) * TASKS
