"""The drafting of a guide's rules from examples, and their improvement by play.

This is a decision list (Rivest, 1987) with a cost for each action. Rules are added greedily, wherever one saves most,
and then each is taken out and replaced by the best that can stand in.
"""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

import numpy as np

from citadels_sim.engine.policy import MAX_RULES
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.race import SEARCH_DEALS, Race
from citadels_sim.runner.runner import Runner
from citadels_sim.strategies.lookup import read_script
from citadels_sim.strategies.players import challenge
from citadels_sim.strategies.scripts import Script
from citadels_sim.strategies.search_space import SearchSpace
from citadels_sim.verbs.guide.examples import NOT_APPLYING, Examples
from citadels_sim.verbs.guide.rules import (
    MOST_RULES,
    MOST_TESTS,
    Guide,
    GuideRule,
    Test,
    numbered_rules,
    script_of,
    switch_name,
)

_RULES = MOST_RULES + 5  # real games will show which to drop
_MOST_NAMES = 8  # in one rule
_BEAM = 48
_FOR_EACH_TEST = 0.92  # a rule with one more test must save that much more
_LEAST_SAVING = 0.0005  # for a rule or a name, as a share of what random play loses in all
_EDITS = 150  # in one round, besides dropping each rule
_SURVIVORS = (50, 20, 12)  # after each heat
_PRICES = {"win_rate": 0.002, "score": 0.1}  # what a rule must be worth
_FOR_A_TEST = 0.25  # of that price
_DEALS_A_RACE = 10**9  # set aside for each, so that all have fresh ones


@dataclass(frozen=True)
class _Step:
    saving: float
    rules: list[GuideRule]


class _List:
    """The search for one decision."""

    def __init__(self, examples: Examples, least: float) -> None:
        self._examples, self._least = examples, least
        self._tests: list[Test | None] = [None, *examples.tests]
        self._passing = np.array([examples.holds([each] if each else []) for each in self._tests], np.float32)
        self._losses = np.array([examples.losses(each) for each in examples.choices], np.int8).reshape(
            -1, len(examples.blocks)
        )

    def _outcome(self, rules: list[GuideRule]) -> tuple[Any, Any]:
        """Return the loss in each example, and the place of the rule that decides it."""
        losses, places = self._examples.at_random, np.full(len(self._examples.blocks), len(rules))
        for place in reversed(range(len(rules))):
            own = self._examples.losses(rules[place])
            losses, places = (
                np.where(own == NOT_APPLYING, losses, own),
                np.where(own == NOT_APPLYING, places, place),
            )
        return losses, places

    def loss(self, rules: list[GuideRule]) -> float:
        return float(self._outcome(rules)[0].sum() * self._examples.weight)

    def with_one_more(self, rules: list[GuideRule]) -> _Step:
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

    def with_longer_lists(self, rules: list[GuideRule]) -> list[GuideRule]:
        """Add names to the priority lists, for as long as each saves enough."""
        for place, rule in enumerate(rules):
            while rule.names and not rule.only and (longer := self._with_a_name(rules, place)):
                rules = [*rules[:place], rule := longer, *rules[place + 1 :]]
        return rules

    def _with_a_name(self, rules: list[GuideRule], place: int) -> GuideRule | None:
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

    def refitted(self, rules: list[GuideRule]) -> list[GuideRule]:
        for rule in list(rules):
            if rule in rules:
                other = self.with_one_more([each for each in rules if each != rule]).rules
                rules = other if self.loss(other) < self.loss(rules) else rules
        return rules


def fit(examples: Mapping[str, Examples], report: Callable[[], None]) -> Guide:
    least = _LEAST_SAVING * sum(each.at_random.sum() * each.weight for each in examples.values())
    lists = {decision: _List(each, least) for decision, each in examples.items()}
    guide: dict[str, list[GuideRule]] = {decision: [] for decision in lists}
    steps = {decision: each.with_one_more([]) for decision, each in lists.items()}
    for _ in range(_RULES if steps else 0):
        decision = max(steps, key=lambda each: steps[each].saving)
        if steps[decision].saving <= least:
            break
        guide[decision] = steps[decision].rules
        steps[decision] = lists[decision].with_one_more(guide[decision])
        report()
    return {decision: lists[decision].refitted(rules) for decision, rules in guide.items() if rules}


