"""Information-set Monte Carlo tree search (Cowling, Powley and Whitehouse, 2012), for any game.

Each iteration plays out one game that `resample` has imagined from the seat's view. The tree holds the seat's own
information sets. The rivals, and the seat itself beyond the tree, follow the rollout strategy.

At the root, sequential halving (Karnin, Koren and Somekh, 2013) thins the actions, all on the same imagined games so
that chance cancels. Below the root, PUCT chooses them, with the rollout's choice as the prior.
"""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from citadels_sim.engine.game import Game
from citadels_sim.engine.machine import BaseState, Seat, Status
from citadels_sim.engine.metrics import WHOLE_WIN, win_share
from citadels_sim.engine.play import MAX_STEPS
from citadels_sim.engine.policy import PolicyStage, PolicyState, PolicyTable, choose
from citadels_sim.engine.rng import Key, branch, fresh_key, restart
from citadels_sim.engine.rules import Ruleset
from citadels_sim.engine.score_direction import score_sign
from citadels_sim.jit.bits import Mask, below, bit, count, has, highest, lowest, members, several
from citadels_sim.jit.kernels import Entry, entry, kernel, specialised
from citadels_sim.jit.memory import address_of, at, call, clear
from citadels_sim.jit.records import Address, Record, Row, row
from citadels_sim.strategies.policies import CodeStage, Reason, Searching
from citadels_sim.strategies.scratch import (
    FORKS,
    MAX_DEPTH,
    NODES,
    STATE_WORDS,
    Fork,
    Results,
    ThreadScratch,
    Tree,
)

_LEAD_WORTH = 0.3  # the worth in wins of a lead of one standard deviation; it tells far more than the result
_HABIT = 0.5  # in standard errors: how much better than the rollout's own choice another must look
_FORK_VISITS = 48  # an information set with fewer visits is left to the rollout strategy
_CURIOSITY = 0.7
_PRIOR = 0.8  # on the rollout's choice
_PROBES = 8
_FACTORS = np.frombuffer(hashlib.shake_128().digest(8 * STATE_WORDS), "<i8") | 1


class TreeSettings(Record):
    iterations: int
    score_sign: int  # -1 where the lowest score wins
    resample: Address
    step: Address
    play_out: Address
    mix_in: Address
    table_words: int
    secret_words: int
    rollout: PolicyTable


class Words(Record):
    of: Row[int] = row(STATE_WORDS)


State = BaseState  # `_advise` is a template, and each game puts its own state here


