"""The verb `guide`, which turns a strong player into a page of rules, and measures what following them wins."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from citadels_sim.engine.cards import Columns
from citadels_sim.engine.rules import Ruleset, RulesSpec
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.reporting.wording import counted
from citadels_sim.runner.deals import BlockSums
from citadels_sim.runner.estimates import Rows, columns
from citadels_sim.runner.plan import Plan, Variant, default_metric
from citadels_sim.runner.race import SEARCH_DEALS
from citadels_sim.runner.runner import Runner
from citadels_sim.stats.blocks import Measured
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
from citadels_sim.verbs.guide.chart import CHOSEN, chart_rows
from citadels_sim.verbs.guide.drafts import Editor, fit
from citadels_sim.verbs.guide.examples import DECISION, Demonstrations, Examples
from citadels_sim.verbs.guide.report import NOBODY
from citadels_sim.verbs.guide.rules import (
    Guide,
    GuideRule,
    numbered_rules,
    script_of,
    script_text,
    switch_name,
)

_DRAFTS, _ROUNDS, _LEAST_ROUND = 3, 6, 200_000
_CHARTS, _FEW_NAMES = 2, 20
_FEWEST_WATCHED, _MOST_WATCHED = 200, 4000  # games, for each draft


@verb(VERB)
def guide(
    game: str,
    *,
    rules: RulesSpec | None = None,
    seats: Number | None = None,
    strategy: StrategySpec | None = None,
    budget: Number = 8_000_000,
    games: Number = 20_000,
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
    """Write a page of rules that imitate a strong player. `run["script"]` is their text as a script.

    The table `advice` has each rule and what it is worth, and `strength` has what following them all wins. Both are
    measured on fresh deals. The arguments are those of `simulate`, and:

    Args:
        seats: The number of players.
        strategy: The player to learn from. By default it is `master`, or `learned` for rules that `master` has not met.
        budget: The games that the search for good rules may play.
        games: How many to play for each figure.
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
        page = author.write(allowed)
        advice, strength = author.advice(page), author.strength(page)
        page = {decision: page[decision] for decision in dict.fromkeys(row["decision"] for row in advice)}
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
        summary = f"{counted(len(advice), 'rule')} from {named.label}, for {at_table} (seed {table.seed})."
        run |= {
            "strategy": named.label,
            "aim": author.aim,
            "lower_is_better": table.sign_of(author.aim) < 0,
            "searched": allowed,
            "against": best_script(setup.game).label if table.seats > 1 else None,
            "questions": {
                name: setup.game.questions[setup.game.decisions[name]].help.replace("`", '"') for name in page
            },
            "script": script_text(setup.game, page, summary),
        }
        chart = author.chart(page, _watched(allowed))
        return Findings(run, {"advice": advice, "strength": strength, "chart": chart})

    return Job([ruleset], play, learns=bool(table.learners))


def _watched(budget: int) -> int:
    return min(max(budget // 100, _FEWEST_WATCHED), _MOST_WATCHED)


def _place_in_chart(rules: Sequence[GuideRule], examples: Examples) -> tuple[bool, bool, int]:
    """A chart tells most where the rules name a few actions, and depend on the position."""
    conditional = sum(bool(rule.when) for rule in rules)
    return not any(rule.names for rule in rules), len(examples.names) > _FEW_NAMES, -conditional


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
        self.aim, self.deals = default_metric(table), -(-sampling.amount.games // table.seats)

    def script(self, page: Guide, has_switches: bool = False) -> Script:
        return read_script(self._game, script_of(self._game, page, has_switches))

    def trial(self, players: Sequence[Script], rival: Script | None = None) -> Plan:
        """Make a variant for each of these players, with the same rival in every other seat."""
        field = [rival or self._rival] * (self._table.seats - 1)
        variants = [
            Variant(str(number), self._ruleset, challenge(each, field)) for number, each in enumerate(players)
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

    def write(self, budget: int) -> Guide:
        """Each draft also learns from the positions that the one before gets into (DAgger: Ross and others, 2011)."""
        player, watched, drafts = self._teacher, [], list[Guide]()
        for number in range(_DRAFTS):
            watched.append(self._watch(player, number, _watched(budget)))
            examples = self._examples(*map(np.concatenate, zip(*watched, strict=True)))
            with threadpool_limits(1):  # or the libraries' idle threads would spin during the games
                drafts.append(fit(examples, self._report))
            player = self.script(drafts[-1], has_switches=True)
        scripts, sign = (
            [self.script(each, has_switches=True) for each in drafts],
            self._table.sign_of(self.aim),
        )
        merits = [sign * each.value for each in self._measure(self.trial(scripts), SEARCH_DEALS // 4)]
        page, editor = (
            drafts[merits.index(max(merits))],
            Editor(self._runner, self._table, self._rival, self.aim),
        )
        rounds = min(budget // _LEAST_ROUND, _ROUNDS)
        for _ in range(rounds):
            page = editor.improved(page, drafts, examples, budget // (rounds + 1))
        return editor.shortened(page, budget // (rounds + 1))

    def advice(self, page: Guide) -> Rows:
        """A rule's worth is what the page loses without it. The rows come in that order."""
        whole, listed = self.script(page, has_switches=True), list(numbered_rules(page))
        lesser = [changed(self._game, whole, {switch_name(number): 0}) for number in range(len(listed))]
        full, *others = self._measure(self.trial([whole, *lesser]))
        sign, confidence = self._table.sign_of(self.aim), self._sampling.confidence
        rows = [
            {
                "decision": decision,
                "order": order,
                "rule": rule.words(self._game, self._game.questions[self._game.decisions[decision]].kind),
                "metric": self.aim,
                **columns(((full - without) * sign).difference(confidence, self.aim == "win_rate")),
            }
            for (decision, order, rule), without in zip(listed, others, strict=True)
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
        """Chart the most telling decisions, other than those among seats."""
        examples = self._examples(*self._watch(self.script(page, has_switches=True), _DRAFTS, games))
        decisions = [each for each in page if each in examples and examples[each].names]
        decisions.sort(key=lambda each: _place_in_chart(page[each], examples[each]))
        confidence = self._sampling.confidence
        return [
            row
            for each in decisions[:_CHARTS]
            for row in chart_rows(self._ruleset, each, page[each], examples[each], confidence)
        ]
