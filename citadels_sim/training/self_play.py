"""Actor-critic learning with generalised advantage estimation (Schulman and others, 2016), in compiled code.

An update plays a batch of games with fixed weights, adds up their gradients, and takes one step of RMSProp, with one
scale for each row of weights. Both halves are cut into numbered tasks, which threads take in turn. A task waits
until the half before it is done. Games are cheap, so none is used twice.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from citadels_sim.engine.machine import MAX_SEATS, BaseRules, BaseTable, Status
from citadels_sim.engine.metrics import WHOLE_WIN
from citadels_sim.engine.observation import MAX_VALUES, InputValue, Observation
from citadels_sim.engine.play import MAX_STEPS, VariantConfig, WorkerContext, next_action, play_game
from citadels_sim.engine.policy import PolicyState
from citadels_sim.engine.random_games import in_random_game, random_states
from citadels_sim.engine.rules import Ruleset
from citadels_sim.jit.bits import Mask, below, count, lowest, members, nth, several
from citadels_sim.jit.kernels import entry, kernel
from citadels_sim.jit.layers import (
    FLOATS_BYTES,
    LAYER_BYTES,
    WIDTH,
    as_layer,
    clipped,
    load_floats,
    move_integers,
    store,
    take_integers,
    total,
)
from citadels_sim.jit.memory import address_of, at, atomic_add, atomic_read, call, clear, copy
from citadels_sim.jit.records import Address, Float32, Int8, Record, Row, row
from citadels_sim.strategies.network.encoder import encoder_of
from citadels_sim.strategies.network.passes import (
    GRADIENT_ONE,
    WEIGHT_ONE,
    WIN_SCALE,
    Byte,
    Gradient,
    MachineWord,
    Network,
    add_critic_gradient,
    add_policy_gradient,
    draw_action,
    find_odds,
    judge,
    observe,
)
from citadels_sim.strategies.network.player import ROWS_IN_A_GROUP
from citadels_sim.strategies.scratch import Activation

GAME_TASKS, WEIGHT_TASKS = 32, 8  # in one update
TASKS = GAME_TASKS + WEIGHT_TASKS
MAX_WORKERS, MAX_VARIANTS = GAME_TASKS, 512
NO_TASK = -1

_MOST_STEPS = 2048  # of one game that are learned from
_VALUE_BYTES, _CACHE_LINE = InputValue.dtype.itemsize, 64
_STEP_BYTES = Activation.dtype.itemsize - MAX_VALUES * _VALUE_BYTES  # without its inputs
_ROOM = _MOST_STEPS * (_STEP_BYTES + 2048 * _VALUE_BYTES + _CACHE_LINE)  # larger steps fill it sooner
_SURE = 0.99  # a choice with these odds has hardly any gradient, so it is not kept
_MEMORY = 200  # updates, over which a row's scale is averaged
_LARGEST_ERROR = 5.0
_PATIENCE = 1_000_000  # looks at the counter, after which a waiting thread lets others have its core


class Lesson(Record):
    """One variant that is learned."""

    config: Address
    network: Address
    win_weight: float  # in the reward
    lead_weight: float
    rival_weight: float  # 1 if the lead is over the best rival, and 0 if it is the bare score
    sign: int  # -1 where the lowest score wins
    usual_lead: float
    lead_spread: float


class Schedule(Record):
    """Each pair holds a setting at the first update and at the last."""

    games: int
    updates: int
    imitating_updates: int  # in these first ones, the network imitates the first player's strategy
    games_a_task: int
    first_deal: int
    trace_decay: float
    smoothing: float
    rate: Row[float] = row(2)
    entropy: Row[float] = row(2)


class SharedCount(Record):
    value: int
    _padding: Row[int] = row(15)  # so that each counter has cache lines of its own


class RowScale(Record):
    mean_square: Float32
    updates: Float32


class Pace(Record):
    factor: Float32


class Training(Record):
    """All threads share it."""

    taken: SharedCount  # tasks
    done: SharedCount
    stop: int  # the first task that is not to be taken yet
    schedule: Schedule
    play: Address  # `record_game`, for this game
    decide: Address
    weights: Address
    exact_weights: Address  # the same as floats, in which small steps add up
    scales: Address
    paces: Address  # a `Pace` for each row
    row_groups: int
    workers: int
    gradients: Row[Gradient] = row(MAX_WORKERS)
    lesson_count: int
    lessons: Row[Lesson] = row(MAX_VARIANTS)


class Learner(Record):
    """One thread's memory."""

    room: Row[Int8] = row(
        _ROOM + Activation.dtype.itemsize
    )  # for a game's steps, each cut off after its last input
    starts: Row[int] = row(_MOST_STEPS + 1)  # of each step in it
    step_count: int
    number: int
    task: int  # the one that it has taken and not done, or NO_TASK
    network: Address
    decide: Address
    is_imitating: bool
    next_win: Row[float] = row(MAX_SEATS)  # by seat, while a game is worked through from its end
    next_lead: Row[float] = row(MAX_SEATS)
    win_error: Row[float] = row(MAX_SEATS)
    lead_error: Row[float] = row(MAX_SEATS)


