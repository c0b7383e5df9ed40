"""`compare --attribute`, which finds each differing option's Shapley value and each pair's interaction."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial, reduce
from operator import add
from typing import Any

import numpy as np

from citadels_sim.engine.rules import Ruleset
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.runner.deals import BlockSums, PooledSums
from citadels_sim.runner.estimates import Rows, effect_rows, reported_figures
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.totals import Figure
from citadels_sim.stats.blocks import Measured, of_replicates
from citadels_sim.stats.shapley import Design, full_design, sampled_design
from citadels_sim.store.specs import Findings
from citadels_sim.strategies.lookup import changed
from citadels_sim.strategies.network.policy import MOST_SEED, learners_in
from citadels_sim.strategies.scripts import Script
from citadels_sim.training.roster import Roster
from citadels_sim.verbs.arguments import Sampling

Factor = Callable[[Ruleset], Ruleset]
Measure = Callable[[Figure, tuple[int, ...]], Measured]  # measures one factor or a pair

_MOST_IN_FULL, _MOST = 6, 16  # numbers of factors, which are the options and cards that differ
_REPLICATES = 32


class Attribution:
    def __init__(self, plan: Plan) -> None:
        with error_context("--attribute"):
            self._splits = [_Split(plan, variant) for variant in plan.variants[1:]]
        self._plan = plan
        self.size = sum(each.size for each in self._splits)  # it plays as much as this many variants
        self.mixtures = [variant for each in self._splits for plan in each.plans for variant in plan.variants]

    def findings(self, roster: Roster, deals: int, sampling: Sampling) -> Findings:
        roster.runner.expected = roster.runner.games + self.size * deals * self._plan.rotations
        measures = [split.play(roster, deals) for split in self._splits]
        tables = {
            name: self._rows(measures, size, sampling)
            for name, size in (("attribution", 1), ("interactions", 2))
        }
        methods = {each.label: "full" if len(each.designs) == 1 else "sampled" for each in self._splits}
        return Findings({"attribution": methods}, {name: rows for name, rows in tables.items() if rows})

    def _rows(self, measures: list[Measure], size: int, sampling: Sampling) -> Rows:
        effects, names = [], []
        for split, measure in zip(self._splits, measures, strict=True):
            for figure in reported_figures(self._plan):
                for members in (each for each in split.designs[0] if len(each) == size):
                    share = measure(figure, members).difference(sampling.confidence, figure.metric.is_rate)
                    effects.append((split.label, figure, 0.0, share))
                    columns = zip(("option", "other_option"), members, strict=False)
                    names.append({column: split.names[member] for column, member in columns})
        rows = effect_rows(effects, sampling.margins, sampling.confidence)
        return [
            {"variant": row["variant"], "subject": row["subject"], **named}
            | {key: value for key, value in row.items() if key != "baseline"}
            for row, named in zip(rows, names, strict=True)
        ]


class _Split:
    """Splits one variant's difference. With many factors, each replicate samples subsets.

    A replicate has its own deals and, in place of each `learned` player, one learner of its own.
    """

    def __init__(self, plan: Plan, variant: Variant) -> None:
        baseline, self.label = plan.variants[0], variant.label
        changes = dict(_changes(baseline.ruleset, variant.ruleset))
        self.names = list(changes)
        if not 1 <= len(changes) <= _MOST:
            raise InputError(
                f"{variant.label} must differ in 1 to {_MOST} options or cards, not {len(changes)}."
            )
        generator = np.random.default_rng(plan.seed)
        self.designs: list[Design] = (
            [full_design(len(changes))]
            if len(changes) <= _MOST_IN_FULL
            else [sampled_design(len(changes), generator) for _ in range(_REPLICATES)]
        )
        self._sets = [
            sorted({chosen for contrast in each.values() for chosen in contrast}) for each in self.designs
        ]
        variants = {chosen: _mixture(baseline, changes, chosen) for chosen in set().union(*self._sets)}
        self.plans = [
            replace(plan, variants=[variants[chosen] for chosen in sets]).measured_like(plan)
            for sets in self._sets
        ]
        if plan.learners and len(self.designs) > 1:
            self.plans = [_with_lone_learners(each, number) for number, each in enumerate(self.plans)]
        self.size = sum(map(len, self._sets)) / len(self._sets)

    def play(self, roster: Roster, deals: int) -> Measure:
        return self._in_full(roster, deals) if len(self.designs) == 1 else self._from_samples(roster, deals)

    def _in_full(self, roster: Roster, deals: int) -> Measure:
        work = BlockSums(roster.trained(self.plans[0]), range(deals))
        part = roster.runner.run(work)

        @lru_cache(maxsize=1)
        def levels(figure: Figure) -> dict[int, Measured]:
            return {
                chosen: work.measured(part, place, deals, figure)
                for place, chosen in enumerate(self._sets[0])
            }

        def measure(figure: Figure, members: tuple[int, ...]) -> Measured:
            level = levels(figure)
            return reduce(add, (level[each] * weight for each, weight in self.designs[0][members].items()))

        return measure

    def _from_samples(self, roster: Roster, deals: int) -> Measure:
        ends = np.linspace(0, deals, min(len(self.plans), deals) + 1).astype(int).tolist()
        works = [
            PooledSums(plan, range(*span)) for plan, *span in zip(self.plans, ends, ends[1:], strict=False)
        ]
        parts = [roster.runner.run(replace(work, plan=roster.trained(work.plan))) for work in works]
        sizes = np.diff(ends)

        @lru_cache(maxsize=1)
        def levels(figure: Figure) -> list[dict[int, float]]:
            totals = [work.totals(part, figure) for work, part in zip(works, parts, strict=True)]
            return _by_replicate(self._sets[: len(works)], totals, sizes)

        def measure(figure: Figure, members: tuple[int, ...]) -> Measured:
            values = [
                sum(level[chosen] * weight for chosen, weight in design[members].items())
                for level, design in zip(levels(figure), self.designs, strict=False)
            ]
            return of_replicates(values, sizes, deals, [level[0] for level in levels(figure)])

        return measure


def _with_lone_learners(plan: Plan, replicate: int) -> Plan:
    def lone(script: Script) -> Script:
        seed = (int(script.parameters["seed"].value) + 1 + replicate) % MOST_SEED
        return replace(changed(plan.game, script, {"runs": 1, "seed": seed}), label=script.label)

    return plan.with_players([lone(each) if learners_in(each) else each for each in plan.variants[0].scripts])


def _by_replicate(sets: list[list[int]], totals: list[Any], deals: Any) -> list[dict[int, float]]:
    """Return each subset's figure in each replicate, linearised so that their weighted mean is the pooled ratio."""
    chosen, (total, count) = np.concatenate(sets), np.hstack(totals)
    own_deals = np.repeat(deals, [len(each) for each in sets])
    all_total, all_count, all_deals = (
        np.bincount(chosen, each)[chosen] for each in (total, count, own_deals)
    )
    all_count[all_count == 0] = np.nan
    pooled = all_total / all_count
    levels = iter((pooled + (total - pooled * count) / all_count * all_deals / own_deals).tolist())
    return [{chosen: next(levels) for chosen in each} for each in sets]


