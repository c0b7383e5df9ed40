"""The improvement of a guide by real games. Many small edits are raced, and the best are made together.

One script holds the rules and every edit, each behind a switch, so a whole race compiles once.
"""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

import numpy as np

from citadels_sim.engine.policy import MAX_RULES
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.runner import Runner
from citadels_sim.runner.work.race import SEARCH_DEALS, Race
from citadels_sim.runs.players import challenge
from citadels_sim.strategies.lookup import read_script
from citadels_sim.strategies.model import Script
from citadels_sim.strategies.search_space import SearchSpace
from citadels_sim.verbs.guide.examples import Examples
from citadels_sim.verbs.guide.rules import (
    MOST_RULES,
    MOST_TESTS,
    Guide,
    Rule,
    numbered_rules,
    script_of,
    switch_name,
)

_EDITS = 150  # in one round, besides dropping each rule
_SURVIVORS = (50, 20, 12)  # after each heat
_PRICES = {"win_rate": 0.002, "score": 0.1}  # what a rule must be worth
_FOR_A_TEST = 0.25  # of that price
_DEALS_A_RACE = 10**9  # set aside for each, so that all have fresh ones


@dataclass(frozen=True)
class Edit:
    decision: str
    place: int
    removes: bool  # the rule in that place
    rule: Rule | None = None  # to put there


def edited(guide: Guide, edits: Sequence[Edit]) -> Guide:
    removed = {(each.decision, each.place) for each in edits if each.removes}
    listed = _with_new_rules(guide, edits)
    kept = {
        decision: [rule for slot, rule in slots if slot not in removed] for decision, slots in listed.items()
    }
    return {decision: rules for decision, rules in kept.items() if rules}


def _with_new_rules(guide: Guide, edits: Sequence[Edit]) -> dict[str, list[tuple[object, Rule]]]:
    """List the old and the new rules in order. Each comes after its edit, or else its decision and place."""
    listed: dict[str, list[tuple[object, Rule]]] = {}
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
            edits += [edit] * (sum(each.decision == edit.decision for each in edits) < MAX_RULES)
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
        drops, dropped = _drops(guide), list[Edit]()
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
    ) -> Iterator[Edit]:
        for decision, _, rule in (each for draft in drafts for each in numbered_rules(draft)):
            if rule not in (rules := guide.get(decision, ())):
                yield Edit(decision, self._random.randrange(max(len(rules), 1)), False, rule)
        for decision, order, rule in numbered_rules(guide):
            yield from (
                Edit(decision, order - 1, True, each) for each in self._like(rule, examples[decision])
            )

    def _like(self, rule: Rule, examples: Examples) -> Iterator[Rule]:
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

    def _contest(self, guide: Guide, edits: Sequence[Edit]) -> Callable[[Sequence[Sequence[Edit]], int], Any]:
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

        def setting(made: Sequence[Edit]) -> Any:
            removed, values = (
                {(each.decision, each.place) for each in made if each.removes},
                space.start.copy(),
            )
            values[places] = [
                slot in made if isinstance(slot, Edit) else slot not in removed for slot in slots
            ]
            return values

        def gains(entrants: Sequence[Sequence[Edit]], games: int) -> Any:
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


def _drops(guide: Guide) -> list[Edit]:
    return [Edit(decision, order - 1, True) for decision, order, _ in numbered_rules(guide)]
