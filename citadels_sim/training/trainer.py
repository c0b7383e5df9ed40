"""The training of one network on threads. The same course gives the same weights on any machine."""

import math
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from citadels_sim.engine.game import Game
from citadels_sim.engine.rules import read_rules
from citadels_sim.engine.score_direction import score_sign
from citadels_sim.jit.digests import digest
from citadels_sim.jit.kernels import Entry, specialised
from citadels_sim.jit.memory import address_of
from citadels_sim.jit.records import aligned_zeros
from citadels_sim.runner.deals import DealSums
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.race import SEARCH_DEALS
from citadels_sim.runner.stopping import THREAD_NAME
from citadels_sim.runner.work import RECORDS, Dealer
from citadels_sim.strategies.network.encoder import encoder_of
from citadels_sim.strategies.network.passes import HIDDEN_ONE, WEIGHT_ONE
from citadels_sim.strategies.network.player import ROWS_IN_A_GROUP, LearnedPlayer, Weights, row_names
from citadels_sim.strategies.network.policy import NetworkPolicy
from citadels_sim.strategies.scratch import ThreadScratch, thread_scratch
from citadels_sim.strategies.scripts import Script
from citadels_sim.training import self_play
from citadels_sim.training.self_play import GAME_TASKS, NO_TASK, TASKS, Learner, RowScale, Training, paces_of

# What a training is to do: its variants, its length and its settings. Nothing here depends on the machine.


_SAMPLE_GAMES, _SLOW_SAMPLE_GAMES = 200, 8
_BATCH_GROWTH, _LARGEST_BATCH = 1.2, 40_000  # decisions. More could overflow the integers of a gradient
_LONG_GAME = 150  # decisions
_USUAL_DECISIONS = 2e8  # two cores learn from about this many in two minutes
_SECONDS_A_DECISION = 1e-6  # on one core
_DECISIONS_A_DEAL = 3  # dealing and scoring a game take as long as this many decisions
_INPUTS_A_DECISION = 2500  # a derived observation takes twice the time with this many inputs
_INPUTS_ON = 70  # and so does that of a game in plain Python, with this many on at once
_FEWEST_UPDATES = 1000  # a small budget gets smaller batches, down to one game for each task
# Each weight is rounded down in the hidden layer. That adds up over a crowd of inputs, so theirs start higher.
_ROUNDING = WEIGHT_ONE // HIDDEN_ONE // 2
_STOP_SECONDS = 1.0  # a user's strategy may loop for ever


@dataclass(frozen=True)
class Hyperparameters:
    """Each pair is a setting at the start of training and at its end."""

    rate: tuple[float, float] = (0.006, 0.0)
    entropy: tuple[float, float] = (0.04, 0.005)  # the bonus that keeps the player trying other actions
    trace_decay: float = 0.75  # GAE's λ, along each seat's own decisions
    lead_share: float = 0.5  # of the reward. A lead in score tells far more than the bare result does
    imitation: float = 0.02  # the share of the games in which a player that starts from a script imitates it
    smoothing: float = (
        0.1  # the share of each imitated choice that is spread evenly, so that it goes on exploring
    )
    first_weights: float = 0.05  # their standard deviation


# Large steps and a large bonus would undo much of what a learned start knows.
GOING_ON = Hyperparameters(rate=(0.002, 0.0), entropy=(0.02, 0.005))


@dataclass(frozen=True)
class Sample:
    """What a few games of the starting players show of a variant."""

    scores: Any  # by game and seat
    decisions: float  # in a game

    @classmethod
    def of(cls, variant: Variant, seed: int) -> "Sample":
        plan = Plan([variant], seed, is_seating_random=False)
        games = _SLOW_SAMPLE_GAMES if plan.is_slow else _SAMPLE_GAMES
        deals = range(SEARCH_DEALS - games, SEARCH_DEALS)
        part = DealSums(plan, deals, with_records=True).new_worker()(deals)
        return cls(part[RECORDS][0]["score"].reshape(games, -1), max(int(part["decisions"]) / games, 1))

    @property
    def is_for_stakes(self) -> bool:
        """What one player wins in score, the others lose."""
        return bool(self.scores.shape[1] > 1 and self.scores.any() and not self.scores.sum(1).any())