def record_game(context: WorkerContext, state: Any, rules: Any) -> None:
    """This template takes the place of a game's `play_out`. The network plays the first player's seats."""
    learner, table = at(Learner, context.counts), state.table
    for _ in range(MAX_STEPS):
        if table.status != Status.PLAYING:
            break
        secret, action = state.secrets[table.seat], -1
        is_learners = several(secret.legal) and context.strategy_of_seat[table.seat] == 0
        if learner.is_imitating or not is_learners:
            action = next_action(context, state, rules)
        if is_learners:
            policy = context.policies[table.seat]
            action = call(learner.decide, learner, table, secret, rules, policy, secret.legal, action)
        call(context.step, state, rules, action)


@kernel
def _step_of(learner: Learner, number: int) -> Activation:
    return at(Activation, address_of(learner.room) + learner.starts[number])


@entry
def decide(
    learner: Learner,
    table: BaseTable,
    secret: Address,
    rules: Address,
    policy: PolicyState,
    legal: Mask,
    taught: int,
) -> int:
    """Choose an action, unless a teacher has, and keep the step if there is anything to learn from it."""
    network, step = at(Network, learner.network), _step_of(learner, learner.step_count)
    step.decision, step.seat, step.observation.is_for_critic = table.decision, table.seat, True
    observe(network, address_of(table), secret, rules, legal, step.observation)
    find_odds(network, step)
    step.chosen = count(legal & below(taught)) if taught >= 0 else draw_action(step, policy.rng)
    end = learner.starts[learner.step_count] + _STEP_BYTES + _VALUE_BYTES * step.observation.length
    if step.odds[step.chosen] < _SURE * step.whole and learner.step_count < _MOST_STEPS and end < _ROOM:
        judge(network, step)
        learner.step_count += 1
        learner.starts[learner.step_count] = (end + _CACHE_LINE - 1) & -_CACHE_LINE
    return nth(legal, step.chosen)


@kernel
def _lead(context: WorkerContext, lesson: Lesson, seats: int, seat: int) -> float:
    """Return the seat's final lead, in standard deviations from the usual one."""
    scores, rivals = context.outcome.by_seat, below(seats) & ~(1 << seat)
    best = lesson.sign * scores[lowest(rivals)][1] if rivals else 0
    for rival in members(rivals):
        best = max(best, lesson.sign * scores[rival][1])
    return (
        lesson.sign * scores[seat][1] - lesson.rival_weight * best - lesson.usual_lead
    ) / lesson.lead_spread


@kernel
def _bounded(error: float) -> float:
    return min(max(error, -_LARGEST_ERROR), _LARGEST_ERROR)


@kernel
def _learn_from_game(
    context: WorkerContext, training: Training, learner: Learner, lesson: Lesson, entropy: float
) -> None:
    network, gradient = at(Network, lesson.network), training.gradients[learner.number]
    seats, decay = at(BaseRules, context.config.rules).seats, training.schedule.trace_decay
    clear(learner.win_error)
    clear(learner.lead_error)
    for seat in range(seats):
        learner.next_win[seat] = WIN_SCALE * context.outcome.by_seat[seat][0] / WHOLE_WIN
        learner.next_lead[seat] = _bounded(_lead(context, lesson, seats, seat))
    for number in range(learner.step_count - 1, -1, -1):
        step = _step_of(learner, number)
        win_error = _bounded(learner.next_win[step.seat] - step.win + decay * learner.win_error[step.seat])
        lead_error = _bounded(
            learner.next_lead[step.seat] - step.lead + decay * learner.lead_error[step.seat]
        )
        learner.next_win[step.seat], learner.win_error[step.seat] = step.win, win_error
        learner.next_lead[step.seat], learner.lead_error[step.seat] = step.lead, lead_error
        add_critic_gradient(network, gradient, step, win_error, lead_error)
        advantage, bonus, smoothing = (
            lesson.win_weight * win_error + lesson.lead_weight * lead_error,
            entropy,
            0.0,
        )
        if learner.is_imitating:
            advantage, bonus, smoothing = 0.25, 0.0, training.schedule.smoothing
        add_policy_gradient(network, gradient, step, advantage, bonus, smoothing)


@kernel
def _play_games(
    context: WorkerContext, state: Any, training: Training, learner: Learner, update: int, task: int
) -> None:
    schedule = training.schedule
    left = 1 - update / schedule.updates
    entropy = schedule.entropy[1] + (schedule.entropy[0] - schedule.entropy[1]) * left * left
    learner.is_imitating = update < schedule.imitating_updates
    first = (update * GAME_TASKS + task) * schedule.games_a_task
    for game in range(first, min(first + schedule.games_a_task, schedule.games)):
        lesson = training.lessons[game % training.lesson_count]
        copy(context.config, at(VariantConfig, lesson.config))
        learner.network, learner.step_count = lesson.network, 0
        play_game(context, state, training.play, schedule.first_deal + game, 0)
        _learn_from_game(context, training, learner, lesson, entropy)


