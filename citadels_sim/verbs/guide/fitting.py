"""The search for a short list of rules for each decision that loses little against a teacher.

This is a decision list (Rivest, 1987) with a cost for each action. Rules are added greedily, wherever one saves most,
and then each is taken out and replaced by the best that can stand in.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from citadels_sim.verbs.guide.examples import NOT_APPLYING, Examples
from citadels_sim.verbs.guide.rules import MOST_RULES, MOST_TESTS, Guide, Rule, Test

_RULES = MOST_RULES + 5  # real games will show which to drop
_MOST_NAMES = 8  # in one rule
_BEAM = 48
_FOR_EACH_TEST = 0.92  # a rule with one more test must save that much more
_LEAST_SAVING = 0.0005  # for a rule or a name, as a share of what random play loses in all


@dataclass(frozen=True)
class _Step:
    saving: float
    rules: list[Rule]


class _List:
    """The search for one decision."""

    def __init__(self, examples: Examples, least: float) -> None:
        self._examples, self._least = examples, least
        self._tests: list[Test | None] = [None, *examples.tests]
        self._passing = np.array([examples.holds([each] if each else []) for each in self._tests], np.float32)
        self._losses = np.array([examples.losses(each) for each in examples.choices], np.int8).reshape(
            -1, len(examples.blocks)
        )

    def _outcome(self, rules: list[Rule]) -> tuple[Any, Any]:
        """Return the loss in each example, and the place of the rule that decides it."""
        losses, places = self._examples.at_random, np.full(len(self._examples.blocks), len(rules))
        for place in reversed(range(len(rules))):
            own = self._examples.losses(rules[place])
            losses, places = (
                np.where(own == NOT_APPLYING, losses, own),
                np.where(own == NOT_APPLYING, places, place),
            )
        return losses, places

    def loss(self, rules: list[Rule]) -> float:
        return float(self._outcome(rules)[0].sum() * self._examples.weight)

    def with_one_more(self, rules: list[Rule]) -> _Step:
        if not len(self._losses):
            return _Step(0, rules)
        losses, places = self._outcome(rules)
        savings = np.where(self._losses == NOT_APPLYING, 0, losses.astype(np.int8) - self._losses).astype(
            np.float32
        )
        starts = self._promising(savings, places, len(rules))
        reached = np.array([savings[choice] * (places >= place) for place, choice, _ in starts])
        tests = np.zeros((MOST_TESTS, len(starts)), int)
        tests[0] = [test for *_, test in starts]
        for slot in [*range(1, MOST_TESTS), *range(MOST_TESTS)]:  # find the best test, given the others
            others = self._passing[np.delete(tests, slot, 0)].prod(0)
            merits = ((reached * others) @ self._passing.T).astype(float)
            merits[:, 1:] *= _FOR_EACH_TEST
            tests[slot] = merits.argmax(1)
        best = int((merits.max(1) * _FOR_EACH_TEST ** (tests[:-1] > 0).sum(0)).argmax())
        when = tuple(filter(None, (self._tests[each] for each in np.unique(tests[:, best]))))
        place, choice, _ = starts[best]
        longer = self.with_longer_lists(
            [*rules[:place], replace(self._examples.choices[choice], when=when), *rules[place:]]
        )
        return _Step(self.loss(rules) - self.loss(longer), longer)

    def _promising(self, savings: Any, places: Any, length: int) -> list[tuple[int, int, int]]:
        """Return some places, choices and first tests. Harm counts half, since a further test may avoid it."""
        hopes = np.maximum(2 * savings, savings)
        total, by_place = np.zeros((len(savings), len(self._tests)), np.float32), []
        for place in reversed(range(length + 1)):
            total = total + hopes[:, places == place] @ self._passing[:, places == place].T
            by_place.append(total)
        merits = np.array(by_place)
        firsts = np.argsort(-merits.max(2), None, kind="stable")[:_BEAM]
        return [
            (length - int(back), int(choice), int(merits[back, choice].argmax()))
            for back, choice in zip(*np.unravel_index(firsts, merits.shape[:2]), strict=True)
        ]

    def with_longer_lists(self, rules: list[Rule]) -> list[Rule]:
        """Add names to the priority lists, for as long as each saves enough."""
        for place, rule in enumerate(rules):
            while rule.names and not rule.only and (longer := self._with_a_name(rules, place)):
                rules = [*rules[:place], rule := longer, *rules[place + 1 :]]
        return rules

    def _with_a_name(self, rules: list[Rule], place: int) -> Rule | None:
        rule, names = rules[place], self._examples.names
        singly = [replace(rule, names=(name,)) for name in rule.names]
        losses, places = self._outcome([*rules[:place], *singly, *rules[place + 1 :]])
        own = self._losses[: len(names)]
        savings = np.where(own == NOT_APPLYING, 0, losses.astype(np.int8) - own) * self._examples.holds(
            rule.when
        )
        by_slot = np.array(
            [savings[:, places >= place + slot].sum(1) for slot in reversed(range(len(singly) + 1))]
        )
        by_slot[:, [names.index(name) for name in rule.names]] = 0
        back, name = np.unravel_index(by_slot.argmax(), by_slot.shape)
        if by_slot.max() * self._examples.weight <= self._least or len(rule.names) == _MOST_NAMES:
            return None
        slot = len(singly) - back
        return replace(rule, names=(*rule.names[:slot], names[name], *rule.names[slot:]))

    def refitted(self, rules: list[Rule]) -> list[Rule]:
        for rule in list(rules):
            if rule in rules:
                other = self.with_one_more([each for each in rules if each != rule]).rules
                rules = other if self.loss(other) < self.loss(rules) else rules
        return rules


def fit(examples: Mapping[str, Examples], report: Callable[[], None]) -> Guide:
    least = _LEAST_SAVING * sum(each.at_random.sum() * each.weight for each in examples.values())
    lists = {decision: _List(each, least) for decision, each in examples.items()}
    guide: dict[str, list[Rule]] = {decision: [] for decision in lists}
    steps = {decision: each.with_one_more([]) for decision, each in lists.items()}
    for _ in range(_RULES if steps else 0):
        decision = max(steps, key=lambda each: steps[each].saving)
        if steps[decision].saving <= least:
            break
        guide[decision] = steps[decision].rules
        steps[decision] = lists[decision].with_one_more(guide[decision])
        report()
    return {decision: lists[decision].refitted(rules) for decision, rules in guide.items() if rules}
