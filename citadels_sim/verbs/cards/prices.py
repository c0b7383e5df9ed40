"""`cards --costs`, which measures some cards at each cost, against the plain cards."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from citadels_sim.engine.optional.observers import Intervention
from citadels_sim.engine.reading_rules import with_setting
from citadels_sim.engine.settings.cards import Card
from citadels_sim.inputs.errors import InputError
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.runner import Runner
from citadels_sim.runner.work.deals import Blocking
from citadels_sim.runs.estimates import columns
from citadels_sim.runs.jobs import Rows
from citadels_sim.runs.learned.training import trained
from citadels_sim.runs.varying import read_values
from citadels_sim.stats.ratios import Estimate
from citadels_sim.verbs.cards.worth import Line, number_of, results

AS_COST, FIXED = "as-cost", "fixed"  # what the column `points` may say

_MOST_COSTS = 31


@dataclass(frozen=True)
class _Price:
    card: str
    cost: int
    points: str
    without: Variant
    given: Variant


class Pricing:
    """Where points follow the cost, a dearer card also scores more. So it is measured with its points fixed too."""

    def __init__(
        self, plan: Plan, intervention: Intervention, cards: Sequence[tuple[str, Card]], costs: object
    ) -> None:
        if not intervention.cost_column:
            raise InputError(f"a card of {plan.game.title} has no one column for its cost. Use `sweep`.")
        if not cards:
            raise InputError("name the cards to price with --only.")
        self._plan, self._intervention = plan, intervention
        listed = read_values([costs] if isinstance(costs, int) else costs, _MOST_COSTS)
        if not 1 <= len(listed) <= _MOST_COSTS:
            raise InputError(f"give 1 to {_MOST_COSTS} costs, as in 1..7 or 2,4,6.")
        column = intervention.points_column
        self.fixed_points = {
            name: int(intervention.cost(card)) for name, card in cards if column and card[column] is None
        }
        self._prices = [
            price
            for name, card in cards
            for points in ([AS_COST, FIXED] if name in self.fixed_points else [FIXED])
            for price in self._priced(name, card, listed, points)
        ]
        self.variants = [each for price in self._prices for each in (price.without, price.given)]

    def _priced(self, name: str, card: Card, costs: Sequence[object], points: str) -> list[_Price]:
        base, intervention, found = self._plan.variants[0], self._intervention, {}
        for each in costs:
            ruleset, cost = with_setting(base.ruleset, f"{card['name']}.{intervention.cost_column}", each)
            label = f"{name}.{intervention.cost_column}={cost}"
            if points == FIXED and name in self.fixed_points and cost != self.fixed_points[name]:
                ruleset, _ = with_setting(
                    ruleset, f"{card['name']}.{intervention.points_column}", self.fixed_points[name]
                )
                label += f":{name}.{intervention.points_column}={self.fixed_points[name]}"
            given = Variant(label, ruleset, base.scripts, card=number_of(ruleset, intervention, card))
            found[cost] = _Price(name, cost, points, Variant(label, ruleset, base.scripts), given)
        return [found[cost] for cost in sorted(found)]

    def rows(
        self, runner: Runner, deals: int, line: Line, aim: str, tolerance: float, confidence: float
    ) -> Rows:
        """These are played on the deals of the line's cards, so that their errors can be combined."""
        work = Blocking(trained(replace(self._plan, variants=self.variants), runner), range(deals), only=aim)
        found, rows = results(work, runner.run(work), deals), []
        is_rate = self._plan.game.metrics.by_name[aim].is_rate
        for price, without, given in zip(self._prices, found[::2], found[1::2], strict=True):
            worth, plain = given - without, line.at(price.cost)
            measured = {"worth": worth, "plain_worth": plain, "beyond_cost": worth - plain}
            figures = {name: each.difference(confidence, is_rate) for name, each in measured.items()}
            about = {"card": price.card, "cost": price.cost, "points": price.points}
            flag = _flag(figures["beyond_cost"], tolerance)
            rows += [
                {**about, "metric": name, **columns(each), "flag": flag} for name, each in figures.items()
            ]
        return rows


def _flag(surplus: Estimate, tolerance: float) -> str:
    if abs(surplus.estimate) <= tolerance:
        return "fair" if surplus.high - surplus.low <= 4 * tolerance else "undecided"
    return "strong" if surplus.low > 0 else "weak" if surplus.high < 0 else "undecided"
