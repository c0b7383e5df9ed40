"""The improvement of a guide by real games. Many small edits are raced, and the best are made together.

One script holds the rules and every edit, each behind a switch, so a whole race compiles once.
"""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.race import SEARCH_DEALS, Race
from citadels_sim.runner.runner import Runner
from citadels_sim.strategies.lookup import read_script
from citadels_sim.strategies.players import challenge
from citadels_sim.strategies.scripts import Script
from citadels_sim.strategies.search_space import SearchSpace
from citadels_sim.verbs.guide.drafts import Drafter
from citadels_sim.verbs.guide.examples import Examples
from citadels_sim.verbs.guide.rules import (
    MOST_COMMON_SENSE,
    MOST_CRITERIA,
    MOST_TESTS,
    Guide,
    GuideRule,
    numbered_rules,
    script_of,
    switch_name,
)

_IDEAS, _VARIATIONS = 45, 65  # edits in one round, besides dropping each rule
_IDEAS_OF_A_KIND, _MOST_EDITS = 8, 60  # for one decision. A longer list is slow to compile
_SURVIVORS = (45, 18, 8)  # after each heat
_PRICES = {"win_rate": 0.004, "score": 0.2}  # what a rule must be worth
_BY_PARTS = (1, 1.5, 4, 6)  # times that price, for a rule with one thing to remember, with two, and so on
_FOR_A_NAME = 0.25  # and that much more for each further name in a list
_USUALLY = 2 / 3  # how often the teacher must follow a rule for it to be common sense
_DEALS_A_RACE = 10**9  # set aside for each, so that all have fresh ones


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
    """The page's reader sits at a table of each of the `rivals` in turn."""

    def __init__(
        self, runner: Runner, table: Plan, rivals: Sequence[Script], aim: str, drafters: Mapping[str, Drafter]
    ) -> None:
        self._runner, self._table, self._rivals, self._aim = runner, table, rivals, aim
        self._drafters, self._random, self._races = drafters, random.Random(table.seed), 0
        self._beaten: set[Revision] = set()  # in a first heat, so that later rounds try others
        self._agreements: dict[tuple[str, GuideRule], float] = {}

    def common_sense(self, guide: Guide) -> list[tuple[str, int]]:
        """Return the decision and order of each rule that is short, has no condition, and is the teacher's habit.

        It must be its decision's last rule, or else be the first and say one thing, so that it can be read apart.
        """
        found = {}
        for decision, order, rule in numbered_rules(guide):
            parts = rule.criteria + len(rule.names)
            is_apart = parts <= 2 if order == len(guide[decision]) else order == parts == 1 and not rule.best
            if is_apart and not rule.when and not rule.avoids:
                if (decision, rule) not in self._agreements:
                    self._agreements[decision, rule] = self._drafters[decision].examples.agreement(rule)
                found[decision, order] = self._agreements[decision, rule]
        usual = [place for place, agreement in found.items() if agreement >= _USUALLY]
        return sorted(usual, key=lambda each: -found[each])[:MOST_COMMON_SENSE]

    def _advice(self, guide: Guide) -> int:
        return size(guide) - len(self.common_sense(guide))

    def improved(self, guide: Guide, drafts: Sequence[Guide], games: int) -> Guide:
        edits = self._edits(guide, drafts)
        gains, each_heat = self._contest(guide, edits), games // (len(_SURVIVORS) + 1)
        totals = dict.fromkeys(edits, 0.0)
        for survivors in _SURVIVORS:
            games_each = each_heat // (len(edits) + 1) + 1
            for edit, gain in zip(edits, gains([[each] for each in edits], games_each), strict=True):
                totals[edit] += gain * games_each
            edits = sorted(edits, key=lambda each: -totals[each])[:survivors]
        self._beaten |= {each for each in totals if not each.removes and each not in edits}
        best = {
            (each.decision, each.place, each.removes): each for each in reversed(edits) if totals[each] > 0
        }
        together = [[], *accumulate([each] for each in sorted(best.values(), key=lambda each: -totals[each]))]
        return edited(guide, together[int(np.argmax(gains(together, each_heat // len(together) + 1)))])

    def shortened(self, guide: Guide, most: int, games: int) -> Guide:
        """Drop the least useful advice, a few rules at a time, until there are `most` at most."""
        if self._advice(guide) <= most:
            return guide
        drops, dropped = _drops(guide), list[Revision]()
        gains = self._contest(guide, drops)
        while (excess := self._advice(edited(guide, dropped)) - most) > 0:
            left = [
                each
                for each in drops
                if each not in dropped and self._advice(edited(guide, [*dropped, each])) < most + excess
            ] or [each for each in drops if each not in dropped]
            found = gains([[*dropped, each] for each in left], games // len(left) // 2 + 1)
            weakest = {
                left[place].decision: left[place]
                for place in reversed(np.argsort(-found, kind="stable")[: -(-excess // 2)])
            }
            dropped += weakest.values()  # one of each decision, since two may stand in for each other
        return edited(guide, dropped)

    def _edits(self, guide: Guide, drafts: Sequence[Guide]) -> list[Revision]:
        with threadpool_limits(1):  # or the libraries' idle threads would spin during the games
            ideas = sorted(self._ideas(guide), key=lambda each: -each[0])
            variations = list(dict.fromkeys(self._variations(guide, drafts)))
        self._random.shuffle(variations)
        edits, counts = [], Counter[str]()
        for edit in dict.fromkeys(
            [*_drops(guide), *(each for _, each in ideas[:_IDEAS]), *variations[:_VARIATIONS]]
        ):
            counts[edit.decision] += 1
            if counts[edit.decision] <= _MOST_EDITS:
                edits.append(edit)
        return edits

    def _ideas(self, guide: Guide) -> Iterator[tuple[float, Revision]]:
        """Yield new rules that the teacher suggests, each after its merit."""
        for decision, drafter in self._drafters.items():
            rules = guide.get(decision, ())
            for ideas in (drafter.additions(rules), drafter.prohibitions(rules)):
                edits = {Revision(decision, each.place, False, each.rule): each.merit for each in ideas}
                untried = [(merit, each) for each, merit in edits.items() if each not in self._beaten]
                yield from (each for each in untried[:_IDEAS_OF_A_KIND] if each[0] > 0)
            self._runner.progress.report("Looking for better rules")

    def _variations(self, guide: Guide, drafts: Sequence[Guide]) -> Iterator[Revision]:
        for decision, _, rule in (each for draft in drafts for each in numbered_rules(draft)):
            if rule not in (rules := guide.get(decision, ())):
                place = self._random.randint(sum(each.avoids for each in rules), len(rules))
                if (edit := Revision(decision, place, False, rule)) not in self._beaten:
                    yield edit
        for decision, order, rule in numbered_rules(guide):
            drafter, rules = self._drafters[decision], guide[decision]
            others = [*self._like(rule, drafter.examples), drafter.with_more_names(rules, order - 1)]
            if not rule.avoids:
                others += [each.rule for each in drafter.additions([*rules[: order - 1], *rules[order:]])[:3]]
            yield from (
                Revision(decision, order - 1, True, each)
                for each in others
                if each != rule and len(each.names) <= drafter.examples.most_names(each)
            )

    def _like(self, rule: GuideRule, examples: Examples) -> Iterator[GuideRule]:
        for place, test in enumerate(rule.when):
            cuts = [each for each in examples.tests if each.feature == test.feature]
            held = examples.holds([test])
            cuts.sort(key=lambda each: int((examples.holds([each]) != held).sum()))
            nearest = [each for each in cuts if each != test][:2]
            for instead in [(), *zip(nearest)]:
                yield replace(rule, when=(*rule.when[:place], *instead, *rule.when[place + 1 :]))
        if len(rule.when) < MOST_TESTS and rule.criteria < MOST_CRITERIA and examples.tests:
            yield from (
                replace(rule, when=(*rule.when, each)) for each in self._random.choices(examples.tests, k=2)
            )
        if rule.only and rule.criteria - len(rule.when) + len(rule.names) > 1:
            for place in range(len(rule.only)):
                yield replace(rule, only=(*rule.only[:place], *rule.only[place + 1 :]))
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
        script = read_script(self._table.game, script_of(self._table.game, every_rule, True))
        tables = [challenge(script, [each] * (self._table.seats - 1)) for each in self._rivals]
        plans = [
            replace(self._table, variants=[Variant(first.label, first.ruleset, each)]) for each in tables
        ]
        space = SearchSpace.of(tables[0][0])
        places = [space.parameters.index(switch_name(number)) for number in range(len(slots))]

        def setting(made: Sequence[Revision]) -> Any:
            removed = {(each.decision, each.place) for each in made if each.removes}
            values = space.start.copy()
            values[places] = [
                slot in made if isinstance(slot, Revision) else slot not in removed for slot in slots
            ]
            return values

        def gains(entrants: Sequence[Sequence[Revision]], games: int) -> Any:
            settings, results = np.array(list(map(setting, [[], *entrants]))), []
            for plan in plans:
                self._races += 1
                deals = np.full(len(settings), SEARCH_DEALS // 2 + self._races * _DEALS_A_RACE)
                race = Race(
                    plan, space, self._aim, settings, deals, -(-games // plan.rotations // len(plans))
                )
                results.append(race.merits(self._runner.run(race)))
            lengths = np.array([_length(edited(guide, each)) for each in [[], *entrants]])
            merits = np.mean(results, 0) - _PRICES[self._aim] * lengths
            return merits[1:] - merits[0]

        return gains


def _length(guide: Guide) -> float:
    return sum(
        _BY_PARTS[rule.criteria + bool(rule.names) - 1] + _FOR_A_NAME * len(rule.names[1:])
        for *_, rule in numbered_rules(guide)
    )


def _drops(guide: Guide) -> list[Revision]:
    return [Revision(decision, order - 1, True) for decision, order, _ in numbered_rules(guide)]
