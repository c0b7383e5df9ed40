"""The `Roster` of a run's `learned` players: which learners there are, and how much training they get."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from citadels_sim.engine.rules import Ruleset, read_rules
from citadels_sim.inputs.snapshot import FileSnapshot, using_snapshot
from citadels_sim.jit.digests import digest
from citadels_sim.runner.ledger import Files
from citadels_sim.runner.plan import Plan, Variant, default_metric
from citadels_sim.runner.runner import Runner
from citadels_sim.runner.stopping import aside
from citadels_sim.strategies.defaults import Defaults, Method, fresh_defaults
from citadels_sim.strategies.lookup import (
    best_player,
    changed,
    learned_script,
)
from citadels_sim.strategies.network.player import LEARNED, notes_in
from citadels_sim.strategies.network.policy import NetworkPolicy, learners_in, with_network, with_stand_in
from citadels_sim.strategies.scripts import Script
from citadels_sim.training import walks
from citadels_sim.training.course import Sample, training_seconds, usual_budget
from citadels_sim.training.learners import Learners, Missing, Task, stronger_script, trials_of
from citadels_sim.training.supply import Supply, check_room, player_in, rules_digest
from citadels_sim.training.trials import Outlook, final_confidence, outlook_of

_SAMPLE_SEED = 0
_MORE_EFFORT = 4  # times the training, for learners that a script beats or that are still rising
_MOST_EFFORT = 16  # times the usual training
_STEEP = 5  # margins, gained in the second half of the training
_GROUPS_A_BUDGET = 10  # of lessons, for which a learner gets the usual training once more
_PLAY_SHARE = 0.35  # playing a game takes about this share of the time that learning from it does


Enrolled = dict[tuple[Variant, str], Learners]  # by the label of each `learned` player


class _Versions:
    """One `learned` player as each of its learners plays it. A network is loaded only while it is in use."""

    def __init__(self, script: Script, files: Mapping[str, bytes], names: Sequence[str]) -> None:
        self._script, self._files, self._names = script, files, names
        self._in_use = WeakValueDictionary[int, Script]()

    def __call__(self, number: int) -> Script:
        if not self._names:
            return self._script
        return self._in_use.get(number) or self._in_use.setdefault(
            number, with_network(self._script, player_in(self._files, self._names[number]))
        )

    def __reduce__(self) -> tuple[Any, ...]:
        own = Files((name, self._files[name]) for name in self._names if name in self._files)
        return _Versions, (self._script, own, self._names)


class Roster:
    """The learners of one run, and how much training they get."""

    def __init__(
        self,
        runner: Runner,
        defaults: Defaults | None = None,
        most_games: int | None = None,  # a study's draft's cap for each learner
        snapshot: FileSnapshot | None = None,  # it has the run's copy of the player that they start from
    ) -> None:
        self.runner, self.files, self._supply = runner, runner.ledger.files, Supply(runner)
        self.stand_in: Script | None = None  # a script that plays for the learners, who could not match it
        self.trained_on: list[Outlook] = []  # why, each time that the figures made the run do so
        self.is_moving = False  # whether they still did at the limit
        self._defaults, self._most_games = defaults or fresh_defaults(), most_games
        self._snapshot = snapshot or FileSnapshot({})
        self._groups: dict[tuple[str, int], Learners] = {}  # by a digest of their task, and their effort
        self._effort = 1  # a multiple of the usual training
        self._doublings = 0  # of that, each of which goes on from the learners before it
        self._is_settled = False  # whether both are final
        self._first_share = 1.0  # of the usual training, for learners that have no `master` to start from

    @property
    def groups(self) -> list[Learners]:
        """All the learners, less those that a longer training has replaced."""
        return [each for (_, effort), each in self._groups.items() if effort in (0, self._whole_effort)]

    @property
    def _whole_effort(self) -> int:
        return self._effort << self._doublings

    def trained(
        self,
        plan: Plan,
        games: float = 0,
        later: Sequence[Variant] = (),
        deal: int | None = None,
        path: Sequence[Variant] = (),
        lessons: Sequence[Sequence[Variant]] = (),
    ) -> Plan:
        """Return the plan with networks for its `learned` players. Each learns its own variant's rules by self-play.

        Args:
            games: How many the run goes on to play, in all.
            later: Variants that the run goes on to learn. Both are only for the estimate of its time.
            deal: The only deal to be played, which needs only one learner.
            path: The variants in an order in which each differs little from the last, if they may share their work.
            lessons: Groups of variants that differ from the first only in one card, whose cost and power a network
                sees. The same learners then play every variant, after practising these.
        """
        while plan.learners:
            if Outlook.UNDECIDED in self.trained_on and plan.learners == self._defaults.learners:
                plan = _with_learners(plan, self._defaults.most_learners)
            with self.runner.compiling(plan, learns=True), using_snapshot(self._snapshot):
                enrolled = aside(partial(self._enrol, plan, lessons))
            paths = self._paths(path, enrolled)
            between = [group for each in paths for group in each[1:-1]]
            groups = [each for each in dict.fromkeys(enrolled.values()) if each not in between]
            numbers = range(plan.learners) if deal is None else [deal % plan.learners]
            if not self.stand_in:
                self._forecast(self._supply.missing(groups, numbers), between, games, later)
            judged = [each for each in self._judged(enrolled) if each not in between]
            if not (self._is_settled or self.trained_on) and self._falls_short(judged):
                continue
            if not self.stand_in:
                self._supply.train(groups, numbers)
                if not self._is_settled and self._trains_on(plan, groups):
                    continue
                for each in paths:
                    self._supply.walk(each)
            self._is_settled = True
            return replace(plan, variants=self._with_versions(plan.variants, enrolled))
        return plan

    def start_small(self) -> None:
        """Suit the training to a run that looks only for large effects.

        Learners that start from nothing get less at first, and more than the usual only while they rise steeply.
        """
        self._first_share = 1 / _MORE_EFFORT

    def confidence(self, plan: Plan) -> float:
        """Return the level for the intervals of a plan's differences, which allows for any choice to train on."""
        assert plan.contrast
        return final_confidence(plan.contrast) if self._may_train_on(plan) else plan.contrast

    def one_player(self, script: Script, ruleset: Ruleset, seats: int) -> Script:
        """Return the script or, if it is `learned`, its first learner."""
        if not learners_in(script):
            return script
        plan = Plan([Variant(ruleset.label, ruleset, [script] * seats)], _SAMPLE_SEED)
        return self.trained(plan, deal=0).variants[0].in_deal(0).scripts[0]

    def _enrol(self, plan: Plan, lessons: Sequence[Sequence[Variant]]) -> Enrolled:
        """Find the learners of each variant and player. Those with the same rules and settings are the same."""
        start = best_player(plan.game)
        table = Variant("", read_rules(plan.game, None), [start] * plan.game.usual_players)
        sample, enrolled = Sample.of(table, _SAMPLE_SEED), {}
        usual = self._usual_budget(plan, start, sample)
        learning = plan.variants[:1] if lessons else plan.variants
        has_one_ruleset = len({rules_digest(each.ruleset, len(each.players)) for each in learning}) == 1
        practised = [[(each.ruleset, each.card) for each in group] for group in lessons]
        usual *= 1 + len(lessons) // _GROUPS_A_BUDGET
        for variant in learning:
            ruleset, seats = variant.ruleset, len(variant.players)
            for script in _learning_in(variant):
                budget, seed = (int(script.parameters[name].value) for name in ("budget", "seed"))
                key = (
                    digest(rules_digest(ruleset, seats), budget or usual, seed),
                    0 if budget else self._effort,
                )
                if key not in self._groups:
                    games = int(min(budget or usual, self._most_games or math.inf))
                    task = _task(ruleset, seats, start, games, seed, self._defaults.method, sample.decisions)
                    name = ruleset.label if has_one_ruleset else variant.label
                    self._groups[key] = Learners(
                        name, replace(task, lessons=practised), len(self._groups) + 1, []
                    )
                group = self._groups[key]
                for times in range(1, 1 + (0 if budget else self._doublings)):
                    longer = replace(group.task, budget=2 * group.task.budget)
                    further = Learners(group.name, longer, len(self._groups) + 1, [], group)
                    group = self._groups.setdefault((key[0], self._effort << times), further)
                enrolled[variant, script.label] = group
                group.name_files(plan.learners)
        alike = plan.variants if lessons else ()
        return enrolled | {(each, label): group for (_, label), group in enrolled.items() for each in alike}

    def _usual_budget(self, plan: Plan, start: Script, sample: Sample) -> int:
        """It follows from the game's usual rules and table, so that every variant gets the same training."""
        game, has_effects = plan.game, any(each.ruleset.effects.held for each in plan.variants)
        is_short = not has_effects and isinstance(start.policy, NetworkPolicy)
        share = self._defaults.short_share if is_short else self._defaults.long_share
        if not isinstance(start.policy, NetworkPolicy):
            share *= self._first_share
        return max(usual_budget(game, sample, share * self._effort), 2)

    def _judged(self, enrolled: Enrolled) -> list[Learners]:
        """Return the learners whose strength is ours to answer for. A user's own budget is not judged."""
        if self._most_games or not self._defaults.checks_strength:
            return []
        groups = (
            group
            for (variant, label), group in enrolled.items()
            if not variant.strategies[label].script.parameters["budget"].value
        )
        return list(dict.fromkeys(groups))

    def _falls_short(self, groups: Sequence[Learners]) -> bool:
        """Try the first learners, and raise the effort if they are too weak. All get the same, to be fair to each."""
        fresh = [each for each in groups[:1] if not isinstance(each.task.start.policy, NetworkPolicy)]
        self._supply.train(fresh, [0])
        if self._effort < _MOST_EFFORT and any(map(self.is_still_rising, fresh)):
            self._effort *= _MORE_EFFORT
            return True
        if (script := self._unbeaten_script(groups)) and self._effort < _MORE_EFFORT:
            self._effort = _MORE_EFFORT
            return True
        self.stand_in = script
        return False

    def is_still_rising(self, group: Learners) -> bool:
        """Return whether the first learner, with no `master` to start from, gained much in its second half."""
        notes = notes_in(self._supply.checked(group.files[0]))
        if notes.get("is_rising") and self._first_share < 1 <= self._first_share * self._effort:
            return bool(
                abs(notes["gains"][-1][1])
                > _STEEP * group.task.ruleset.game.metrics.by_name[notes["aim"]].margin
            )
        return bool(notes.get("is_rising"))

    def _unbeaten_script(self, groups: Sequence[Learners]) -> Script | None:
        """Return a script that beats the first learner of any variant."""
        self._supply.train(groups, [0])
        for group in groups:
            player = learned_script(group.task.ruleset.game, player_in(self.files, group.files[0]), LEARNED)
            if script := stronger_script(group.task, player, self.runner):
                return script
        return None

    def _may_train_on(self, plan: Plan) -> bool:
        """That is for a comparison of rules by tables of learners whose number and budget the user has left to us."""
        scripts = [script for variant in plan.variants for script in variant.scripts]
        usual = (self._defaults.learners, self._defaults.most_learners)
        return bool(
            plan.contrast
            and self._defaults.most_learners
            and not self._most_games
            and all(learners_in(each) in usual and not each.parameters["budget"].value for each in scripts)
        )

    def _trains_on(self, plan: Plan, groups: Sequence[Learners]) -> bool:
        """Ask for more training or more learners, if the headline figures need it and the limits allow it."""
        if (
            not (plan.contrast and self._may_train_on(plan))
            or len(groups) < 2
            or Outlook.UNDECIDED in self.trained_on
        ):
            return False
        baseline, *others = (
            trials_of(groups[0].task, map(self._supply.checked, each.files)) for each in groups
        )
        outlook = outlook_of([each - baseline for each in others], plan.contrast)
        self.is_moving = outlook is Outlook.MOVING
        if self.is_moving and self._whole_effort < _MOST_EFFORT:
            self._doublings += 1
        elif not (
            outlook is Outlook.UNDECIDED
            and self._whole_effort == 1
            and plan.learners < self._defaults.most_learners
        ):
            return False
        self.trained_on.append(outlook)
        return True

    def _paths(self, variants: Sequence[Variant], enrolled: Enrolled) -> list[list[Learners]]:
        """Return the learners along each path that is worth walking. Tables of different sizes are too unlike."""
        ours, paths = self._judged(enrolled), dict[tuple[int, int], list[Learners]]()
        along = (enrolled[each, script.label] for each in variants for script in _learning_in(each))
        for group in dict.fromkeys(along) if self._defaults.shares_work else ():
            if group in ours and len(group.files) >= walks.FEWEST_LEARNERS:
                paths.setdefault((group.task.seats, group.task.seed), []).append(group)
        return [each for each in paths.values() if len(each) >= walks.FEWEST_POINTS]

    def _forecast(
        self, missing: Missing, between: Sequence[Learners], games: float, later: Sequence[Variant]
    ) -> None:
        latest = self.groups[-1].task
        steps = sum(name not in self.files for group in between for name in group.files)
        more = sum(max(each.learners, default=0) for each in later)
        learners = len(missing) + steps + more
        budget = sum(task.budget for task, _ in missing.values())
        budget += (more + steps // walks.STEPS_A_BUDGET) * latest.budget
        check_room(learners, latest)
        seconds = training_seconds(latest.ruleset.game, latest.sample, budget + _PLAY_SHARE * games)
        effort = self._whole_effort * self._first_share
        longer = f", who need {effort:g} times the usual training," if effort > 1 else ""
        purpose = f"to train {learners:,} learners{longer} and play" if learners else ""
        self.runner.progress.expect(seconds / self.runner.threads, purpose)

    def _with_versions(self, variants: Sequence[Variant], enrolled: Enrolled) -> list[Variant]:
        made: dict[tuple[int, Learners], _Versions] = {}  # variants that share a script share its weights too

        def versions(script: Script, group: Learners) -> _Versions:
            if self.stand_in:
                new = _Versions(with_stand_in(script, self.stand_in), {}, ())
            else:
                new = _Versions(script, self.files, group.files)
            return made.setdefault((id(script), group), new)

        def with_versions(old: Variant) -> Variant:
            by_label = {each.label: versions(each, enrolled[old, each.label]) for each in _learning_in(old)}
            return Variant(old.label, old.ruleset, old.scripts, old.save, old.card, by_label)

        return [with_versions(each) if each.learners else each for each in variants]


def _learning_in(variant: Variant) -> Iterable[Script]:
    return {each.label: each for each in variant.scripts if learners_in(each)}.values()


def _with_learners(plan: Plan, learners: int) -> Plan:
    made: dict[int, Script] = {}

    def with_more(script: Script) -> Script:
        more = (
            replace(changed(plan.game, script, {"runs": learners}), label=script.label)
            if learners_in(script)
            else script
        )
        return made.setdefault(id(script), more)

    variants = [
        Variant(each.label, each.ruleset, list(map(with_more, each.scripts)), each.save, each.card)
        for each in plan.variants
    ]
    return replace(plan, variants=variants)


def _task(
    ruleset: Ruleset, seats: int, start: Script, budget: int, seed: int, method: Method, usual_length: float
) -> Task:
    variant = Variant("", ruleset, [start] * seats)
    sample = Sample.of(variant, _SAMPLE_SEED)
    aim = "score" if sample.is_for_stakes else default_metric(Plan([variant], seed))
    return Task(variant.ruleset, seats, start, sample, aim, budget, seed, method, usual_length)
