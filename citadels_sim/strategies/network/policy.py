"""A learned player as a stage of a policy."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from citadels_sim.engine.game import Game
from citadels_sim.engine.machine import BaseTable
from citadels_sim.engine.policy import BY_CHANCE, PolicyStage, PolicyState
from citadels_sim.engine.rulesets import Ruleset
from citadels_sim.jit.bits import bit, nth
from citadels_sim.jit.kernels import entry, kernel
from citadels_sim.jit.memory import address_of, at, rarely
from citadels_sim.jit.records import Address
from citadels_sim.strategies.network.forward import (
    WIN_SCALE,
    Network,
    draw_action,
    find_odds,
    judge,
    observe,
)
from citadels_sim.strategies.network.player import LearnedPlayer
from citadels_sim.strategies.network.weights import Weights
from citadels_sim.strategies.policies import CodeStage, Reason
from citadels_sim.strategies.scratch import Step, ThreadScratch


@entry
def _advise(table: BaseTable, secret: Address, rules: Address, policy: PolicyState) -> int:
    network, step = at(Network, at(PolicyStage, policy.stage).content), at(ThreadScratch, policy.scratch).step
    if policy.rule == 0:  # otherwise `weigh` is asking again, and the odds are still there
        step.decision, step.observation.is_for_critic = table.decision, False
        observe(network, address_of(table), secret, rules, policy.allowed, step.observation)
        find_odds(network, step)
    if rarely(policy.is_weighing):
        return _offer_next(step, policy)
    return bit(nth(policy.allowed, draw_action(step, policy.rng)))


@kernel
def _offer_next(step: Step, policy: PolicyState) -> int:
    """Offer the actions one at a time, as if each had a rule of its own with a `chance`."""
    left = 0.0
    for place in range(policy.rule, step.observation.actions):
        left += step.odds[place]
    policy.chance = step.odds[policy.rule] / left
    return bit(nth(policy.allowed, policy.rule)) | BY_CHANCE


@entry
def _examine(
    network: Network, table: Address, secret: Address, rules: Address, actions: int, step: Step
) -> None:
    step.decision, step.observation.is_for_critic = at(BaseTable, table).decision, True
    observe(network, table, secret, rules, actions, step.observation)
    find_odds(network, step)
    judge(network, step)


@lru_cache(maxsize=8)
def _weights_of(player: LearnedPlayer, game: Game) -> Weights:
    weights = Weights(game, player.inputs)
    weights.take_from(player)
    return weights


@dataclass(frozen=True)
class NetworkPolicy:
    player: LearnedPlayer
    label: str

    def prepared(self, ruleset: Ruleset) -> Callable[[], tuple[Network, Weights]]:
        """Return a function that makes the network when it is first needed, and keeps it alive."""

        @cache
        def made() -> tuple[Network, Weights]:
            weights = _weights_of(self.player, ruleset.game)
            return weights.network(ruleset), weights

        return made

    def stages(self, ruleset: Ruleset, parameters: Mapping[str, float]) -> dict[str, CodeStage]:
        prepared = self.prepared(ruleset)

        def explain(table: Any, secret: Any, rules: Any, policy: PolicyState) -> dict[str, Any]:
            step, words = Step.new(), ruleset.vocabularies[ruleset.game.questions[table.decision].kind]
            _examine(
                prepared()[0], address_of(table), address_of(secret), address_of(rules), policy.allowed, step
            )
            odds = {
                name: round(float(step.odds[place] / step.whole), 4)
                for place, name in enumerate(words.listed(policy.allowed))
            }
            return {"odds": odds, "win_estimate": round(min(max(float(step.win) / WIN_SCALE, 0.0), 1.0), 4)}

        reason = Reason(self.label, explain=explain)
        return {
            name: CodeStage(lambda _: (_advise.address, prepared()[0]), reason)
            for name in ruleset.game.decisions
        }