def _mixture(baseline: Variant, changes: dict[str, Factor], chosen: int) -> Variant:
    names = [name for place, name in enumerate(changes) if chosen >> place & 1]
    ruleset = reduce(lambda rules, name: changes[name](rules), names, baseline.ruleset)
    try:
        return Variant("+".join(names), ruleset, baseline.scripts, baseline.save)
    except InputError as error:
        raise InputError(
            f"the baseline with only {', '.join(names)} changed cannot be played: {error}"
        ) from None


def _changes(before: Ruleset, after: Ruleset) -> Iterator[tuple[str, Factor]]:
    """Yield each option and card that differs. A card list with different names counts as one change."""
    for name in {**before.options, **after.options}:  # a character's effect is an option only where it is set
        if (value := after.options.get(name)) != before.options.get(name):
            yield name, partial(_with_option, name, value)
    for file, cards in after.cards.items():
        if [card["name"] for card in cards] != [card["name"] for card in before.cards[file]]:
            yield file, partial(_with_cards, file, slice(None), cards)
            continue
        for place, card in enumerate(cards):
            if card != before.cards[file][place]:
                yield card["name"], partial(_with_cards, file, slice(place, place + 1), [card])


def _with_option(name: str, value: Any, ruleset: Ruleset) -> Ruleset:
    return replace(ruleset, options={**ruleset.options, name: value})


def _with_cards(file: str, places: slice, cards: Any, ruleset: Ruleset) -> Ruleset:
    listed = list(ruleset.cards[file])
    listed[places] = cards
    return replace(ruleset, cards={**ruleset.cards, file: tuple(listed)})
