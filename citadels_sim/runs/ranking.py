"""`Ranking`, which orders the actions that were tried in a position."""

from citadels_sim.runner.work.protocol import Part
from citadels_sim.runner.work.trying import Trying
from citadels_sim.stats.ratios import Estimate

BEST, CLOSE, WORSE = "best", "too close to call", "worse"


class Ranking:
    """The losses' intervals hold for every pair of actions at once (Bonferroni), so they allow for picking the best."""

    def __init__(self, work: Trying, part: Part, aim: str, confidence: float) -> None:
        self._work, self._is_rate, self._sign = work, aim == "win_rate", work.plan.sign_of(aim)
        self.measured = work.measured(part, aim)
        self.order = sorted(self.measured, key=lambda action: -self._sign * self.measured[action].value)
        pairs = len(self.order) * (len(self.order) - 1) // 2
        self._confidence = 1 - (1 - confidence) / max(pairs, 1)

    def name(self, action: int) -> str:
        plan = self._work.plan
        return (
            plan.variants[0]
            .ruleset.vocabularies[plan.game.questions[self._work.start.decision].kind]
            .names[action]
        )

    def loss(self, action: int) -> Estimate:
        if action == self.order[0]:
            return Estimate(0.0, 0.0, 0.0, p_value=1.0)
        gap = (self.measured[self.order[0]] - self.measured[action]) * self._sign
        return gap.difference(self._confidence, self._is_rate)

    def standing(self, action: int) -> str:
        return BEST if action == self.order[0] else WORSE if self.loss(action).low > 0 else CLOSE
