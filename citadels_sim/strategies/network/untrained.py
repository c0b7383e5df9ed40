"""The player `learned` as it is named in a list of players, before it has learned any rules."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from citadels_sim.engine.rulesets import Ruleset
from citadels_sim.strategies.defaults import current_defaults
from citadels_sim.strategies.model import Parameter, Script
from citadels_sim.strategies.network.player import LEARNED, LearnedPlayer
from citadels_sim.strategies.network.policy import NetworkPolicy
from citadels_sim.strategies.policies import CodeStage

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
