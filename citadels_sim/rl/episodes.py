"""`Episodes`, the games in play that lie behind every kind of environment, and their compiled loop."""

import pickle
from collections.abc import Sequence
from contextlib import nullcontext
from functools import cache
from typing import Any

import numpy as np

from citadels_sim.engine.game import Game
from citadels_sim.engine.machine import MAX_SEATS, BaseState, Status, end_game
from citadels_sim.engine.metrics import WHOLE_WIN, win_share
from citadels_sim.engine.play import MAX_STEPS, WorkerContext, naming_the_game, next_action, start_game
from citadels_sim.engine.score_direction import score_sign
from citadels_sim.engine.views import summary
from citadels_sim.inputs.errors import InputError
from citadels_sim.jit.bits import members, several
from citadels_sim.jit.kernels import Entry, kernel, specialised
from citadels_sim.jit.memory import address_of, at, call
from citadels_sim.jit.records import Address, Int8, Record, Row, UInt64, row
from citadels_sim.runner.packing import pack
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.progress import show_progress
from citadels_sim.runner.stopping import asking_python
from citadels_sim.store.records import check_memory
from citadels_sim.strategies.agents import Encoding, Spaces, write_observation
from citadels_sim.strategies.python.bridge import StrategyFailedError, failure
from citadels_sim.strategies.scratch import thread_scratch
from citadels_sim.verbs.arguments import read_seed

# The compiled loop of the environments. It plays each game on to the next decision of an agent.


AGENT = 0  # the number of the strategy whose seats the agents take
NEW_GAME, NO_CHANGE = -1, -2  # in place of an action
MOST_DEALS = 10_000  # in a row that end before an agent has a choice
NO_GAME = "no game is in play. Call `reset` first."
# Gymnasium keeps two bounds and two flags for each, and two steps' values are alive at once.
_BYTES_FOR_AN_ENTRY = 20
_PICKLED = ("_states", "_episodes", "observations", "masks", "rewards", "statuses")


class NoDecisionError(Exception):
    """Deal after deal has ended before an agent had a choice."""


class Episode(Record):
    """What a game in play has besides its state. The games of a batch share one `WorkerContext`."""

    seed: int
    deals: int  # that have been dealt from that seed
    steps: int
    strategy_of_seat: Row[Int8] = row(MAX_SEATS)
    rngs: Row[UInt64] = row(MAX_SEATS)


class Batch(Record):
    count: int
    states: Address
    state_size: int
    episodes: Address
    episode_size: int
    score_sign: int  # 0 if the reward is the share of the win
    agents: int  # in each game
    encoding: Encoding


State: Any = BaseState  # `_advance` is a template, and each game puts its own state here


def _advance(
    context: WorkerContext,
    batch: Batch,
    rules: Any,
    entries: Any,
    slots: Any,
    actions: Any,
    observations: Any,
    masks: Any,
    rewards: Any,
    statuses: Any,
) -> None:
    """Each game has a row of `observations` for each agent. While it goes on, only the first is written."""
    for number in range(batch.count):
        if actions[number] == NO_CHANGE:
            continue
        state = at(State, batch.states + number * batch.state_size)
        episode = at(Episode, batch.episodes + number * batch.episode_size)
        table = state.table
        if actions[number] == NEW_GAME:
            _deal_next(context, episode, state, rules)
        else:
            _take_up(context, episode, rules.seats)
            call(context.step, state, rules, actions[number])
            _play_rivals(context, episode, state, rules)
        statuses[number], is_over = table.status, table.status != Status.PLAYING
        if table.status == Status.FINISHED:
            _pay(context, batch, state, rules, rewards, number)
        place = number * batch.agents
        for seat in range(rules.seats):
            episode.rngs[seat] = context.policies[seat].rng.counter
            if context.strategy_of_seat[seat] == AGENT and (is_over or seat == table.seat):
                table.seat, secret = seat, state.secrets[seat]  # an observation is that of the table's seat
                write_observation(
                    batch.encoding,
                    address_of(table),
                    address_of(secret),
                    address_of(rules),
                    0 if is_over else secret.legal,
                    entries,
                    slots,
                    observations,
                    masks,
                    place,
                )
                place += 1


