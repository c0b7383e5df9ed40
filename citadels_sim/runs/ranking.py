"""`Ranking`, which orders the actions that were tried in a position."""

from citadels_sim.runner.work.protocol import Part
from citadels_sim.runner.work.trying import Trying
from citadels_sim.stats.ratios import Estimate

BEST, CLOSE, WORSE = "best", "too close to call", "worse"


class Ranking:
    """The losses' intervals hold for every pair of actions at once (Bonferroni), so they allow for picking the best."""

    def __init__(self, work: Trying, part: Part, aim: str, confidence: float) -> None:
        self._work, self._is_rate, self._sign = work, aim == "win_rate", work.plan.sign_of(aim)
        self._measured = work.measured(part, aim)
        self.order = sorted(self._measured, key=lambda action: -self._sign * self._measured[action].value)
        pairs = len(self.order) * (len(self.order) - 1) // 2
        self._level, self._joint_level = confidence, 1 - (1 - confidence) / max(pairs, 1)

    def name(self, action: int) -> str:
        plan = self._work.plan
        return (
            plan.variants[0]
            .ruleset.vocabularies[plan.game.questions[self._work.start.decision].kind]
            .names[action]
        )

    def value(self, action: int) -> Estimate:
        measured = self._measured[action]
        return (measured.rate if self._is_rate else measured.mean)(self._level)

    def loss(self, action: int) -> Estimate:
        return self.gain(self.order[0], action)

    def gain(self, action: int, over: int) -> Estimate:
        if action == over:
            return Estimate(0.0, 0.0, 0.0, p_value=1.0)
        gap = (self._measured[action] - self._measured[over]) * self._sign
        return gap.difference(self._joint_level, self._is_rate)

    def standing(self, action: int) -> str:
        return BEST if action == self.order[0] else WORSE if self.loss(action).low > 0 else CLOSE
