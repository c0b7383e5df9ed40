"""How many of a run's games were stopped at a cap, with no winner."""

from collections import Counter
from typing import Any

from citadels_sim.runner.plan import Plan
from citadels_sim.runner.work import Part


class Unfinished:
    def __init__(self) -> None:
        self._stopped, self._games = Counter[str](), Counter[str]()  # by the label of each variant
        self._causes: dict[str, str] = {}

    def add(self, plan: Plan, total: Part) -> None:
        if "unfinished" not in total:  # all of it comes from a journal of version 0.1.0
            return
        for variant, stopped, games in zip(plan.variants, *total["unfinished"].tolist(), strict=True):
            self._stopped[variant.label] += stopped
            self._games[variant.label] += games
            if stopped:
                self._causes[variant.label] = plan.game.why_unfinished(variant.rules)

    def described(self) -> dict[str, Any]:
        """For the record of a run: nothing, or the share of all its games and that of its worst variant."""
        if not self._causes:
            return {}
        worst = max(self._causes, key=lambda label: self._stopped[label] / self._games[label])
        return {
            "unfinished": {
                "share": self._stopped.total() / self._games.total(),
                "worst": worst,
                "worst_share": self._stopped[worst] / self._games[worst],
                "cause": self._causes[worst],
            }
        }
