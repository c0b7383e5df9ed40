"""A learned player as a stage of a policy, and the placeholder for one that has yet to learn."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any
from weakref import WeakValueDictionary

from citadels_sim.engine.game import Game
from citadels_sim.engine.machine import BaseTable
from citadels_sim.engine.policy import BY_CHANCE, PolicyStage, PolicyState
from citadels_sim.engine.rules import Ruleset
from citadels_sim.jit.bits import bit, nth
from citadels_sim.jit.kernels import entry, kernel
from citadels_sim.jit.memory import address_of, at, rarely
from citadels_sim.jit.records import Address
from citadels_sim.strategies.defaults import current_defaults
from citadels_sim.strategies.network.passes import WIN_SCALE, Network, draw_action, find_odds, judge, observe
from citadels_sim.strategies.network.player import LEARNED, LearnedPlayer, Weights
from citadels_sim.strategies.policies import CodeStage, Reason
from citadels_sim.strategies.scratch import Activation, ThreadScratch
from citadels_sim.strategies.scripts import Parameter, Script


@entry
def _advise(table: BaseTable, secret: Address, rules: Address, policy: PolicyState) -> int:
    network, step = at(Network, at(PolicyStage, policy.stage).content), at(ThreadScratch, policy.scratch).step
    if policy.rule == 0:  # otherwise `weigh` is asking again, and the odds are still there
        step.decision, step.observation.is_for_critic = table.decision, False
        observe(network, address_of(table), secret, rules, policy.allowed, step)
        find_odds(network, step)
    if rarely(policy.is_weighing):
        return _offer_next(step, policy)
    return bit(nth(policy.allowed, draw_action(step, policy.rng)))


@kernel
def _offer_next(step: Activation, policy: PolicyState) -> int:
    """Offer the actions one at a time, as if each had a rule of its own with a `chance`."""
    left = 0.0
    for place in range(policy.rule, step.observation.actions):
        left += step.odds[place]
    policy.chance = step.odds[policy.rule] / left
    return bit(nth(policy.allowed, policy.rule)) | BY_CHANCE


@entry
def _examine(
    network: Network, table: Address, secret: Address, rules: Address, actions: int, step: Activation
) -> None:
    step.decision, step.observation.is_for_critic = at(BaseTable, table).decision, True
    observe(network, table, secret, rules, actions, step)
    find_odds(network, step)
    judge(network, step)


_in_use = WeakValueDictionary[object, Weights]()


@lru_cache(maxsize=8)
def _weights_of(player: LearnedPlayer, game: Game, seats: int, unasked: frozenset[int]) -> Weights:
    """A table that is never written takes no memory. Weights that some variant still holds are not made again."""
    if not (weights := _in_use.get(key := (player.digest, game, seats, unasked))):
        weights = _in_use[key] = Weights(game, player.inputs)
        weights.take_from(player, seats, unasked)
    return weights


@dataclass(frozen=True)
class NetworkPolicy:
    player: LearnedPlayer
    label: str

    def prepared(self, ruleset: Ruleset) -> Callable[[], tuple[Network, Weights]]:
        """Return a function that makes the network when it is first needed, and keeps it alive."""

        @cache
        def made() -> tuple[Network, Weights]:
            weights = _weights_of(
                self.player.knowing([ruleset]), ruleset.game, ruleset.seats, ruleset.unasked
            )
            return weights.network(ruleset), weights

        return made

    def stages(self, ruleset: Ruleset, parameters: Mapping[str, float]) -> dict[str, CodeStage]:
        prepared = self.prepared(ruleset)

        def explain(table: Any, secret: Any, rules: Any, policy: PolicyState) -> dict[str, Any]:
            step, words = Activation.new(), ruleset.actions_at(table, secret, rules)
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


# The player `learned` as it is named in a list of players, before it has learned any rules.


SUMMARY = "Several networks, each of which first learns these very rules by self-play, from any `master`."
MOST_LEARNERS, MOST_SEED = 32, 10**9


@dataclass(frozen=True)
class Untrained:
    """It holds the place in a script's lineage that a trained network will take."""

    def stages(self, ruleset: Ruleset, parameters: Mapping[str, float]) -> dict[str, CodeStage]:
        return {}


def untrained_script(parent: Script) -> Script:
    parameters = {
        "budget": Parameter(0, 2, 10**12, is_budget=True),  # games for each learner; 0 stands for the usual
        "runs": Parameter(current_defaults().learners, 1, MOST_LEARNERS, is_budget=True),
        "seed": Parameter(0, 0, MOST_SEED, is_budget=True),
    }
    return Script(LEARNED, SUMMARY, parent, parameters, policy=Untrained(), built_in=LEARNED)


def learners_in(script: Script) -> int:
    """Return how many networks must be trained before the script can play."""
    learns = any(isinstance(each.policy, Untrained) for each in script.lineage)
    return int(script.parameters["runs"].value) if learns else 0


def with_network(script: Script, player: LearnedPlayer) -> Script:
    if isinstance(script.policy, Untrained):
        return replace(script, policy=NetworkPolicy(player, script.label))
    return replace(script, parent=script.parent and with_network(script.parent, player))


def with_stand_in(script: Script, stand_in: Script) -> Script:
    """Put a script in the place of the network."""
    parameters = {**stand_in.parameters, **script.parameters}
    if isinstance(script.policy, Untrained):
        return replace(script, parent=stand_in, parameters=parameters, policy=None)
    parent = script.parent and with_stand_in(script.parent, stand_in)
    return replace(script, parent=parent, parameters=parameters)
