"""The compiled loop of the environments. It plays each game on to the next decision of an agent."""

from functools import cache
from typing import Any

from citadels_sim.engine.game import Game
from citadels_sim.engine.machine import MAX_SEATS, BaseState, Status, end_game
from citadels_sim.engine.metrics import WHOLE_WIN, win_share
from citadels_sim.engine.play import MAX_STEPS, WorkerContext, next_action, start_game
from citadels_sim.jit.bits import several
from citadels_sim.jit.kernels import Entry, kernel, specialised
from citadels_sim.jit.memory import address_of, at, call
from citadels_sim.jit.records import Address, Int8, Record, Row, UInt64, row
from citadels_sim.strategies.agent.spaces import Encoding, write_observation

AGENT = 0  # the number of the strategy whose seats the agents take
NEW_GAME, NO_CHANGE = -1, -2  # in place of an action
MOST_DEALS = 10_000  # in a row that end before an agent has a choice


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
