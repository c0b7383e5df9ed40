"""The policy `optimal`, which plays the solution of a game that has a solver."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from citadels_sim.engine.rulesets import Ruleset
from citadels_sim.jit.records import Address
from citadels_sim.strategies.policies import CodeStage, Reason


@dataclass(frozen=True)
class Optimal:
    def stages(self, ruleset: Ruleset, parameters: Mapping[str, float]) -> dict[str, CodeStage]:
        solver = ruleset.game.solver
        assert solver

        def prepare(parent: Address) -> tuple[Address, Any]:
            return solver.advise.address, solver.book(ruleset.record(2))

        return {name: CodeStage(prepare, Reason("optimal")) for name in ruleset.game.decisions}
