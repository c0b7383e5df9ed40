"""`cards --costs`, which measures some cards at each cost and says at which they are fair.

Where a card's cost buys its points, as in Citadels, a plain card is fair at any cost, and only a power has a price.
That is measured against the card's plain twin, and set beside what the game's own special cards give for their cost.
In any other game, a card is set beside the line through the other cards' worths.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import add
from typing import Any

import numpy as np
from scipy.optimize import isotonic_regression

from citadels_sim.engine.cards import Card
from citadels_sim.engine.observers import Intervention
from citadels_sim.engine.options import WholeNumber
from citadels_sim.engine.rules import Edit, Ruleset, with_setting
from citadels_sim.inputs.errors import InputError
from citadels_sim.runner.deals import BlockSums
from citadels_sim.runner.estimates import Rows, columns
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.runner import Runner
from citadels_sim.stats.blocks import Measured
from citadels_sim.stats.ratios import Estimate
from citadels_sim.training.roster import Roster
from citadels_sim.verbs.arguments import read_values
from citadels_sim.verbs.cards.worth import Line, number_of, results, usual_miss

AS_COST, FIXED = "as-cost", "fixed"  # what the column `points` may say
FAIR, STRONG, WEAK, UNDECIDED = "fair", "strong", "weak", "undecided"
PLAIN = "plain"  # the flag of a card whose power adds nothing that can be measured
_MOST_COSTS = 31
_FEWEST_YARDSTICKS = 3
_SMOOTHING = 1.2  # the standard deviation, in cost, of the weights with which neighbouring costs are pooled
_ALL_GAMES, _USUAL_GAMES = (
    3_000_000,
    (8_000, 30_000),
)  # unless a number is asked for: in all, and at each cost

Named = Mapping[str, Card]  # by their names under the rules


@dataclass(frozen=True)
class Judging:
    """How the figures of a run are to be read."""

    aim: str
    is_rate: bool
    confidence: float
    margin: float

    def estimate(self, figure: Measured) -> Estimate:
        return figure.difference(self.confidence, self.is_rate)

    def rows(self, about: Mapping[str, Any], figures: Mapping[str, Measured], **more: Any) -> Rows:
        return [
            {**about, "metric": name, **columns(self.estimate(each)), **more}
            for name, each in figures.items()
        ]


def _flag(surplus: Estimate, tolerance: float) -> str:
    if abs(surplus.estimate) <= tolerance:
        return FAIR if surplus.high - surplus.low <= 4 * tolerance else UNDECIDED
    return STRONG if surplus.low > 0 else WEAK if surplus.high < 0 else UNDECIDED


def _weighted(figures: Sequence[Measured], weights: Any) -> Measured:
    return reduce(add, (each * float(weight) for each, weight in zip(figures, weights, strict=True)))


class _Costing:
    """The rules with one card at another cost."""

    def __init__(self, plan: Plan, intervention: Intervention, cards: Named, costs: object) -> None:
        if not intervention.cost_column:
            raise InputError(f"a card of {plan.game.title} has no one column for its cost. Use `sweep`.")
        if not cards:
            raise InputError("name the cards to price with --only.")
        self._plan, self._intervention, self._base = plan, intervention, plan.variants[0]
        listed = read_values([costs] if isinstance(costs, int) else costs, _MOST_COSTS)
        if not 1 <= len(listed) <= _MOST_COSTS:
            raise InputError(f"give 1 to {_MOST_COSTS} costs, as in 1..7 or 2,4,6.")
        first, column = next(iter(cards.values())), intervention.points_column
        self._costs = sorted({self._at(first, each)[1] for each in listed})
        costing = plan.game.card_files[intervention.file].columns[intervention.cost_column]
        self.highest_cost = costing.high if isinstance(costing, WholeNumber) else self._costs[-1]
        self.fixed_points = {
            name: int(intervention.cost(card))
            for name, card in cards.items()
            if column and card[column] is None
        }

    def _at(self, card: Card, cost: object) -> tuple[Ruleset, int]:
        return with_setting(self._base.ruleset, f"{card['name']}.{self._intervention.cost_column}", cost)

    def _series(self, name: str) -> list[str]:
        """Where points follow the cost, a dearer card also scores more. So it is measured with its points fixed too."""
        return [AS_COST, FIXED] if name in self.fixed_points else [FIXED]

    def _given(self, name: str, card: Card, cost: int, points: str) -> Variant:
        ruleset, label = self._at(card, cost)[0], f"{name}.{self._intervention.cost_column}={cost}"
        if points == FIXED and self.fixed_points.get(name, cost) != cost:
            column = self._intervention.points_column
            ruleset, _ = with_setting(ruleset, f"{card['name']}.{column}", self.fixed_points[name])
            label += f":{name}.{column}={self.fixed_points[name]}"
        return Variant(label, ruleset, self._base.scripts, card=number_of(ruleset, self._intervention, card))


class LinePricing(_Costing):
    def __init__(self, plan: Plan, intervention: Intervention, cards: Named, costs: object) -> None:
        super().__init__(plan, intervention, cards, costs)
        self._prices = [
            (name, cost, points) for name in cards for points in self._series(name) for cost in self._costs
        ]
        given = [self._given(name, cards[name], cost, points) for name, cost, points in self._prices]
        self.variants = [
            each for one in given for each in (Variant(one.label, one.ruleset, one.scripts), one)
        ]

    def tables(
        self, roster: Roster, deals: int, line: Line, judging: Judging
    ) -> tuple[dict[str, Rows], float]:
        """Return the tolerance too. These have the deals of the line's cards, so that errors can be combined."""
        plan = roster.trained(replace(self._plan, variants=self.variants), path=self.variants)
        work, tolerance = (
            BlockSums(plan, range(deals), only=judging.aim),
            max(judging.margin, line.usual_miss),
        )
        found, rows = results(work, roster.runner.run(work), deals), []
        for (name, cost, points), without, given in zip(self._prices, found[::2], found[1::2], strict=True):
            worth, plain = given - without, line.at(cost)
            figures = {"worth": worth, "plain_worth": plain, "beyond_cost": worth - plain}
            flag = _flag(judging.estimate(worth - plain), tolerance)
            rows += judging.rows({"card": name, "cost": cost, "points": points}, figures, flag=flag)
        return {"prices": rows}, tolerance