def _advise(table: Any, secret: Any, rules: Any, policy: PolicyState) -> int:
    search, scratch = (
        at(TreeSettings, at(PolicyStage, policy.stage).content),
        at(ThreadScratch, policy.scratch),
    )
    if not several(policy.allowed):
        return policy.allowed
    state, tree, key = at(State, address_of(scratch.tree.state)), scratch.tree, fresh_key(policy.rng)
    _clear_tree(tree, search, rules, policy.scratch, key)
    habit = bit(choose(table, secret, rules, tree.rollout.policies[table.seat])) & policy.allowed
    rivals, left, world = policy.allowed, search.iterations, 0
    while several(rivals):
        rounds = highest(count(rivals) - 1) + 1
        for _ in range(max(left // rounds // count(rivals), 1)):
            world += 1
            for action in members(rivals):
                if scratch.must_stop:
                    raise InterruptedError
                _imagine(state, table, secret, rules, search, tree, branch(key, world))
                _play_on(state, rules, search, tree, action)
                left -= 1
        rivals = _better_half(tree, rivals, habit)
    return rivals


@kernel
def _clear_tree(tree: Tree, search: TreeSettings, rules: Any, scratch: Address, key: Key) -> None:
    tree.search, tree.forks_used, tree.squared_leads = tree.search + 1, 1, 0.0
    clear(tree.forks[0])
    for seat in range(rules.seats):
        policy = tree.rollout.policies[seat]
        policy.policy_table, policy.scratch = address_of(search.rollout), scratch
        restart(policy.rng, branch(key, 0))


@kernel
def _imagine(
    state: Any, table: Any, secret: Any, rules: Any, search: TreeSettings, tree: Tree, key: Key
) -> None:
    restart(tree.rng, key)
    call(search.resample, state, table, secret, rules, tree.rng)
    for seat in range(rules.seats):
        restart(tree.rollout.policies[seat].rng, branch(key, seat))


@kernel
def _play_on(state: Any, rules: Any, search: TreeSettings, tree: Tree, action: int) -> None:
    """Take an action, descend the tree, play out the game, and add its result to each fork on the path."""
    table, me, key, depth = state.table, state.table.seat, action, 1
    tree.path[0], tree.turns[0] = 0, action
    call(search.step, state, rules, action)
    for _ in range(MAX_STEPS):
        if table.status != Status.PLAYING or depth == MAX_DEPTH:
            break
        secret = state.secrets[table.seat]
        if not several(secret.legal):
            call(search.step, state, rules, lowest(secret.legal))
            continue
        fork = 0
        if table.seat == me:
            key = call(search.mix_in, key, address_of(table), search.table_words)
            key = call(search.mix_in, key, address_of(secret), search.secret_words)
            fork = _fork_at(tree, key)
            if not fork:
                break
        action = choose(table, secret, rules, tree.rollout.policies[table.seat])
        if fork:
            action = _most_promising(tree, tree.forks[fork], secret.legal, action)
            tree.path[depth], tree.turns[depth], key = fork, action, branch(key, action)
            depth += 1
        call(search.step, state, rules, action)
    call(search.play_out, tree.rollout, state, rules)
    win, lead = win_share(state, rules, me) / WHOLE_WIN, _lead(table, rules, me, search.score_sign)
    tree.squared_leads += lead * lead
    for level in range(depth):
        _add(tree.forks[tree.path[level]].overall, win, lead)
        _add(tree.forks[tree.path[level]].by_action[tree.turns[level]], win, lead)


@entry
def _mix_in(key: Key, address: Address, length: int) -> Key:
    """Hash some words into a key. Each has a factor of its own, so that none waits for the one before."""
    words, total = at(Words, address), 0
    for place in range(length):
        word = words.of[place]
        total += (word + (word >> 29)) * _FACTORS[place]
    return branch(key, total)


@kernel
def _fork_at(tree: Tree, key: Key) -> int:
    """Count a visit to an information set, and return its fork, or 0 if it has none."""
    for probe in range(_PROBES):
        node = tree.nodes[(key + probe) & (NODES - 1)]
        if node.search != tree.search:
            node.key, node.search, node.visits, node.fork = key, tree.search, 0, 0
        if node.key == key:
            node.visits += 1
            if node.visits == _FORK_VISITS and tree.forks_used < FORKS:
                node.fork = tree.forks_used
                tree.forks_used += 1
                clear(tree.forks[node.fork])
            return node.fork
    return 0


@kernel
def _lead(table: Any, rules: Any, me: Seat, sign: int) -> float:
    """Return the lead in score over the best rival. A lone player's lead is the score, and teams play only to win."""
    if rules._teammates:
        return 0.0
    rivals = below(rules.seats) & ~bit(me)
    best = sign * table.scores[lowest(rivals)] if rivals else 0
    for seat in members(rivals):
        best = max(best, sign * table.scores[seat])
    return float(sign * table.scores[me] - best)


@kernel
def _add(results: Results, win: float, lead: float) -> None:
    results.games += 1
    results.wins += win
    results.leads += lead


@kernel
def _lead_worth(tree: Tree) -> float:
    overall = tree.forks[0].overall
    variance = tree.squared_leads / overall.games - (overall.leads / overall.games) ** 2
    return _LEAD_WORTH / math.sqrt(max(variance, 0.25))


@kernel
def _most_promising(tree: Tree, fork: Fork, legal: Mask, habit: int) -> int:
    overall, worth = fork.overall, _lead_worth(tree)
    if overall.games == 0:
        return habit
    usual, best, top = (overall.wins + worth * overall.leads) / overall.games, habit, -math.inf
    for action in members(legal):
        results, prior = fork.by_action[action], _PRIOR * (action == habit) + (1 - _PRIOR) / count(legal)
        hope = usual + results.wins + worth * results.leads + _CURIOSITY * prior * math.sqrt(overall.games)
        if hope / (results.games + 1) > top:
            best, top = action, hope / (results.games + 1)
    return best


@kernel
def _better_half(tree: Tree, rivals: Mask, habit: Mask) -> Mask:
    """Keep the better half of the actions, which have had the same games. The rollout's stays to the last round."""
    worth, kept = _lead_worth(tree), habit if count(rivals) > 2 else 0
    while count(kept) < (count(rivals) + 1) // 2:
        best, top = 0, -math.inf
        for action in members(rivals & ~kept):
            results = tree.forks[0].by_action[action]
            total = (
                results.wins
                + worth * results.leads
                + has(habit, action) * _HABIT * math.sqrt(results.games) / 2
            )
            if total > top:
                best, top = action, total
        kept |= bit(best)
    return kept


def check_size(game: Game) -> None:
    if game.state.dtype.itemsize > 8 * STATE_WORDS:
        raise TypeError(f"the state of {game.name} is too large to search")


@cache
def _advise_for(game: Game) -> Entry[..., int]:
    check_size(game)
    records = {"table": game.table, "secret": game.secret, "rules": game.rules}
    return specialised(_advise, records, {"State": game.state})


@dataclass(frozen=True)
class TreeSearch(Searching):
    """The rollout strategy is made of the stages that follow the search in each decision."""

    def stages(self, ruleset: Ruleset, parameters: Mapping[str, float]) -> dict[str, CodeStage]:
        game, search = ruleset.game, TreeSettings.new()
        search.iterations = int(parameters["iterations"])
        search.table_words, search.secret_words = (
            each.dtype.itemsize // 8 for each in (game.table, game.secret)
        )

        def stage_for(decision: int) -> CodeStage:
            def prepare(parent: Address) -> tuple[Address, TreeSettings]:
                search.resample, search.step = game.resample.address, game.step.address
                search.play_out, search.mix_in = game.play_out.address, _mix_in.address
                search.score_sign = score_sign(ruleset)
                search.rollout.first[decision] = parent
                return _advise_for(game).address, search

            return CodeStage(prepare, Reason("ismcts", "it did best in imagined games"))

        return {name: stage_for(decision) for name, decision in game.decisions.items()}