@dataclass(frozen=True)
class Course:
    """The network takes the seats of each variant's first strategy. A variant listed twice is played twice as often."""

    lessons: Sequence[tuple[Variant, Sample, str]]  # the last of each is the metric to play for
    games: int
    seed: int
    settings: Hyperparameters

    @property
    def variants(self) -> list[Variant]:
        return list(dict.fromkeys(variant for variant, *_ in self.lessons))

    @property
    def batch(self) -> int:
        """The games in one update. A longer course has both more updates and larger ones."""
        decisions = sum(sample.decisions for _, sample, _ in self.lessons) / len(self.lessons)
        return round(min(_BATCH_GROWTH * math.sqrt(self.games * decisions), _LARGEST_BATCH) / decisions)

    @property
    def _first(self) -> Script:
        return self.variants[0].scripts[0]

    @property
    def start(self) -> LearnedPlayer | None:
        """The player whose weights it goes on from, if the first strategy is a learned one."""
        return self._first.policy.player if isinstance(self._first.policy, NetworkPolicy) else None

    @property
    def has_teacher(self) -> bool:
        return not self.start and any(each.rules or each.policy for each in self._first.lineage)


def usual_budget(game: Game, sample: Sample, share: float = 1) -> int:
    """Return the games for a share of two minutes on two cores, to two digits. No clock is read, so seeds repeat."""
    return int(float(f"{share * _USUAL_DECISIONS / _cost(game, sample):.2g}"))


def training_seconds(game: Game, sample: Sample, games: float) -> float:
    """Estimate how long one core takes to learn from these games."""
    return games * _cost(game, sample) * _SECONDS_A_DECISION


def _cost(game: Game, sample: Sample) -> float:
    """Return the work of one game, in decisions."""
    return sample.decisions * _cost_of_a_decision(game) + _DECISIONS_A_DEAL


@cache
def _cost_of_a_decision(game: Game) -> float:
    if not (encoder := encoder_of(game)).is_derived:
        return 1
    if not game.observation:
        return 1 + encoder.inputs.size / _INPUTS_A_DECISION
    return 1 + sum(self_play.inputs_on(read_rules(game, None), game.usual_players).values()) / _INPUTS_ON


def usual_settings(sample: Sample, start: Script) -> Hyperparameters:
    """Suit the settings to the game's length, since each decision matters more in a short game.

    Rivals in a short game chase each other in circles, unless their steps are small and their play is mixed.
    """
    usual = GOING_ON if isinstance(start.policy, NetworkPolicy) else Hyperparameters()
    shortness = max(math.sqrt(_LONG_GAME / sample.decisions), 1)
    first, last = usual.entropy
    is_alone = sample.scores.shape[1] == 1  # then there is nobody to deceive
    entropy = (first / 5, last / 5) if is_alone else (first * min(shortness, 4), last * min(shortness**2, 6))
    return Hyperparameters(rate=(usual.rate[0] / shortness, 0.0), entropy=entropy)


# Trains a network on threads. The same course gives the same weights, however many threads there are.


@cache
def _recorder(game: Game) -> Entry[..., None]:
    return specialised(self_play.record_game, {"state": game.state, "rules": game.rules}, {})