# The improvement of a guide by real games. Many small edits are raced, and the best are made together.
#
# One script holds the rules and every edit, each behind a switch, so a whole race compiles once.


@dataclass(frozen=True)
class Revision:
    decision: str
    place: int
    removes: bool  # the rule in that place
    rule: GuideRule | None = None  # to put there


def edited(guide: Guide, edits: Sequence[Revision]) -> Guide:
    removed = {(each.decision, each.place) for each in edits if each.removes}
    listed = _with_new_rules(guide, edits)
    kept = {
        decision: [rule for slot, rule in slots if slot not in removed] for decision, slots in listed.items()
    }
    return {decision: rules for decision, rules in kept.items() if rules}


def _with_new_rules(guide: Guide, edits: Sequence[Revision]) -> dict[str, list[tuple[object, GuideRule]]]:
    """List the old and the new rules in order. Each comes after its edit, or else its decision and place."""
    listed: dict[str, list[tuple[object, GuideRule]]] = {}
    for decision in dict.fromkeys([*guide, *(each.decision for each in edits)]):
        rules, slots = guide.get(decision, ()), listed.setdefault(decision, [])
        for place in range(len(rules) + 1):
            here = [each for each in edits if (each.decision, each.place) == (decision, place)]
            slots += [(each, each.rule) for each in sorted(here, key=lambda each: each.removes) if each.rule]
            slots += [((decision, place), rule) for rule in rules[place : place + 1]]
    return listed


def size(guide: Guide) -> int:
    return sum(map(len, guide.values()))


