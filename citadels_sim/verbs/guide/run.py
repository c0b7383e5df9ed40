"""The verb `guide`, which turns a strong player into a page of rules, and measures what following them wins."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from citadels_sim.engine.cards import Columns
from citadels_sim.engine.rules import Ruleset, RulesSpec
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.reporting.wording import counted, joined
from citadels_sim.runner.deals import BlockSums
from citadels_sim.runner.estimates import Rows, columns
from citadels_sim.runner.plan import Plan, Variant, default_metric
from citadels_sim.runner.race import SEARCH_DEALS
from citadels_sim.runner.runner import Runner
from citadels_sim.stats.blocks import Measured
from citadels_sim.stats.multiplicity import jointly
from citadels_sim.stats.ratios import Estimate
from citadels_sim.store.specs import Findings, Job
from citadels_sim.strategies.lookup import (
    StrategySpec,
    best_script,
    changed,
    read_script,
)
from citadels_sim.strategies.network.policy import learners_in
from citadels_sim.strategies.players import CHALLENGER, challenge, default_player
from citadels_sim.strategies.scripts import Script
from citadels_sim.training.roster import Roster
from citadels_sim.verbs import arguments
from citadels_sim.verbs.arguments import Number, PathLike, Sampling, Setup
from citadels_sim.verbs.execution import verb
from citadels_sim.verbs.findings import describe_run, idle_changes
from citadels_sim.verbs.guide import VERB
from citadels_sim.verbs.guide.chart import CHOSEN, Chart
from citadels_sim.verbs.guide.drafts import drafters_of, fit
from citadels_sim.verbs.guide.editor import Editor, Revision, edited
from citadels_sim.verbs.guide.examples import DECISION, Demonstrations, Examples
from citadels_sim.verbs.guide.report import NOBODY
from citadels_sim.verbs.guide.rules import (
    MOST_ADVICE,
    Guide,
    numbered_rules,
    script_of,
    script_text,
    switch_name,
)
from citadels_sim.verbs.guide.wording import definitions, question, repeats, rule_words

_DRAFTS, _ROUNDS, _LEAST_ROUND = 3, 6, 200_000
_SPARE_RULES = (5, 3, 1)  # that the page may have beyond its limit, going into each of the first rounds
_MARGIN = 2  # a rule stays if its worth is that many times what a trial can tell from nothing
_CHARTS = 2
_FEWEST_WATCHED, _MOST_WATCHED = 200, 4000  # games, for each draft


@verb(VERB)
def guide(
    game: str,
    *,
    rules: RulesSpec | None = None,
    seats: Number | None = None,
    strategy: StrategySpec | None = None,
    budget: Number = 16_000_000,
    games: Number = 100_000,
    seed: Number | None = None,
    confidence: Number = 0.95,
    cards: PathLike | None = None,
    columns: Columns = None,
    powers_by_name: bool = True,
    save: PathLike | None = None,
    workers: Number | None = None,
    scheduler: object = None,
    out: PathLike | None = None,
    quiet: bool = False,
) -> Job:
    """Write up to ten rules that a person can follow at the table. `run["script"]` is their text as a script.

    The tables `advice` and `common_sense` have each rule and what it is worth, and `strength` has what following
    them all wins. All are measured on fresh deals. The arguments are those of `simulate`, and:

    Args:
        seats: The number of players.
        strategy: The player to learn from. By default it is `master`, or `learned` for rules that `master` has not met.
        budget: The games that the search for good rules may play.
        games: How many to play for each figure. A rule is kept only if so many clearly show its worth.
        save: A new file, for the script.
    """
    setup = Setup.of(locals())
    table = setup.table(arguments.read_seats(setup.game, seats))
    ruleset = table.variants[0].ruleset
    with error_context("--strategy"):
        named = read_script(
            setup.game, _usual_teacher(ruleset, table.seats) if strategy is None else strategy
        )
        table = replace(table, variants=[Variant(ruleset.label, ruleset, [named] * table.seats)])
        if table.searches:
            raise InputError(
                "a guide is fitted to a player's odds, and a search has none. Name a learned player."
            )
    allowed = arguments.read_budget(budget)
    sampling = setup.sampling()

    def play(runner: Runner, roster: Roster) -> Findings:
        teacher = roster.trained(table).variants[0].in_deal(0).scripts[0]
        author = _Author(runner, table, teacher, sampling)
        page, plain = author.write(allowed)
        page = {decision: page[decision] for decision in setup.game.decisions if decision in page}
        worths = author.worths(page)
        sense = [row for row in worths if (row["decision"], row["order"]) in plain]
        advice, strength = [row for row in worths if row not in sense], author.strength(page)
        trial = author.trial([author.script(page)])
        run = describe_run("guide", trial, author.deals, sampling, 0) | idle_changes(
            trial, (), author.deals, runner
        )
        run["metrics"][CHOSEN] = {
            "help": "The share of offers on which the rules take the action.",
            "unit": None,
            "margin": 0.01,
        }
        at_table = f"{counted(table.seats, 'player')} under {ruleset.label} rules"
        summary = f"A guide drafted from {named.label}, for {at_table} (seed {table.seed})."
        every_rule = [rule for *_, rule in numbered_rules(page)]
        run |= {
            "strategy": named.label,
            "aim": author.aim,
            "lower_is_better": table.sign_of(author.aim) < 0,
            "searched": allowed,
            "against": joined([each.label for each in author.rivals]) if table.seats > 1 else None,
            "questions": {decision: question(setup.game, decision) for decision in page},
            "definitions": definitions(ruleset, every_rule),
            "has_prohibitions": any(rule.avoids for rule in every_rule),
            "script": script_text(setup.game, page, summary, partial(rule_words, ruleset)),
        }
        chart = author.chart(page, _watched(allowed))
        return Findings(run, {"advice": advice, "common_sense": sense, "strength": strength, "chart": chart})

    return Job([ruleset], play, learns=bool(table.learners))


def _watched(budget: int) -> int:
    return min(max(budget // 100, _FEWEST_WATCHED), _MOST_WATCHED)


def _usual_teacher(ruleset: Ruleset, seats: int) -> Script:
    """A guide imitates one learner. A second shows how sure their gains are."""
    player = default_player([ruleset])
    return changed(ruleset.game, player, {"runs": 2}) if learners_in(player) else player


class _Author:
    def __init__(self, runner: Runner, table: Plan, teacher: Script, sampling: Sampling) -> None:
        self._runner, self._table, self._teacher, self._sampling = runner, table, teacher, sampling
        self._game, self._ruleset, self._rival = (
            table.game,
            table.variants[0].ruleset,
            best_script(table.game),
        )
        # Rules that meet a single script learn to exploit it. At larger tables, teachers would take too long.
        is_duel = table.seats == 2 and teacher.label != self._rival.label
        self.rivals = [self._rival, teacher] if is_duel else [self._rival]
        self.aim, self.deals = default_metric(table), -(-sampling.amount.games // table.seats)

    def script(self, page: Guide, has_switches: bool = False) -> Script:
        return read_script(self._game, script_of(self._game, page, has_switches))

    def trial(self, players: Sequence[Script], rival: Script | None = None) -> Plan:
        """Make a variant for each of these players, with the same rival in every other seat."""
        field = [rival or self._rival] * (self._table.seats - 1)
        variants = [
            Variant(f"page {number}", self._ruleset, challenge(each, field))
            for number, each in enumerate(players)
        ]
        return replace(self._table, variants=variants)

    def _measure(self, trial: Plan, first: int = 0, metric: str = "") -> list[Measured]:
        work = BlockSums(trial, range(first, first + self.deals), only=metric or self.aim)
        part = self._runner.run(work)
        if not first:
            self._runner.unfinished.add(trial, part)
        figure = next(each for each in work.figures(0) if each.strategy == CHALLENGER)
        return [work.measured(part, number, self.deals, figure) for number in range(len(trial.variants))]

    def _watch(self, player: Script, number: int, games: int) -> tuple[Any, Any]:
        first, plan = (
            (SEARCH_DEALS + number * _MOST_WATCHED) * self._table.seats,
            self.trial([player], self._teacher),
        )
        work = Demonstrations(plan, range(first, first + max(games, 1)), self._teacher)
        with closing(self._runner.parts(work, self._report)) as parts:
            done = list(parts)
        made, listed = (
            np.concatenate([each for part in done for each in part[key]]) for key in ("made", "listed")
        )
        return made, listed

    def _examples(self, made: Any, listed: Any) -> dict[str, Examples]:
        asked = [name for name, number in self._game.decisions.items() if (made[:, DECISION] == number).any()]
        return {name: Examples(self._ruleset, name, made, listed) for name in asked}

    def _report(self) -> None:
        self._runner.progress.report("Drafting the rules")

    def write(self, budget: int) -> tuple[Guide, list[tuple[str, int]]]:
        """Return the page, and the decision and order of each rule that is common sense.

        Each draft also learns from the positions that the one before gets into (DAgger: Ross and others, 2011).
        """
        player, watched, drafts = self._teacher, [], list[Guide]()
        for number in range(_DRAFTS):
            watched.append(self._watch(player, number, _watched(budget)))
            with threadpool_limits(1):  # or the libraries' idle threads would spin during the games
                drafters = drafters_of(self._examples(*map(np.concatenate, zip(*watched, strict=True))))
                drafts.append(fit(drafters, self._report))
            player = self.script(drafts[-1], has_switches=True)
        scripts = [self.script(each, has_switches=True) for each in drafts]
        merits = [each.value for each in self._merits(scripts, SEARCH_DEALS // 4)]
        page = drafts[merits.index(max(merits))]
        editor = Editor(self._runner, self._table, self.rivals, self.aim, drafters)
        rounds = min(budget // _LEAST_ROUND, _ROUNDS)
        share = budget // (4 * rounds + 1)  # a round improves with three shares, and shortens with one
        for spare in [*_SPARE_RULES, *[0] * rounds][:rounds]:
            page = editor.improved(editor.shortened(page, MOST_ADVICE + spare, share), drafts, 3 * share)
        page = editor.shortened(page, MOST_ADVICE, share)
        page = self._proven(
            {each: [*map(drafters[each].examples.in_order_of_play, page[each])] for each in page}
        )
        return page, editor.common_sense(page)

    def _merits(self, scripts: Sequence[Script], first: int) -> list[Measured]:
        """Return how well each script does on average against the rivals, negated if less is better."""
        weight = self._table.sign_of(self.aim) / len(self.rivals)
        by_rival = [self._measure(self.trial(scripts, rival), first) for rival in self.rivals]
        return [sum(others, one) * weight for one, *others in zip(*by_rival, strict=True)]

    def _losses_without(self, page: Guide, kept: Sequence[int], first: int) -> list[Estimate]:
        """Return what the rules with these numbers lose without each. The intervals hold for all at once."""
        whole, every = self.script(page, has_switches=True), range(len(list(numbered_rules(page))))
        scripts = [
            changed(
                self._game,
                whole,
                {switch_name(each): int(each in kept and each != left_out) for each in every},
            )
            for left_out in [None, *kept]
        ]
        full, *others = self._merits(scripts, first)
        confidence = jointly(self._sampling.confidence, len(kept))
        return [(full - without).difference(confidence, self.aim == "win_rate") for without in others]

    def _proven(self, page: Guide) -> Guide:
        """Drop the rules whose worth is in doubt. The margin lets the rest show theirs again on fresh deals."""
        left, dropped = dict(enumerate(numbered_rules(page))), []
        for first in count(SEARCH_DEALS // 8, self.deals):
            worths = zip(left, self._losses_without(page, list(left), first) if left else [], strict=True)
            weakest = {  # one of each decision, since two may stand in for each other
                left[number][0]: number
                for number, worth in sorted(worths, key=lambda each: -each[1].estimate)
                if worth.estimate <= _MARGIN * (worth.estimate - worth.low)
            }
            if not weakest:
                break
            dropped += [left.pop(number) for number in weakest.values()]
        return edited(page, [Revision(decision, order - 1, True) for decision, order, _ in dropped])

    def worths(self, page: Guide) -> Rows:
        """A rule's worth is what the page loses without it. The rows come in that order."""
        listed = list(numbered_rules(page))
        found = self._losses_without(page, range(len(listed)), 0) if listed else []
        rows = [
            {
                "decision": decision,
                "order": order,
                "rule": rule_words(self._ruleset, decision, rule),
                "metric": self.aim,
                **columns(worth),
            }
            for (decision, order, rule), worth in zip(listed, found, strict=True)
        ]
        return sorted(rows, key=lambda row: -row["estimate"])

    def strength(self, page: Guide) -> Rows:
        rows, script, confidence = [], self.script(page, has_switches=True), self._sampling.confidence
        rivals = {each.label: each for each in (self._rival, self._teacher)}
        for label, rival in rivals.items() if self._table.seats > 1 else [(NOBODY, self._rival)]:
            for metric in ("win_rate", "score"):
                [found] = self._measure(self.trial([script], rival), metric=metric)
                estimate = found.rate(confidence) if metric == "win_rate" else found.mean(confidence)
                rows.append({"rival": label, "metric": metric, **columns(estimate)})
        return rows

    def chart(self, page: Guide, games: int) -> Rows:
        """Chart the decisions whose rules depend most on the position. A routine's moves are all made in the end."""
        examples = self._examples(*self._watch(self.script(page, has_switches=True), _DRAFTS, games))
        conditional = {
            each: 0 if repeats(self._game, each) else sum(bool(rule.when) for rule in page[each])
            for each in page
            if each in examples
        }
        ranked = sorted(conditional, key=lambda each: (-conditional[each], -len(page[each])))
        charts = [
            Chart(self._ruleset, each, page[each], examples[each]).rows(self._sampling.confidence)
            for each in [*filter(conditional.get, ranked)][:_CHARTS] or ranked[:1]
        ]
        telling = [rows for rows in charts if len({row["case"] for row in rows}) > 1]
        return [row for rows in telling or charts[:1] for row in rows]