class Trainer:
    """Making one compiles what it needs."""

    def __init__(self, course: Course, workers: int) -> None:
        variants, start, seed, settings = course.variants, course.start, course.seed, course.settings
        largest = max(variants, key=lambda variant: len(variant.players))
        self._plan, self._shared, self.seats = Plan([largest], seed), Training.new(), len(largest.players)
        names = [name for variant in variants for name in row_names(variant.ruleset)]
        self._weights = Weights(self._plan.game, [*names, *(start.inputs if start else ())])
        self._scales = np.zeros(self._weights.array.shape[:2], RowScale.dtype)
        self._paces, rows = np.ones(self._scales.shape, np.float32), self._weights.names
        self._paces[:, : len(rows)] = paces_of(rows, largest.ruleset, self.seats)
        self._is_inherited = self._initialise(start, seed, settings.first_weights)
        self._exact = (
            aligned_zeros(2 * self._weights.array.nbytes).view(np.float32).reshape(self._weights.array.shape)
        )
        self._exact[:] = self._weights.array
        self._plan_updates(course)
        self._kept = {each: (each.config(seed), self._weights.network(each.ruleset)) for each in variants}
        for number, lesson in enumerate(course.lessons):
            self._add_lesson(number, *lesson, settings.lead_share)
        self._hire(1 if self._plan.runs_python else min(workers, self_play.MAX_WORKERS))
        self.advance(0)
        # A checkpoint can be restored only by a trainer with the same digest.
        self.digest = digest(
            self._weights.names, self.updates, [each.scores.tolist() for _, each, _ in course.lessons]
        )

    def _initialise(self, start: LearnedPlayer | None, seed: int, spread: float) -> Any:
        """Rows that a learned start lacks stay zero, so that it begins by playing as it did."""
        array = self._weights.array
        inherited = self._weights.take_from(start) if start else np.zeros(array.shape[:2], bool)
        for number in np.flatnonzero(~inherited.any(1)):
            uniform = np.random.default_rng([seed, int(number)]).random(array[number, 1:].shape, np.float32)
            paces = self._paces[number, 1:, None]
            weights = (uniform - 0.5) * (spread * WEIGHT_ONE * math.sqrt(12)) * paces
            array[number, 1:] = weights + np.where(paces < 1, _ROUNDING, 0)
        return inherited

    def _plan_updates(self, course: Course) -> None:
        schedule, settings = self._shared.schedule, course.settings
        schedule.games_a_task = max(min(course.batch, course.games // _FEWEST_UPDATES) // GAME_TASKS, 1)
        schedule.updates = self.updates = -(-course.games // (int(schedule.games_a_task) * GAME_TASKS))
        schedule.games, schedule.smoothing = course.games, settings.smoothing
        schedule.imitating_updates = round(settings.imitation * self.updates) if course.has_teacher else 0
        schedule.first_deal, schedule.trace_decay = SEARCH_DEALS, settings.trace_decay
        for end in range(2):
            schedule.rate[end], schedule.entropy[end] = settings.rate[end], settings.entropy[end]

    def _add_lesson(self, number: int, variant: Variant, sample: Sample, aim: str, lead_share: float) -> None:
        lesson, sign = self._shared.lessons[number], score_sign(variant.ruleset)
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
        shared, array = self._shared, self._weights.array
        shared.play, shared.decide = _recorder(self._plan.game).address, self_play.decide.address
        shared.weights, shared.exact_weights = array.ctypes.data, self._exact.ctypes.data
        shared.scales, shared.paces = self._scales.ctypes.data, self._paces.ctypes.data
        shared.row_groups, shared.workers = self._scales.size // ROWS_IN_A_GROUP, workers
        self._learners = [Learner.new() for _ in range(workers)]
        self._gradients = [
            (aligned_zeros(self._exact.nbytes), aligned_zeros(self._scales.size)) for _ in range(workers)
        ]
        for number, (sums, touched) in enumerate(self._gradients):
            self._learners[number].number = number
            shared.gradients[number].sums, shared.gradients[number].touched = (
                sums.ctypes.data,
                touched.ctypes.data,
            )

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
        return self._weights.player(self._is_inherited | (self._scales["updates"] > 0), summary)

    def state(self) -> dict[str, Any]:
        """Return the arrays from which `restore` goes on as if nothing had stopped."""
        is_changed = self._scales["updates"] > 0
        scales = self._scales[is_changed].view(np.float32)
        weights = self._exact[is_changed]
        return {
            "is_changed": is_changed,
            "scales": scales,
            "weights": weights,
            "updates": np.array(self.updates_done),
        }

    def restore(self, state: dict[str, Any]) -> None:
        self._weights.array[state["is_changed"]] = self._exact[state["is_changed"]] = state["weights"]
        self._scales[state["is_changed"]] = state["scales"].view(RowScale.dtype)
        self._shared.done.value = int(state["updates"]) * TASKS
