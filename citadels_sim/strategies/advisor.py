"""The strategy `advisor`, which improves on a learned player by rollouts (Tesauro and Galperin, 1996).

The base player's odds give a shortlist. Each action on it is tried in the same inferred states, with the base player
in every seat. A rollout stops early, and is worth a λ-weighted mean of the critic's estimates along the way. An action
drops out once it is clearly behind. A base player with no critic plays its rollouts to the end.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from citadels_sim.engine.game import Game
from citadels_sim.engine.machine import BaseState, Status
from citadels_sim.engine.metrics import WHOLE_WIN, win_share
from citadels_sim.engine.play import MAX_STEPS, next_action
from citadels_sim.engine.policy import ActionScores, PolicyStage, PolicyState, PolicyTable, weigh
from citadels_sim.engine.rng import Key, branch, fresh_key, restart
from citadels_sim.engine.rules import Ruleset
from citadels_sim.jit.bits import Mask, below, bit, count, lowest, members, several
from citadels_sim.jit.kernels import Entry, kernel, specialised
from citadels_sim.jit.memory import address_of, at, call, clear, copy
from citadels_sim.jit.records import Address, Record
from citadels_sim.strategies.inference import infer_for, recall_address
from citadels_sim.strategies.ismcts import check_size
from citadels_sim.strategies.network.passes import WIN_SCALE, Network, judge, observe
from citadels_sim.strategies.network.policy import NetworkPolicy
from citadels_sim.strategies.policies import CodeStage, Reason, Searching
from citadels_sim.strategies.scratch import SHORTLIST, Shortlist, ThreadScratch

_PILOT_DRAWS = 24
_STATES_A_ROUND = 16
_CLEAR = 2.0  # standard errors
_NEGLIGIBLE = 0.002  # in wins
_HORIZON, _DECAY = 20, 0.95  # a rollout ends after this many of the seat's own decisions; and λ
_LEAD_WORTH = 0.1  # in wins. The critic's estimate of the lead is less noisy than its estimate of winning
_LEAST_ODDS = 0.02  # of an action on the shortlist, over the likeliest action's
_TRUST = 0.003  # in wins, for each unit of the base player's log odds


class AdvisorSettings(Record):
    iterations: int
    resample: Address
    recall: Address
    infer: Address
    step: Address
    network: Address  # 0 if there is no critic
    player: PolicyTable  # the base player


State = BaseState  # `_advise` is a template, and each game puts its own state here


def _advise(table: Any, secret: Any, rules: Any, policy: PolicyState) -> int:
    search, scratch = (
        at(AdvisorSettings, at(PolicyStage, policy.stage).content),
        at(ThreadScratch, policy.scratch),
    )
    context, inference, shortlist = (
        scratch.tree.rollout,
        scratch.rollouts.inference,
        scratch.rollouts.shortlist,
    )
    drawn, state = at(State, address_of(scratch.rollouts.drawn)), at(State, address_of(scratch.tree.state))
    key = fresh_key(policy.rng)
    for seat in range(rules.seats):
        context.policies[seat].policy_table, context.policies[seat].scratch = (
            address_of(search.player),
            policy.scratch,
        )
    weigh(table, secret, rules, context.policies[table.seat], inference.odds)
    left, states, rollouts = _make_shortlist(shortlist, search, inference.odds, policy.allowed), 0, 0
    if several(left):
        _know(scratch, search, table, secret)
        call(search.infer, inference, drawn, state, rules, context, key)
    while several(left) and rollouts < search.iterations:
        if scratch.must_stop:
            raise InterruptedError
        states += 1
        call(search.infer, inference, drawn, state, rules, context, branch(key, states))
        for place in members(left):
            copy(state, drawn)
            shortlist.values[place] = _roll_out(
                state, rules, search, scratch, shortlist.actions[place], branch(key, -states)
            )
        _add_values(shortlist, left)
        rollouts += count(left)
        if states % _STATES_A_ROUND == 0:
            left = _still_in_reach(shortlist, left, states)
    return bit(shortlist.actions[_leader(shortlist, left, states)])


@kernel
def _make_shortlist(shortlist: Shortlist, search: AdvisorSettings, odds: ActionScores, allowed: Mask) -> Mask:
    """List the likeliest actions, and return their places."""
    clear(shortlist)
    top, listed = 0.0, 0
    while allowed and listed < SHORTLIST:
        best = lowest(allowed)
        for action in members(allowed):
            best = action if odds.of[action] > odds.of[best] else best
        # A script gives most actions no odds at all.
        weight = odds.of[best] + (0.0 if search.network else 0.1)
        top = max(top, weight)
        if weight < _LEAST_ODDS * top:
            break
        # This is close to the logarithm, which would round differently from one machine to the next.
        shortlist.actions[listed], shortlist.bonuses[listed] = (
            best,
            _TRUST * 4 * (1 - math.sqrt(math.sqrt(top / weight))),
        )
        allowed, listed = allowed & ~bit(best), listed + 1
    return below(listed)


@kernel
def _know(scratch: ThreadScratch, search: AdvisorSettings, table: Any, secret: Any) -> None:
    known, inference = scratch.rollouts.known, scratch.rollouts.inference
    known.resample, known.table, known.secrets[0] = search.resample, address_of(table), address_of(secret)
    known.total_weight = known.weight_so_far[0] = 1
    inference.known, inference.recall, inference.pilot_draws = address_of(known), search.recall, _PILOT_DRAWS


@kernel
def _roll_out(
    state: Any, rules: Any, search: AdvisorSettings, scratch: ThreadScratch, action: int, key: Key
) -> float:
    table, me, context, step = state.table, state.table.seat, scratch.tree.rollout, scratch.step
    for seat in range(rules.seats):
        restart(context.policies[seat].rng, branch(key, seat))
    value, weight, lead, decisions = 0.0, 1.0, 0.0, 0
    for _ in range(MAX_STEPS):
        call(search.step, state, rules, action)
        if table.status != Status.PLAYING:
            break
        secret = state.secrets[me]
        if search.network and table.seat == me and several(secret.legal):
            network, step.observation.is_for_critic = at(Network, search.network), True
            observe(
                network,
                address_of(table),
                address_of(secret),
                address_of(rules),
                secret.legal,
                step,
            )
            judge(network, step)
            lead, decisions = _LEAD_WORTH * step.lead, decisions + 1
            if decisions == _HORIZON:
                return value + weight * (step.win / WIN_SCALE + lead)
            value += weight * (1 - _DECAY) * (step.win / WIN_SCALE + lead)
            weight *= _DECAY
        action = next_action(context, state, rules)
    return value + weight * (win_share(state, rules, me) / WHOLE_WIN + lead)


@kernel
def _add_values(shortlist: Shortlist, places: Mask) -> None:
    for one in members(places):
        shortlist.sums[one] += shortlist.values[one]
        for other in members(places):
            shortlist.products[one][other] += shortlist.values[one] * shortlist.values[other]


@kernel
def _merit(shortlist: Shortlist, place: int, states: int) -> float:
    return shortlist.sums[place] / max(states, 1) + shortlist.bonuses[place]


@kernel
def _leader(shortlist: Shortlist, places: Mask, states: int) -> int:
    best = lowest(places)
    for place in members(places):
        best = place if _merit(shortlist, place, states) > _merit(shortlist, best, states) else best
    return best


@kernel
def _still_in_reach(shortlist: Shortlist, places: Mask, states: int) -> Mask:
    best, products = _leader(shortlist, places, states), shortlist.products
    for place in members(places & ~bit(best)):
        gap = (shortlist.sums[best] - shortlist.sums[place]) / states
        square = (products[best][best] - 2 * products[best][place] + products[place][place]) / states
        error = math.sqrt(max(square - gap * gap, 0.0) / states)
        if _merit(shortlist, best, states) - _merit(shortlist, place, states) + _NEGLIGIBLE > _CLEAR * error:
            places &= ~bit(place)
    return places


@cache
def _advise_for(game: Game) -> Entry[..., int]:
    check_size(game)
    return specialised(
        _advise, {"table": game.table, "secret": game.secret, "rules": game.rules}, {"State": game.state}
    )


@dataclass(frozen=True)
class Advisor(Searching):
    """The base player is made of the stages that follow the search in each decision."""

    critic: NetworkPolicy | None

    def stages(self, ruleset: Ruleset, parameters: Mapping[str, float]) -> dict[str, CodeStage]:
        game, search = ruleset.game, AdvisorSettings.new()
        search.iterations = int(parameters["iterations"])
        critic = self.critic.prepared(ruleset) if self.critic else None

        def stage_for(decision: int) -> CodeStage:
            def prepare(parent: Address) -> tuple[Address, AdvisorSettings]:
                search.resample, search.step = game.resample.address, game.step.address
                search.infer, search.recall = (infer_for(game).address, recall_address(game))
                search.network, search.player.first[decision] = (
                    address_of(critic()[0]) if critic else 0,
                    parent,
                )
                return _advise_for(game).address, search

            return CodeStage(prepare, Reason("advisor", "it did best in rollouts"))

        return {name: stage_for(decision) for name, decision in game.decisions.items()}