@dataclass(frozen=True)
class _Curve:
    """What a card gives at each cost, and what its plain twin gives there."""

    given: Mapping[int, Measured]
    twin: Mapping[int, Measured]

    def power(self, cost: int) -> Measured:
        """A line through the nearby costs is far less noisy than one of them alone."""
        away = np.array(list(self.given), float) - cost
        weights = np.exp(-0.5 * (away / _SMOOTHING) ** 2)
        design = np.column_stack([np.ones(len(away)), away]) * np.sqrt(weights)[:, None]
        powers = [self.given[each] - self.twin[each] for each in self.given]
        return _weighted(powers, np.linalg.pinv(design)[0] * np.sqrt(weights))

    @property
    def mean_power(self) -> Measured:
        return reduce(add, (self.given[each] - self.twin[each] for each in self.given)) * (
            1 / len(self.given)
        )


class TwinPricing(_Costing):
    """The twin keeps the card's name, so that the players treat the two alike but for the power."""

    def __init__(
        self, plan: Plan, intervention: Intervention, cards: Named, costs: object, in_play: Named
    ) -> None:
        super().__init__(plan, intervention, cards, costs)
        self._cards, self._in_play, self._yardsticks = (
            cards,
            in_play,
            own_specials(self._base.ruleset, intervention, in_play),
        )
        if len(self._yardsticks) < _FEWEST_YARDSTICKS:
            raise InputError(
                f"a power is priced beside the deck's own special cards, and it has only {len(self._yardsticks)}. "
                f"Add your cards to a deck that has {_FEWEST_YARDSTICKS} or more, as in --rules standard:add=FILE."
            )
        self._variants: dict[
            str, dict[tuple[str | None, int], Variant]
        ] = {}  # by points, or None for the twin
        for name, card in {**self._yardsticks, **cards}.items():
            own = self._variants[name] = {}
            for cost in self._costs_of(name):
                own[None, cost] = self._twin(name, card, cost)
                for points in (
                    self._series(name) if name in cards and cost in self._costs else self._series(name)[:1]
                ):
                    own[points, cost] = self._given(name, card, cost, points)

    def _costs_of(self, name: str) -> list[int]:
        """A yardstick is also tried at one more and one less, which steadies its figure."""
        own = int(self._intervention.cost(self._in_play[name]))
        near = range(max(own - 1, 0), min(own + 1, self.highest_cost) + 1) if name in self._yardsticks else ()
        return sorted({*near, *(self._costs if name in self._cards else ())})

    def _twin(self, name: str, card: Card, cost: int) -> Variant:
        ruleset = self._at(card, cost)[0]
        for column, value in self._intervention.plain_cells.items():
            ruleset = ruleset.with_cell(Edit(card["name"], self._intervention.file, column), value)
        number = number_of(ruleset, self._intervention, card)
        return Variant(f"plain {name} at {cost}", ruleset, self._base.scripts, card=number)

    @property
    def variants(self) -> list[Variant]:
        return [variant for own in self._variants.values() for variant in own.values()]

    @property
    def lessons(self) -> list[list[Variant]]:
        """What the learners practise, by card."""
        return [list(own.values()) for own in self._variants.values()]

    @property
    def usual_games(self) -> int:
        return int(np.clip(round(_ALL_GAMES / len(self.variants), -3), *_USUAL_GAMES))

    def tables(
        self, runner: Runner, trained: Sequence[Variant], deals: int, usual: Measured, judging: Judging
    ) -> tuple[dict[str, Rows], float]:
        """Return the tolerance too. `trained` stands for `variants`, and `usual` is the result with no card given."""
        curves = dict(self._curves(runner, iter(trained), deals, usual, judging.aim))
        cost_of = {name: int(self._intervention.cost(card)) for name, card in self._yardsticks.items()}
        powers = {name: curves[name, self._series(name)[0]].power(cost) for name, cost in cost_of.items()}
        rate = reduce(add, powers.values()) * (1 / max(sum(cost_of.values()), 1))
        misses = [powers[name].value - rate.value * cost for name, cost in cost_of.items()]
        scale = _Scale(judging, rate, max(judging.margin, usual_miss(misses)) / 2, cost_of, powers)
        tables: dict[str, Rows] = {"prices": [], "fair_costs": [], "yardsticks": []}
        for name in self._cards:
            for points in self._series(name):
                tables["prices"] += scale.price_rows(name, points, curves[name, points], self._costs)
            own = int(self._intervention.cost(self._cards[name]))
            tables["fair_costs"] += scale.answer_rows(
                name, own, curves[name, self._series(name)[0]], self._costs
            )
        for name, cost in cost_of.items():
            tables["yardsticks"] += scale.yardstick_rows(name, curves[name, self._series(name)[0]], cost)
        return tables, scale.tolerance

    def _curves(
        self, runner: Runner, trained: Iterator[Variant], deals: int, usual: Measured, aim: str
    ) -> Iterator[tuple[tuple[str, str], _Curve]]:
        for name, own in self._variants.items():
            work = BlockSums(
                replace(self._plan, variants=[next(trained) for _ in own]), range(deals), only=aim
            )
            worths = dict(
                zip(own, (each - usual for each in results(work, runner.run(work), deals)), strict=True)
            )
            by_points = {
                points: {cost: worth for (each, cost), worth in worths.items() if each == points}
                for points in (None, *self._series(name))
            }
            yield from (
                ((name, points), _Curve(by_points[points], by_points[None])) for points in self._series(name)
            )


