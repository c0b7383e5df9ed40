"""The strategy of a game that can be solved."""

from dataclasses import dataclass

from citadels_sim.engine.rulesets import Ruleset
from citadels_sim.strategies.advisors import CodeLink, Reason


@dataclass(frozen=True)
class Optimal:
    def link(self, ruleset: Ruleset, decision: str) -> CodeLink:
        solver = ruleset.game.solver
        assert solver
        return CodeLink(solver.advise, lambda: solver.book(ruleset.record(2)), Reason("optimal"))
