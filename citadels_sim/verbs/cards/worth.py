"""What a card is worth and what its cost predicts, and what a character is worth."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from operator import add
from typing import Any

import numpy as np

from citadels_sim.engine.cards import Card
from citadels_sim.engine.observers import Draft, Intervention
from citadels_sim.engine.rules import Ruleset
from citadels_sim.inputs.documents import Place
from citadels_sim.jit.bits import lowest
from citadels_sim.runner.deals import BlockSums
from citadels_sim.runner.estimates import Rows, columns
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.work import Part
from citadels_sim.stats.blocks import Measured
from citadels_sim.stats.multiplicity import holm
from citadels_sim.stats.ratios import Estimate
from citadels_sim.strategies.scripts import Rule
from citadels_sim.training.roster import Roster


def number_of(ruleset: Ruleset, intervention: Intervention, card: Card) -> int:
    return lowest(ruleset.vocabularies[intervention.kind].words[card["name"]])


def results(work: BlockSums, part: Part, deals: int) -> list[Measured]:
    """Return what the first player gets under each variant."""
    return [work.measured(part, number, deals) for number in range(len(work.plan.variants))]


class Line:
    """A linear fit of worth on cost. It leaves out outliers, which would distort it."""

    def __init__(self, worths: Sequence[Measured], costs: Sequence[float]) -> None:
        self._worths, self._centre, fitted = worths, np.mean(costs), list(range(len(costs)))
        self._design = np.column_stack([np.ones(len(costs)), np.subtract(costs, self._centre)])
        self._values = np.array([each.value for each in worths])
        while len(fitted) > 0.75 * len(costs) + 1 and (outlier := self._outlier(fitted)) is not None:
            fitted.remove(outlier)
        self._fitted, self._inverse = fitted, np.linalg.pinv(self._design[fitted])
        self.usual_miss = usual_miss(self._misses(fitted))

    def _misses(self, fitted: Sequence[int]) -> Any:
        line = np.linalg.pinv(self._design[fitted]) @ self._values[fitted]
        return np.abs(self._values - self._design @ line)

    def _outlier(self, fitted: list[int]) -> int | None:
        """A card at an extreme cost can pull the line to itself, so each is also tried against the others' line."""
        misses = self._misses(fitted)
        if misses[fitted].max() > 3 * usual_miss(misses):
            return fitted[int(misses[fitted].argmax())]
        without = {each: self._misses([other for other in fitted if other != each]) for each in fitted}
        hidden = [
            each
            for each, found in without.items()
            if found[each] > max(3.5 * usual_miss(found), 2 * misses[each])
        ]
        return max(hidden, key=lambda each: without[each][each], default=None)

    def at(self, cost: float) -> Measured:
        weights = np.array([1, cost - self._centre]) @ self._inverse
        return reduce(
            add,
            (self._worths[each] * float(weight) for each, weight in zip(self._fitted, weights, strict=True)),
        )


def usual_miss(misses: Any) -> float:
    """Estimate the residuals' standard deviation from their median size, so that a few outliers do not count."""
    return 1.48 * float(np.median(np.abs(misses)))


def flags(surpluses: list[Estimate], is_used: list[bool], far: float, confidence: float) -> list[str]:
    """Flag each card whose residual is significant, and larger than `far`.

    An unused card says more about the players than about the card, so it is never called weak.
    """

    def flag(surplus: Estimate, p_adjusted: float, used: bool) -> str:
        is_far = p_adjusted < 1 - confidence and abs(surplus.estimate) > far
        if is_far and surplus.estimate > 0:
            return "strong"
        return "unused" if not used else "weak" if is_far else ""

    return list(map(flag, surpluses, holm([each.p_value for each in surpluses]), is_used))


# What each character of a draft is worth to a player who always takes it, against one who never does.


def characters_in(ruleset: Ruleset, draft: Draft | None) -> list[str]:
    return (
        list(ruleset.vocabularies[ruleset.game.questions[draft.decision].kind].names.values())
        if draft
        else []
    )


def character_rows(
    plan: Plan,
    draft: Draft,
    names: Sequence[str],
    roster: Roster,
    deals: int,
    usual: Measured,
    aim: str,
    confidence: float,
) -> Rows:
    """`usual` is what the first player gets on the same deals, by picking freely."""
    base = plan.variants[0]
    decision = next(name for name, each in plan.game.decisions.items() if each == draft.decision)

    def bound(name: str, avoids: bool) -> Variant:
        first, rules = base.scripts[0], {decision: (Rule(Place(name), (name,), avoids=avoids),)}
        player = replace(first, parent=first, rules=rules, policy=None, built_in=None)
        return Variant(f"{'never' if avoids else 'always'} {name}", base.ruleset, [player, *base.scripts[1:]])

    variants = [bound(name, avoids) for name in names for avoids in (False, True)]
    work = BlockSums(roster.trained(replace(plan, variants=variants)), range(deals), only=aim)
    found, is_rate = results(work, roster.runner.run(work), deals), plan.game.metrics.by_name[aim].is_rate
    return [
        {"character": name, "metric": metric, **columns(each.difference(confidence, is_rate))}
        for name, always, never in zip(names, found[::2], found[1::2], strict=True)
        for metric, each in (("worth", always - never), ("always", always - usual), ("never", never - usual))
    ]
