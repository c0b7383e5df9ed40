"""The chart of a guide: how often its rules take each sort of action on offer, by one feature of the position."""

import math
from collections.abc import Sequence
from itertools import pairwise, product
from typing import Any

import numpy as np

from citadels_sim.engine.play import BLOCKS
from citadels_sim.engine.rules import Ruleset
from citadels_sim.runner.estimates import Rows, columns
from citadels_sim.stats.blocks import Measured
from citadels_sim.verbs.guide.examples import Examples
from citadels_sim.verbs.guide.rules import OUT_OF_REACH, GuideRule, Test
from citadels_sim.verbs.guide.wording import action_words, clause, with_amount

CHOSEN = "chosen"
_MOST_ACTIONS, _MOST_CASES, _FEWEST_OFFERS = 10, 5, 30
_EVERY_CASE = "always"

Groups = dict[str, Any]  # which actions, or which examples, go by each label


class Chart:
    """Of the names and features that the rules read, it goes by the two that explain most of their choices."""

    def __init__(
        self, ruleset: Ruleset, decision: str, rules: Sequence[GuideRule], examples: Examples
    ) -> None:
        self._ruleset, self._decision, self._examples = ruleset, decision, examples
        chosen = examples.chosen(rules)
        self._shares = chosen / chosen.sum(0)
        read = dict.fromkeys(name for rule in rules for name in rule.features)
        sorts = [self._by_feature(name) for name in read if name in examples.of_action]
        if any(rule.names for rule in rules):
            sorts = [self._by_name()]
        situations = [self._cases(name, rules) for name in read if name in examples.of_position]
        situations = situations or [("", {_EVERY_CASE: np.ones(len(examples.blocks), bool)})]
        self._sorts, (self._situation, self._within) = max(
            product(sorts, situations), key=lambda pair: self._explained(pair[0], pair[1][1])
        )

    def _explained(self, sorts: Groups, cases: Groups) -> float:
        cells = (sort & case for sort, case in product(sorts.values(), cases.values()))
        return sum(float(self._shares[cell].sum() ** 2 / max(cell.sum(), 1)) for cell in cells)

    def _by_name(self) -> Groups:
        examples = self._examples
        names = self._ruleset.vocabularies[examples.kind].names
        seen, offers = np.unique(examples.actions[examples.legal], return_counts=True)
        commonest = np.sort(seen[np.argsort(-offers, kind="stable")[:_MOST_ACTIONS]])
        return {names[each]: examples.legal & (examples.actions == each) for each in commonest.tolist()}

    def _by_feature(self, name: str) -> Groups:
        values, cards = self._examples.of_action[name], self._examples.cards
        return {
            action_words(self._ruleset, self._decision, test): cards & test.passes(values)
            for test in _ranges(name, values[cards])
        }

    def _cases(self, name: str, rules: Sequence[GuideRule]) -> tuple[str, Groups]:
        game, values = self._ruleset.game, self._examples.of_position[name]
        ranges = _ranges(name, values, [test for rule in rules for test in rule.when if test.feature == name])
        if game.features[name].is_truth:
            return "", {clause(game, test): test.passes(values) for test in ranges}
        return with_amount(game, name, "…"), {_label(test): test.passes(values) for test in ranges}

    def rows(self, confidence: float) -> Rows:
        rows: Rows = []
        for (case, within), (action, sort) in product(self._within.items(), self._sorts.items()):
            totals, counts = (
                np.bincount(self._examples.blocks, each * within, BLOCKS)
                for each in ((self._shares * sort).sum(0), sort.any(0))
            )
            if counts.sum() >= _FEWEST_OFFERS:
                keys = {
                    "decision": self._decision,
                    "situation": self._situation,
                    "case": case,
                    "action": action,
                }
                estimate = Measured.ratio(totals, counts, counts.sum()).rate(confidence)
                rows.append(keys | {"metric": CHOSEN} | columns(estimate))
        return rows


def _ranges(name: str, values: Any, tests: Sequence[Test] = ()) -> list[Test]:
    """Give each value a range of its own or, if there are many, cut them at the tests and by frequency."""
    top = OUT_OF_REACH - 1 if values.max(initial=0) == OUT_OF_REACH else math.inf
    values = values[values <= top]
    starts = np.unique(values).tolist()
    if len(starts) <= _MOST_CASES:
        return [Test(name, each, each) for each in starts]
    edges = {each for test in tests for each in (test.low, test.high + 1) if starts[0] < each <= starts[-1]}
    parts = max(_MOST_CASES - len(edges), 1)
    starts = np.unique([*np.quantile(values, np.arange(parts) / parts, method="lower"), *edges]).tolist()
    return [Test(name, low, above - 1) for low, above in pairwise([*starts, top + 1])]


def _label(test: Test) -> str:
    if test.low == test.high:
        told = f"{test.low:.0f}"
    else:
        told = f"{test.low:.0f} " + ("or more" if test.high >= OUT_OF_REACH - 1 else f"to {test.high:.0f}")
    return told.replace("-", "−")
