"""The count of a run's games that were stopped at a cap, with no winner."""

from collections import Counter
from typing import TypedDict

from citadels_sim.runner.plan import Plan
from citadels_sim.runner.work.protocol import Part


class UnfinishedGames(TypedDict):
    share: float
    worst: str
    worst_share: float
    cause: str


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

    def described(self) -> UnfinishedGames | None:
        if not self._causes:
            return None
        shares = {label: self._stopped[label] / self._games[label] for label in self._causes}
        worst, overall = max(shares, key=shares.__getitem__), self._stopped.total() / self._games.total()
        return {"share": overall, "worst": worst, "worst_share": shares[worst], "cause": self._causes[worst]}