@kernel
def _take_up(context: WorkerContext, episode: Episode, seats: int) -> None:
    context.index, context.config.seed = (episode.deals - 1) * context.rotations, episode.seed
    for seat in range(seats):
        context.strategy_of_seat[seat] = episode.strategy_of_seat[seat]
        context.policies[seat].policy_table = context.config.table_of_strategy[episode.strategy_of_seat[seat]]
        context.policies[seat].rng.counter = episode.rngs[seat]


@kernel
def _play_rivals(context: WorkerContext, episode: Episode, state: Any, rules: Any) -> None:
    """Play on until an agent has more than one legal action, or the game is over."""
    table = state.table
    while table.status == Status.PLAYING:
        episode.steps += 1
        if episode.steps > MAX_STEPS:
            end_game(state, Status.UNFINISHED, 0)
        elif context.strategy_of_seat[table.seat] == AGENT and several(state.secrets[table.seat].legal):
            break
        else:
            call(context.step, state, rules, next_action(context, state, rules))


@kernel
def _pay(context: WorkerContext, batch: Batch, state: Any, rules: Any, rewards: Any, number: int) -> None:
    agent = 0
    for seat in range(rules.seats):
        if context.strategy_of_seat[seat] == AGENT:
            share, score = win_share(state, rules, seat) / WHOLE_WIN, state.table.scores[seat]
            rewards[number, agent] = batch.score_sign * score if batch.score_sign else share
            agent += 1


@kernel
def _deal_next(context: WorkerContext, episode: Episode, state: Any, rules: Any) -> None:
    """Play only the first game of each deal. The others have the same cards, and episodes must be independent."""
    context.config.seed = episode.seed
    for _ in range(MOST_DEALS):
        start_game(context, state, rules, episode.deals, 0)
        episode.deals, episode.steps = episode.deals + 1, 0
        for seat in range(rules.seats):
            episode.strategy_of_seat[seat] = context.strategy_of_seat[seat]
        _play_rivals(context, episode, state, rules)
        if state.table.status == Status.PLAYING:
            return
    raise NoDecisionError


@cache
def advance_for(game: Game) -> Entry[..., None]:
    return specialised(_advance, {"rules": game.rules}, {"State": game.state})


# `Episodes`, the games in play that lie behind every kind of environment.


