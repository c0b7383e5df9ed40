"""The player `learned` as it is named in a list of players, before it has learned any rules."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from citadels_sim.engine.rulesets import Ruleset
from citadels_sim.strategies.model import Parameter, Script
from citadels_sim.strategies.network.player import LearnedPlayer
from citadels_sim.strategies.network.policy import NetworkPolicy
from citadels_sim.strategies.policies import CodeStage

SUMMARY = "Several networks, each of which first learns these very rules by self-play, from any `master`."
PARAMETERS = {
    "budget": Parameter(
        0, 2, 10**12, is_budget=True
    ),  # games for each learner; 0 stands for the game's usual
    "runs": Parameter(5, 1, 32, is_budget=True),
    "seed": Parameter(0, 0, 10**9, is_budget=True),
}


@dataclass(frozen=True)
class Untrained:
    """It holds the place in a script's lineage that a trained network will take."""

    def stages(self, ruleset: Ruleset, parameters: Mapping[str, float]) -> dict[str, CodeStage]:
        return {}


def learners_in(script: Script) -> int:
    """Return how many networks must be trained before the script can play."""
    learns = any(isinstance(each.policy, Untrained) for each in script.lineage)
    return int(script.parameters["runs"].value) if learns else 0


def with_network(script: Script, player: LearnedPlayer) -> Script:
    if isinstance(script.policy, Untrained):
        return replace(script, policy=NetworkPolicy(player, script.label))
    return replace(script, parent=script.parent and with_network(script.parent, player))
