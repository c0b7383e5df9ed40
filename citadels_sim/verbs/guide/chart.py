"""The chart of a guide: how often its rules choose each action that is on offer, by one feature of the position."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from citadels_sim.engine.play import BLOCKS
from citadels_sim.engine.rules import Ruleset
from citadels_sim.runner.estimates import Rows, columns
from citadels_sim.stats.blocks import Measured
from citadels_sim.verbs.guide.examples import Examples
from citadels_sim.verbs.guide.rules import GuideRule, phrase_of

CHOSEN = "chosen"
_MOST_ACTIONS, _MOST_CASES, _FEWEST_OFFERS = 10, 5, 30
_EVERY_CASE = "always"


def chart_rows(
    ruleset: Ruleset, decision: str, rules: Sequence[GuideRule], examples: Examples, confidence: float
) -> Rows:
    shares = _shares(rules, examples)
    seen, offers = np.unique(examples.actions[examples.legal], return_counts=True)
    actions = np.sort(seen[np.argsort(-offers, kind="stable")[:_MOST_ACTIONS]])
    offered = np.array([(examples.legal & (examples.actions == each)).any(0) for each in actions])
    chosen = np.array([(shares * (examples.actions == each)).sum(0) for each in actions])

    def explained(feature: str) -> float:
        cases = (rows for _, rows in _cases(examples, feature))
        return sum(
            float((chosen[:, rows].sum(1) ** 2 / np.maximum(offered[:, rows].sum(1), 1)).sum())
            for rows in cases
        )

    numbers = [
        test.feature
        for rule in rules
        for test in rule.when
        if not ruleset.game.features[test.feature].is_truth
    ]
    feature = max(dict.fromkeys(numbers), key=explained, default="")
    situation = phrase_of(ruleset.game, feature).replace("{}", "…").replace("(s)", "s") if feature else ""
    rows: Rows = []
    for case, within in _cases(examples, feature):
        for action, taken, offers in zip(actions.tolist(), chosen, offered, strict=True):
            totals, counts = (np.bincount(examples.blocks, each * within, BLOCKS) for each in (taken, offers))
            if counts.sum() >= _FEWEST_OFFERS:
                name = ruleset.vocabularies[examples.kind].names[action]
                estimate = Measured.ratio(totals, counts, counts.sum()).rate(confidence)
                rows.append(
                    {
                        "decision": decision,
                        "situation": situation,
                        "case": case,
                        "action": name,
                        "metric": CHOSEN,
                    }
                    | columns(estimate)
                )
    return rows


def _shares(rules: Sequence[GuideRule], examples: Examples) -> Any:
    chosen = examples.legal
    for rule in reversed(rules):
        own = examples.preferred(rule) & examples.holds(rule.when)
        chosen = np.where(own.any(0), own, chosen)
    return chosen / chosen.sum(0)


def _cases(examples: Examples, feature: str) -> Iterator[tuple[str, Any]]:
    """Cut the feature's values into ranges of about equal frequency, and yield the examples in each."""
    if not feature:
        yield _EVERY_CASE, np.ones(len(examples.blocks), bool)
        return
    values = examples.of_position[feature]
    starts = np.unique(np.quantile(values, np.arange(_MOST_CASES) / _MOST_CASES, method="lower")).tolist()
    starts += (
        values[values > starts[0]].min(keepdims=True, initial=np.inf).tolist() if len(starts) == 1 else []
    )
    for low, above in pairwise([*filter(np.isfinite, starts), np.inf]):
        within = (values >= low) & (values < above)
        high = values[within].max()
        label = (
            f"{low:.3g}"
            if low == high
            else f"{low:.3g} or more"
            if above == np.inf
            else f"{low:.3g} to {high:.3g}"
        )
        yield label.replace("-", "−"), within
