"""The test of a searched script against the default player. A search may only have learned its own rivals' habits."""

from collections.abc import Sequence
from dataclasses import replace

from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.runner import Runner
from citadels_sim.runner.work.deals import Blocking
from citadels_sim.runs.estimates import columns
from citadels_sim.runs.jobs import Rows
from citadels_sim.runs.learned.training import trained
from citadels_sim.runs.players import challenge, default_player
from citadels_sim.strategies.model import Script
from citadels_sim.strategies.network.untrained import learners_in

_MOST_GAMES = 40_000


class SecondOpinion:
    def __init__(self, plan: Plan, field: Sequence[Script], aim: str) -> None:
        self._plan, self._aim = plan, aim
        strong = default_player([plan.variants[0].ruleset], [plan.seats]) if field else None
        is_news = (
            strong and strong.policy and any(each != strong for each in field)
        )  # a script's would be none
        self._field = [strong] * len(field) if strong and is_news else []
        self.learns = any(map(learners_in, self._field))

    def tables(
        self, start: Script, found: Script, deals: int, confidence: float, runner: Runner
    ) -> dict[str, Rows]:
        """Return the table `second_opinion`, unless there is nobody else to ask or the run is stopped first."""
        if not self._field:
            return {}
        ruleset, pair = self._plan.variants[0].ruleset, {"start": start, "found": found}
        variants = [Variant(name, ruleset, challenge(each, self._field)) for name, each in pair.items()]
        plan = replace(self._plan, variants=variants)
        deals = min(deals, _MOST_GAMES // plan.rotations)
        try:
            work = Blocking(trained(plan, runner), range(deals), only=self._aim)
            part = runner.run(work)
        except KeyboardInterrupt:
            runner.is_interrupted = True
            return {}
        before, after = (work.measured(part, each, deals) for each in range(2))
        is_rate = plan.game.metrics.by_name[self._aim].is_rate
        figures = {
            "start": before.rate(confidence) if is_rate else before.mean(confidence),
            "found": after.rate(confidence) if is_rate else after.mean(confidence),
            "gain": (after - before).difference(confidence, is_rate),
        }
        about = {"rival": self._field[0].label, "metric": self._aim}
        return {
            "second_opinion": [{"script": name, **about, **columns(each)} for name, each in figures.items()]
        }
