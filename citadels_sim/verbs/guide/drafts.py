"""The drafting of a guide's rules from a teacher's examples.

This is a decision list (Rivest, 1987) with a cost for each action. Rules are added greedily, wherever one saves most,
and then each is taken out and replaced by the best that can stand in.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from citadels_sim.verbs.guide.examples import NOT_APPLYING, Examples
from citadels_sim.verbs.guide.rules import (
    MOST_ADVICE,
    MOST_COMMON_SENSE,
    MOST_CRITERIA,
    MOST_TESTS,
    Guide,
    GuideRule,
    Test,
)

_RULES = MOST_ADVICE + MOST_COMMON_SENSE + 8  # real games will show which to drop
_BEAM = 48
_FOR_EACH_CRITERION = 0.88  # a rule with one more must save that much more
_LEAST_SAVING = 0.0005  # for a rule or a name, as a share of what random play loses in all


@dataclass(frozen=True)
class Idea:
    """A rule to put in a decision's list."""

    merit: float  # about what it saves, less an allowance for its length
    place: int
    rule: GuideRule


@dataclass(frozen=True)
class _Step:
    saving: float
    rules: list[GuideRule]


class Drafter:
    """The search for one decision."""

    def __init__(self, examples: Examples, least: float) -> None:
        self.examples, self._least = examples, least
        self._tests: list[Test | None] = [None, *examples.tests]
        self._passing = np.array([examples.holds([each] if each else []) for each in self._tests], np.float32)
        self._losses = self._losses_of(examples.choices)
        self._criteria = np.array([each.criteria for each in examples.choices], int)

    def _losses_of(self, rules: Sequence[GuideRule]) -> Any:
        found = np.array([self.examples.losses(each) for each in rules], np.int8)
        return found.reshape(-1, len(self.examples.blocks))

    def _outcome(self, rules: Sequence[GuideRule]) -> tuple[Any, Any]:
        """Return the loss in each example, and the place of the rule that decides it, as if nothing were avoided."""
        losses, places = self.examples.at_random, np.full(len(self.examples.blocks), len(rules))
        for place in reversed(range(len(rules))):
            if not rules[place].avoids:
                own = self.examples.losses(rules[place])
                losses = np.where(own == NOT_APPLYING, losses, own)
                places = np.where(own == NOT_APPLYING, places, place)
        return losses, places

    def _loss(self, rules: Sequence[GuideRule]) -> float:
        return float(self._outcome(rules)[0].sum() * self.examples.weight)

    def additions(self, rules: Sequence[GuideRule]) -> list[Idea]:
        """Return some rules that would choose more as the teacher does, the best first."""
        if not len(self._losses):
            return []
        losses, places = self._outcome(rules)
        savings = ((losses.astype(np.int8) - self._losses) * (self._losses != NOT_APPLYING)).astype(
            np.float32
        )
        starts = self._promising(savings, places, len(rules))
        reached = np.array([savings[choice] * (places >= place) for place, choice, _ in starts])
        criteria = self._criteria[[choice for _, choice, _ in starts]]
        tests = np.zeros((MOST_TESTS, len(starts)), int)
        tests[0] = [test for *_, test in starts]
        for slot in [*range(1, MOST_TESTS), *range(MOST_TESTS)]:  # find the best test, given the others
            others = self._passing[np.delete(tests, slot, 0)].prod(0)
            merits = ((reached * others) @ self._passing.T).astype(float)
            merits[:, 1:] *= _FOR_EACH_CRITERION
            merits[criteria + slot >= MOST_CRITERIA, 1:] = -np.inf
            tests[slot] = merits.argmax(1)
        scale = self.examples.weight * _FOR_EACH_CRITERION ** (criteria + (tests[:-1] > 0).sum(0))
        first = sum(rule.avoids for rule in rules)  # a reader meets what is forbidden before anything else
        ideas = [
            Idea(merit, max(place, first), replace(self.examples.choices[choice], when=self._when(own)))
            for (place, choice, _), own, merit in zip(starts, tests.T, merits.max(1) * scale, strict=True)
        ]
        return sorted(ideas, key=lambda each: -each.merit)

    def _when(self, tests: Any) -> tuple[Test, ...]:
        return tuple(filter(None, (self._tests[each] for each in np.unique(tests))))

    def _promising(self, savings: Any, places: Any, length: int) -> list[tuple[int, int, int]]:
        """Return some places, choices and first tests. Harm counts half, since a further test may avoid it."""
        hopes = np.maximum(2 * savings, savings)
        total, by_place = np.zeros((len(savings), len(self._tests)), np.float32), []
        for place in reversed(range(length + 1)):
            total = total + hopes[:, places == place] @ self._passing[:, places == place].T
            by_place.append(total)
        merits = np.array(by_place)
        shortest_first = merits.max(2) * _FOR_EACH_CRITERION ** (2 * self._criteria)
        firsts = np.argsort(-shortest_first, None, kind="stable")[:_BEAM]
        return [
            (length - int(back), int(choice), int(merits[back, choice].argmax()))
            for back, choice in zip(*np.unravel_index(firsts, merits.shape[:2]), strict=True)
        ]

    def prohibitions(self, rules: Sequence[GuideRule]) -> list[Idea]:
        """Return rules that strike out actions which the list takes and the teacher does not, the best first."""
        examples, ideas = self.examples, []
        before = examples.mean_loss(examples.chosen(rules))
        for described in examples.descriptions:
            rule = replace(described, avoids=True)
            savings = before - examples.mean_loss(examples.chosen([rule, *rules]))
            merits = (self._passing @ savings.astype(np.float32)).astype(float) * examples.weight
            merits *= _FOR_EACH_CRITERION**rule.criteria
            merits[1:] *= _FOR_EACH_CRITERION**2
            ideas.append(Idea(merits.max(), 0, replace(rule, when=self._when([merits.argmax()]))))
        return sorted(ideas, key=lambda each: -each.merit)

    def with_one_more(self, rules: list[GuideRule]) -> _Step:
        for idea in self.additions(rules)[:1]:
            longer = [*rules[: idea.place], idea.rule, *rules[idea.place :]]
            for place in range(len(longer)):
                longer[place] = self.with_more_names(longer, place)
            return _Step(self._loss(rules) - self._loss(longer), longer)
        return _Step(0, rules)

    def with_more_names(self, rules: Sequence[GuideRule], place: int) -> GuideRule:
        """Add names to one rule's list, for as long as each saves enough."""
        rule, names = rules[place], self.examples.names
        while not rule.avoids and 0 < len(rule.names) < self.examples.most_names(rule):
            singly = [replace(rule, names=(name,)) for name in rule.names]
            losses, places = self._outcome([*rules[:place], *singly, *rules[place + 1 :]])
            own = self._losses_of([replace(rule, names=(name,)) for name in names])
            savings = np.where(own == NOT_APPLYING, 0, losses - own)
            by_slot = np.array(
                [savings[:, places >= place + slot].sum(1) for slot in reversed(range(len(singly) + 1))]
            )
            by_slot[:, np.isin(names, rule.names)] = 0
            if by_slot.max() * self.examples.weight <= self._least:
                break
            back, name = np.unravel_index(by_slot.argmax(), by_slot.shape)
            slot = len(singly) - back
            rule = replace(rule, names=(*rule.names[:slot], names[name], *rule.names[slot:]))
        return rule

    def refitted(self, rules: list[GuideRule]) -> list[GuideRule]:
        for rule in list(rules):
            if rule in rules:
                other = self.with_one_more([each for each in rules if each != rule]).rules
                rules = other if self._loss(other) < self._loss(rules) else rules
        return rules


def _least(examples: Mapping[str, Examples]) -> float:
    return float(_LEAST_SAVING * sum(each.at_random.sum() * each.weight for each in examples.values()))


def drafters_of(examples: Mapping[str, Examples]) -> dict[str, Drafter]:
    return {decision: Drafter(each, _least(examples)) for decision, each in examples.items()}


def fit(drafters: Mapping[str, Drafter], report: Callable[[], None]) -> Guide:
    least = _least({decision: each.examples for decision, each in drafters.items()})
    guide: dict[str, list[GuideRule]] = {decision: [] for decision in drafters}
    steps = {decision: each.with_one_more([]) for decision, each in drafters.items()}
    for _ in range(_RULES if steps else 0):
        decision = max(steps, key=lambda each: steps[each].saving)
        if steps[decision].saving <= least:
            break
        guide[decision] = steps[decision].rules
        steps[decision] = drafters[decision].with_one_more(guide[decision])
        report()
    return {decision: drafters[decision].refitted(rules) for decision, rules in guide.items() if rules}