@dataclass(frozen=True)
class _Scale:
    """What the game's own special cards give for their cost."""

    judging: Judging
    rate: Measured  # for each unit of cost
    tolerance: float
    costs: Mapping[str, int]
    powers: Mapping[str, Measured]

    def _surplus(self, curve: _Curve, cost: int) -> Measured:
        return curve.power(cost) - self.rate * cost

    def _is_plain(self, curve: _Curve) -> bool:
        mean = self.judging.estimate(curve.mean_power)
        return mean.low <= 0 <= mean.high and (
            mean.high - mean.low <= 2 * self.judging.margin or not mean.estimate
        )

    def _flags(self, curve: _Curve, costs: Sequence[int]) -> tuple[dict[int, str], int]:
        """Return each cost's flag, and the fairest cost. A dearer card is never the better bargain."""
        surpluses = [self.judging.estimate(self._surplus(curve, cost)) for cost in costs]
        falling = isotonic_regression([each.estimate for each in surpluses], increasing=False).x
        best = int(np.abs(falling).argmin())
        if self._is_plain(curve):
            return dict.fromkeys(costs, FAIR), costs[best]
        flags = [
            _flag(replace(each, estimate=value, low=each.low + shift, high=each.high + shift), self.tolerance)
            for each, value in zip(surpluses, falling, strict=True)
            for shift in [value - each.estimate]
        ]
        if (
            STRONG in flags[:1] and WEAK in flags[-1:]
        ):  # it is fair somewhere, and a cost must be a whole number
            flags[best] = FAIR
        return dict(zip(costs, flags, strict=True)), costs[best]

    def price_rows(self, name: str, points: str, curve: _Curve, costs: Sequence[int]) -> Rows:
        flags, rows = self._flags(curve, costs)[0], []
        for cost in costs:
            figures = {
                "worth": curve.given[cost],
                "plain_worth": curve.twin[cost],
                "power": curve.power(cost),
                "usual_power": self.rate * cost,
                "beyond_cost": self._surplus(curve, cost),
            }
            rows += self.judging.rows(
                {"card": name, "cost": cost, "points": points}, figures, flag=flags[cost]
            )
        return rows

    def answer_rows(self, name: str, own_cost: int, curve: _Curve, costs: Sequence[int]) -> Rows:
        flags, best = self._flags(curve, costs)
        fair, is_plain = [cost for cost in costs if flags[cost] == FAIR], self._is_plain(curve)
        power = curve.mean_power if is_plain else curve.power(best)
        others = [each for each in self.costs if each != name]
        like = min(
            others,
            key=lambda each: (
                abs(self.powers[each].value - power.value) + self.rate.value * abs(self.costs[each] - best)
            ),
        )
        answer = {
            "price": None if is_plain or not fair else min(max(best, fair[0]), fair[-1]),
            "lowest": min(fair, default=None),
            "highest": max(fair, default=None),
            "flag": PLAIN if is_plain else FAIR if fair else flags[best],
            "like": None if is_plain else like,
        }
        return self.judging.rows({"card": name, "cost": own_cost}, {"power": power}, **answer)

    def yardstick_rows(self, name: str, curve: _Curve, cost: int) -> Rows:
        """It is flagged only if it is fair at no cost within one of its own."""
        flags = set(self._flags(curve, [each for each in curve.given if abs(each - cost) <= 1])[0].values())
        flag = flags.pop() if flags in ({STRONG}, {WEAK}) else FAIR if FAIR in flags else UNDECIDED
        return self.judging.rows({"card": name, "cost": cost}, {"power": self.powers[name]}, flag=flag)


def own_specials(ruleset: Ruleset, intervention: Intervention, in_play: Named) -> dict[str, Card]:
    """Return the game's own special cards or, in a deck that has too few of them, all of its special cards."""
    special = {name: card for name, card in in_play.items() if not intervention.is_plain(card)}
    own = {name: card for name, card in special.items() if not ruleset.is_new(intervention.file, card)}
    return own if len(own) >= _FEWEST_YARDSTICKS else special