class Episodes:
    """The agents sit where the plan's first strategy would. Episode n of a seed is deal n of a `simulate` with it."""

    def __init__(self, plan: Plan, count: int, metric: str) -> None:
        self._arguments = plan, count, metric
        self.game, self.variant, self.count = plan.game, plan.variants[0], count
        self.spaces = Spaces(self.variant.ruleset)
        self._check_memory()
        self._agents = self.variant.players.count(self.variant.players[0])
        self._states, self._episodes = (np.zeros(count, each.dtype) for each in (self.game.state, Episode))
        self._batch = batch = Batch.new()
        batch.count, batch.agents = count, self._agents
        batch.states, batch.state_size = self._states.ctypes.data, self._states.itemsize
        batch.episodes, batch.episode_size = self._episodes.ctypes.data, self._episodes.itemsize
        with show_progress(quiet=False):
            batch.score_sign = score_sign(self.variant.ruleset) if metric == "score" else 0
            batch.encoding, self._context = self.spaces.new_encoding(), plan.context(self.variant)
            self._context.step = self.game.step.address
        self._scratch, self._asks_python = thread_scratch(), plan.runs_python
        self._episodes["seed"] = np.random.default_rng().integers(2**63, size=count)
        self._clear()

    def _check_memory(self) -> None:
        entries = len(self.spaces.observation_names) + len(self.spaces.action_names)
        size = self.count * (self.game.state.dtype.itemsize + entries * _BYTES_FOR_AN_ENTRY)
        check_memory(size, f"{self.count:,} environments", "Ask for fewer.")

    def _clear(self) -> None:
        """Make new arrays, since an agent may keep the last ones."""
        self.observations, masks = self.spaces.blanks(self.count * self._agents)
        self.masks = masks[: self.count]
        self.rewards, self.statuses = np.zeros((self.count, self._agents)), np.zeros(self.count, np.int8)

    def reset(self, seeds: Sequence[object], is_chosen: Any = True) -> None:
        """Deal the chosen games again. Each goes on with its own series of deals, unless it has a new seed."""
        numbers = np.array([-1 if each is None else read_seed(each) for each in seeds])
        is_seeded = is_chosen & (numbers >= 0)
        self._episodes["seed"][is_seeded], self._episodes["deals"][is_seeded] = numbers[is_seeded], 0
        self.observations, self.masks = self.observations.copy(), self.masks.copy()
        self.rewards = np.zeros_like(self.rewards)
        self.deal(np.broadcast_to(is_chosen, self.count))

    def deal(self, is_chosen: Any) -> None:
        """Start the chosen games' next episodes, and change only their rows of the arrays."""
        self.observations[is_chosen.repeat(self._agents)] = self.masks[is_chosen] = 0
        self._advance(np.where(is_chosen, NEW_GAME, NO_CHANGE))

    def step(self, numbers: Any, is_dealt: Any = False) -> None:
        """Take an action in each game but those that are dealt again. If any is not legal, no game changes."""
        numbers = np.where(is_dealt, 0, numbers) if numbers.dtype.kind in "iu" else numbers
        is_sound = numbers.dtype.kind in "iu" and 0 <= numbers.min() <= numbers.max() < self.masks.shape[1]
        if not (is_sound and (self.masks[np.arange(self.count), numbers] | is_dealt).all()):
            raise self._refusal(numbers.tolist(), np.broadcast_to(is_dealt, self.count))
        self._clear()
        self._advance(np.where(is_dealt, NEW_GAME, self.spaces.actions[:, 1].take(numbers)))

    def _refusal(self, numbers: list[object], is_dealt: Any) -> InputError:
        for place in np.flatnonzero(~is_dealt):
            mask = self.masks[place]
            if problem := self.spaces.why_illegal(numbers[place], mask) if mask.any() else NO_GAME:
                return InputError(problem, f"environment {place}" if self.count > 1 else None)
        return InputError("actions are whole numbers.")

    def _advance(self, actions: Any) -> None:
        if self._scratch is not thread_scratch():
            self._scratch = thread_scratch()
            for seat in range(len(self.variant.players)):
                self._context.policies[seat].scratch = address_of(self._scratch)
        given = (
            self._context,
            self._batch,
            self.variant.rules,
            self.spaces.entries,
            self.spaces.slots,
            actions,
        )
        try:
            with asking_python() if self._asks_python else nullcontext(), naming_the_game(self._context):
                advance_for(self.game)(*given, self.observations, self.masks, self.rewards, self.statuses)
        except BaseException as error:
            self._clear()  # the games stopped half way, so only `reset` may follow
            if isinstance(error, NoDecisionError):
                raise InputError(f"{MOST_DEALS:,} games in a row gave the agent no choice.") from None
            if not isinstance(error, StrategyFailedError):
                raise
        else:
            return
        raise failure(self._context.index)

    def seat(self, number: int = 0) -> int:
        """Return the deciding seat or, once the game is over, an agent's."""
        table = self._states["table"][number]
        is_playing = table["status"] == Status.PLAYING
        return int(
            table["seat"] if is_playing else np.argmax(self._episodes["strategy_of_seat"][number] == AGENT)
        )

    def text(self, number: int = 0) -> str:
        """Say what the deciding seat knows and may do, or how the game ended."""
        if not self._episodes["deals"][number]:
            raise InputError(NO_GAME)
        state, seat = self._states.view((np.record, self._states.dtype))[number], self.seat(number)
        view = self.game.view(
            state.table, state.secrets[seat], self.variant.rules, self.variant.ruleset.vocabularies
        )
        lines = [f"{owner}: {told}" for owner, told in summary(view).items()]
        if state.table.status == Status.PLAYING:
            legal = (
                f"{each} {self.spaces.action_names[each]}" for each in np.flatnonzero(self.masks[number])
            )
            return "\n".join([*lines, f"P{seat} chooses from: {', '.join(legal)}"])
        winners = " and ".join(f"P{each}" for each in members(int(state.table.winners)))
        return "\n".join([*lines, f"The game is over, won by {winners or 'nobody'}."])

    def __reduce__(self) -> tuple[Any, ...]:
        arrays = {name: getattr(self, name).tobytes() for name in _PICKLED}
        return _restored, (pack(self._arguments), arrays)


def _restored(arguments: bytes, arrays: dict[str, bytes]) -> Episodes:
    episodes = Episodes(*pickle.loads(arguments))
    for name, content in arrays.items():
        getattr(episodes, name).reshape(-1).view(np.uint8)[:] = np.frombuffer(content, np.uint8)
    return episodes