@kernel
def _update_row(training: Training, number: int, rate: float) -> None:
    offset, sums = number * FLOATS_BYTES, 0
    for worker in range(training.workers):
        gradient = training.gradients[worker]
        if at(Byte, gradient.touched + number).value:
            at(Byte, gradient.touched + number).value = 0
            if sums:
                move_integers(sums, gradient.sums + offset)
            else:
                sums = gradient.sums + offset
    if sums:
        slope, scale = take_integers(sums) * (1 / GRADIENT_ONE), at(RowScale, training.scales + 8 * number)
        scale.updates = min(scale.updates + 1, _MEMORY)
        scale.mean_square += (total(slope * slope) / WIDTH - scale.mean_square) / scale.updates
        pace = rate * at(Pace, training.paces + 4 * number).factor
        change = slope * (pace * WEIGHT_ONE / math.sqrt(scale.mean_square + 1e-6))
        weights = clipped(load_floats(training.exact_weights + offset) + change, 32767.0)
        store(training.exact_weights + offset, weights)
        store(training.weights + number * LAYER_BYTES, as_layer(weights))


@kernel
def _update_weights(training: Training, update: int, task: int) -> None:
    schedule = training.schedule
    rate = schedule.rate[1] + (schedule.rate[0] - schedule.rate[1]) * (1 - update / schedule.updates)
    for group in range(task, training.row_groups, WEIGHT_TASKS):
        for first in range(group * ROWS_IN_A_GROUP, (group + 1) * ROWS_IN_A_GROUP, 8):
            touched = 0
            for worker in range(training.workers):
                touched |= at(MachineWord, training.gradients[worker].touched + first).value
            for place in members(touched):
                _update_row(training, first + (place >> 3), rate)


@kernel
def _is_reached(counter: Address, value: int) -> bool:
    for _ in range(_PATIENCE):
        if atomic_read(counter) >= value:
            return True
    return False


@entry
def work(context: WorkerContext, state: Any, shared: Address, own: Address) -> None:
    """Do tasks up to `stop`. If one must wait for long, this returns with it still in `task`."""
    training, learner = at(Training, shared), at(Learner, own)
    context.counts, learner.decide = own, training.decide
    while True:
        if learner.task == NO_TASK:
            learner.task = atomic_add(address_of(training.taken), 1)
        if learner.task >= training.stop:
            learner.task = NO_TASK
            return
        update, task = learner.task // TASKS, learner.task % TASKS
        if not _is_reached(address_of(training.done), update * TASKS + (task >= GAME_TASKS) * GAME_TASKS):
            return
        if task < GAME_TASKS:
            _play_games(context, state, training, learner, update, task)
        else:
            _update_weights(training, update, task - GAME_TASKS)
        learner.task = NO_TASK
        atomic_add(address_of(training.done), 1)


# How fast each row of weights learns, in a game whose observations are crowded.
#
# Every input that is on pushes the hidden layer the same way. With a thousand of them one step would switch it off
# for good, so the rows of a field that has many inputs on take smaller steps. Each other field keeps its full pace.


_MOST_AT_FULL_PACE = 128  # inputs that may be on at once at the full pace
_GAMES, _STATES = 20, 1000


def paces_of(names: Sequence[str], ruleset: Ruleset, seats: int) -> NDArray[np.float32]:
    """Return a factor from 0 to 1 for each name of a row. A built-in game's encoder was written to suit the network."""
    loads = inputs_on(ruleset, seats) if encoder_of(ruleset.game).is_derived else {}
    room, paces = float(_MOST_AT_FULL_PACE), {}
    for place, field in enumerate(sorted(loads, key=loads.__getitem__)):
        share = min(loads[field], room / (len(loads) - place))
        paces[field], room = share / loads[field], room - share
    return np.array([paces.get(_field_of(name), 1) for name in names], np.float32)


def _field_of(name: str) -> str:
    return re.split(r"[\[: ]", name, maxsplit=1)[0]


def inputs_on(ruleset: Ruleset, seats: int) -> dict[str, float]:
    """Return how many inputs of each field are on at an average decision of random play."""
    encoder, rules = encoder_of(ruleset.game), ruleset.playable(seats)
    seen: Any = Observation.new()
    times_on, decisions = np.zeros(encoder.inputs.size, np.int64), 0
    for index, state in islice(random_states(ruleset.game, rules, _GAMES), _STATES):
        if state.table.status == Status.PLAYING:
            secret, seen.length, seen.actions = state.secrets[state.table.seat], 0, 0
            with in_random_game(index):
                encoder.observe(state.table, secret, rules, int(secret.legal), seen)
            times_on[seen.values["input"][: seen.starts[0]]] += 1
            decisions += 1
    totals = Counter[str]()
    for number, name, _ in encoder.inputs.named(ruleset.vocabularies):
        totals[_field_of(name)] += int(times_on[number])
    return {field: total / decisions for field, total in totals.items() if total}
