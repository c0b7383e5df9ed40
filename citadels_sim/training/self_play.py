"""Actor-critic learning with generalised advantage estimation (Schulman and others, 2016), in compiled code.

An update plays a batch of games with fixed weights, adds up their gradients, and has the optimiser take one step.
Both halves are cut into numbered tasks, which threads take in turn. A task waits
until the half before it is done. Games are cheap, so none is used twice.
"""

from typing import Any

from citadels_sim.engine.machine import MAX_SEATS, BaseRules, BaseTable, Status
from citadels_sim.engine.metrics import WHOLE_WIN
from citadels_sim.engine.observation import MAX_VALUES, InputValue
from citadels_sim.engine.play import VariantConfig, WorkerContext, most_steps, next_action, play_game
from citadels_sim.engine.policy import PolicyState
from citadels_sim.jit.bits import Mask, below, count, lowest, members, nth, several
from citadels_sim.jit.kernels import entry, kernel
from citadels_sim.jit.memory import address_of, at, atomic_add, atomic_read, call, clear, copy
from citadels_sim.jit.records import Address, Int8, Record, Row, row
from citadels_sim.strategies.network.passes import (
    WIN_SCALE,
    Network,
    add_critic_gradient,
    add_policy_gradient,
    draw_action,
    find_odds,
    judge,
    observe,
)
from citadels_sim.strategies.scratch import Activation
from citadels_sim.training.optimiser import Optimiser, update_table

GAME_TASKS, WEIGHT_TASKS = 32, 8  # in one update
TASKS = GAME_TASKS + WEIGHT_TASKS
MAX_VARIANTS = 512
NO_TASK = -1

_MOST_STEPS = 2048  # of one game that are learned from
_VALUE_BYTES, _CACHE_LINE = InputValue.dtype.itemsize, 64
_STEP_BYTES = Activation.dtype.itemsize - MAX_VALUES * _VALUE_BYTES  # without its inputs
_ROOM = _MOST_STEPS * (_STEP_BYTES + 2048 * _VALUE_BYTES + _CACHE_LINE)  # larger steps fill it sooner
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
    """It holds the settings of `Hyperparameters`. Each pair has one at the first update and at the last."""

    games: int
    updates: int
    imitating_updates: int  # in these first ones, the network imitates the first player's strategy
    games_a_task: int
    first_deal: int
    trace_decay: float
    smoothing: float
    least_advantage: float
    critic_stride: int
    sure: float
    rate: Row[float] = row(2)
    entropy: Row[float] = row(2)


class SharedCount(Record):
    value: int
    _padding: Row[int] = row(15)  # so that each counter has cache lines of its own


class Training(Record):
    """All threads share it."""

    taken: SharedCount  # tasks
    done: SharedCount
    stop: int  # the first task that is not to be taken yet
    schedule: Schedule
    play: Address  # `record_game`, for this game
    decide: Address
    optimiser: Optimiser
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
    sure: float
    next_win: Row[float] = row(MAX_SEATS)  # by seat, while a game is worked through from its end
    next_lead: Row[float] = row(MAX_SEATS)
    win_error: Row[float] = row(MAX_SEATS)
    lead_error: Row[float] = row(MAX_SEATS)


def record_game(context: WorkerContext, state: Any, rules: Any) -> None:
    """This template takes the place of a game's `play_out`. The network plays the first player's seats."""
    learner, table = at(Learner, context.counts), state.table
    for _ in range(most_steps(context)):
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
    observe(network, address_of(table), secret, rules, legal, step)
    find_odds(network, step)
    step.chosen = count(legal & below(taught)) if taught >= 0 else draw_action(step, policy.rng)
    end = learner.starts[learner.step_count] + _STEP_BYTES + _VALUE_BYTES * step.observation.length
    if (
        step.odds[step.chosen] < learner.sure * step.whole
        and learner.step_count < _MOST_STEPS
        and end < _ROOM
    ):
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
    network, gradient = at(Network, lesson.network), training.optimiser.gradients[learner.number]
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
        if (number + context.index) & (training.schedule.critic_stride - 1) == 0:
            add_critic_gradient(network, gradient, step, win_error, lead_error)
        advantage, bonus, smoothing = (
            lesson.win_weight * win_error + lesson.lead_weight * lead_error,
            entropy,
            0.0,
        )
        if learner.is_imitating:
            advantage, bonus, smoothing = 0.25, 0.0, training.schedule.smoothing
        if abs(advantage) >= training.schedule.least_advantage:
            add_policy_gradient(network, gradient, step, advantage, bonus, smoothing)


@kernel
def _play_games(
    context: WorkerContext, state: Any, training: Training, learner: Learner, update: int, task: int
) -> None:
    schedule = training.schedule
    left = 1 - update / schedule.updates
    entropy = schedule.entropy[1] + (schedule.entropy[0] - schedule.entropy[1]) * left * left
    learner.is_imitating, learner.sure = update < schedule.imitating_updates, schedule.sure
    first = (update * GAME_TASKS + task) * schedule.games_a_task
    for game in range(first, min(first + schedule.games_a_task, schedule.games)):
        lesson = training.lessons[game % training.lesson_count]
        copy(context.config, at(VariantConfig, lesson.config))
        learner.network, learner.step_count = lesson.network, 0
        play_game(context, state, training.play, schedule.first_deal + game, 0)
        _learn_from_game(context, training, learner, lesson, entropy)


@kernel
def _update_weights(training: Training, update: int, task: int) -> None:
    schedule = training.schedule
    rate = schedule.rate[1] + (schedule.rate[0] - schedule.rate[1]) * (1 - update / schedule.updates)
    for table in range(task, training.optimiser.tables, WEIGHT_TASKS):
        update_table(training.optimiser, table, rate)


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