class Editor:
    """The page's reader sits at a table of `rival`s."""

    def __init__(self, runner: Runner, table: Plan, rival: Script, aim: str) -> None:
        self._runner, self._table, self._field, self._aim = runner, table, [rival] * (table.seats - 1), aim
        self._random, self._races = random.Random(table.seed), 0

    def improved(
        self, guide: Guide, drafts: Sequence[Guide], examples: Mapping[str, Examples], games: int
    ) -> Guide:
        proposed = list(dict.fromkeys(self._proposals(guide, drafts, examples)))
        self._random.shuffle(proposed)
        edits = _drops(guide)
        for edit in proposed[:_EDITS]:
            if sum(each.decision == edit.decision for each in edits) < MAX_RULES:
                edits.append(edit)
        gains, each_heat = self._contest(guide, edits), games // (len(_SURVIVORS) + 1)
        totals = dict.fromkeys(edits, 0.0)
        for survivors in _SURVIVORS:
            games_each = each_heat // (len(edits) + 1) + 1
            for edit, gain in zip(edits, gains([[each] for each in edits], games_each), strict=True):
                totals[edit] += gain * games_each
            edits = sorted(edits, key=lambda each: -totals[each])[:survivors]
        best = list(
            {
                (each.decision, each.place, each.removes): each
                for each in reversed(edits)
                if totals[each] > 0
            }.values()
        )
        together = [[], *accumulate([each] for each in sorted(best, key=lambda each: -totals[each]))]
        return edited(guide, together[int(np.argmax(gains(together, each_heat // len(together) + 1)))])

    def shortened(self, guide: Guide, games: int) -> Guide:
        """Drop the least useful rules, a few at a time, until the page is short enough."""
        drops, dropped = _drops(guide), list[Revision]()
        gains = self._contest(guide, drops)
        while (excess := size(guide) - len(dropped) - MOST_RULES) > 0:
            left = [each for each in drops if each not in dropped]
            found = gains([[*dropped, each] for each in left], games // len(left) // 3 + 1)
            weakest = {
                left[place].decision: left[place]
                for place in reversed(np.argsort(-found, kind="stable")[: -(-excess // 2)])
            }
            dropped += weakest.values()  # one of each decision, since two may stand in for each other
        return edited(guide, dropped)

    def _proposals(
        self, guide: Guide, drafts: Sequence[Guide], examples: Mapping[str, Examples]
    ) -> Iterator[Revision]:
        for decision, _, rule in (each for draft in drafts for each in numbered_rules(draft)):
            if rule not in (rules := guide.get(decision, ())):
                yield Revision(decision, self._random.randrange(max(len(rules), 1)), False, rule)
        for decision, order, rule in numbered_rules(guide):
            yield from (
                Revision(decision, order - 1, True, each) for each in self._like(rule, examples[decision])
            )

    def _like(self, rule: GuideRule, examples: Examples) -> Iterator[GuideRule]:
        for place, test in enumerate(rule.when):
            limits = [
                each
                for each in examples.tests
                if (each.feature, each.is_at_least) == (test.feature, test.is_at_least)
            ]
            nearest = [
                *[each for each in limits if each.limit < test.limit][-1:],
                *[each for each in limits if each.limit > test.limit][:1],
            ]
            for instead in [(), *zip(nearest)]:
                yield replace(rule, when=(*rule.when[:place], *instead, *rule.when[place + 1 :]))
        if len(rule.when) < MOST_TESTS and examples.tests:
            yield from (
                replace(rule, when=(*rule.when, each)) for each in self._random.choices(examples.tests, k=2)
            )
        for place in range(len(names := rule.names) - 1):
            yield replace(rule, names=(*names[:place], names[place + 1], names[place], *names[place + 2 :]))
        for place in range(len(names)) if names[1:] else ():
            yield replace(rule, names=(*names[:place], *names[place + 1 :]))

    def _contest(
        self, guide: Guide, edits: Sequence[Revision]
    ) -> Callable[[Sequence[Sequence[Revision]], int], Any]:
        """Return a function that plays some sets of these edits on fresh deals, and gives what each gains."""
        listed, first = _with_new_rules(guide, edits), self._table.variants[0]
        slots = [slot for each in listed.values() for slot, _ in each]
        every_rule: Guide = {decision: [rule for _, rule in each] for decision, each in listed.items()}
        players = challenge(
            read_script(self._table.game, script_of(self._table.game, every_rule, True)), self._field
        )
        plan, space = (
            replace(self._table, variants=[Variant(first.label, first.ruleset, players)]),
            SearchSpace.of(players[0]),
        )
        places = [space.parameters.index(switch_name(number)) for number in range(len(slots))]

        def setting(made: Sequence[Revision]) -> Any:
            removed, values = (
                {(each.decision, each.place) for each in made if each.removes},
                space.start.copy(),
            )
            values[places] = [
                slot in made if isinstance(slot, Revision) else slot not in removed for slot in slots
            ]
            return values

        def gains(entrants: Sequence[Sequence[Revision]], games: int) -> Any:
            self._races += 1
            deals = np.full(len(entrants) + 1, SEARCH_DEALS // 2 + self._races * _DEALS_A_RACE)
            race = Race(
                plan,
                space,
                self._aim,
                np.array(list(map(setting, [[], *entrants]))),
                deals,
                -(-games // plan.rotations),
            )
            lengths = np.array([_length(edited(guide, each)) for each in [[], *entrants]])
            merits = race.merits(self._runner.run(race)) - _PRICES[self._aim] * lengths
            return merits[1:] - merits[0]

        return gains


def _length(guide: Guide) -> float:
    return sum(
        1 + _FOR_A_TEST * (len(rule.when) + len(rule.names[1:]) / 2) for *_, rule in numbered_rules(guide)
    )


def _drops(guide: Guide) -> list[Revision]:
    return [Revision(decision, order - 1, True) for decision, order, _ in numbered_rules(guide)]
