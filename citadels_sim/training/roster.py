"""The `Roster` of a run's `learned` players. A learner comes from the run's own files, the cache, or self-play."""

import math
import shutil
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import product
from typing import Any
from weakref import WeakValueDictionary

from citadels_sim.engine.game import Game
from citadels_sim.engine.rules import Ruleset, read_rules
from citadels_sim.inputs.errors import InputError
from citadels_sim.jit import cache
from citadels_sim.jit.digests import digest
from citadels_sim.runner.ledger import Files
from citadels_sim.runner.packing import code_digest
from citadels_sim.runner.plan import Plan, Variant, default_metric
from citadels_sim.runner.runner import Runner
from citadels_sim.runner.stopping import aside, undisturbed
from citadels_sim.strategies.defaults import Defaults, fresh_defaults
from citadels_sim.strategies.lookup import best_player, best_script, has_master, learned_script, read_script
from citadels_sim.strategies.network.player import LEARNED, LearnedPlayer, read_player, unpack
from citadels_sim.strategies.network.policy import NetworkPolicy, learners_in, with_network, with_stand_in
from citadels_sim.strategies.players import is_master_strong
from citadels_sim.strategies.scripts import DEFAULT, Script
from citadels_sim.training.learners import FILE, Lessons, Task, stronger_script
from citadels_sim.training.trainer import Sample, training_seconds, usual_budget

_SAMPLE_SEED = 0
_MORE_EFFORT = 4  # times the training, for learners that a script beats or that are still rising
_MOST_EFFORT = 16  # times the usual training
_PLAY_SHARE = 0.35  # playing a game takes about this share of the time that learning from it does


@dataclass(frozen=True, eq=False)
class Learners:
    """The learners of one task, as a run has them."""

    name: str  # of the variant
    task: Task
    files: Sequence[str]  # the name of each one's file


Enrolled = dict[tuple[Variant, str], Learners]  # by the label of each `learned` player
Missing = Mapping[str, tuple[Task, int]]  # each learner with its number, by the name of its file


class _Versions:
    """One `learned` player as each of its learners plays it. A network is loaded only while it is in use."""

    def __init__(self, script: Script, files: Mapping[str, bytes], names: Sequence[str]) -> None:
        self._script, self._files, self._names = script, files, names
        self._in_use = WeakValueDictionary[int, Script]()

    def __call__(self, number: int) -> Script:
        if not self._names:
            return self._script
        return self._in_use.get(number) or self._in_use.setdefault(
            number, with_network(self._script, _player(self._files, self._names[number]))
        )

    def __reduce__(self) -> tuple[Any, ...]:
        own = Files((name, self._files[name]) for name in self._names if name in self._files)
        return _Versions, (self._script, own, self._names)


class Roster:
    """The learners of one run, and how much training they get."""

    def __init__(
        self, runner: Runner, defaults: Defaults | None = None, most_games: int | None = None
    ) -> None:
        """`most_games` is a study's draft's cap for each learner."""
        self.runner, self.files = runner, runner.ledger.files
        self.groups: dict[str, Learners] = {}  # by a digest of their task
        self.stand_in: Script | None = (
            None  # a script that plays for the learners, since they could not match it
        )
        self._defaults, self._most_games = defaults or fresh_defaults(), most_games
        self._effort, self._is_settled = (
            1,
            False,
        )  # a multiple of the usual training, and whether that is final

    def trained(
        self, plan: Plan, games: float = 0, later: Sequence[Variant] = (), deal: int | None = None
    ) -> Plan:
        """Return the plan with networks for its `learned` players. Each learns its own variant's rules by self-play.

        Args:
            games: How many the run goes on to play, in all.
            later: Variants that the run goes on to learn. Both are only for the estimate of its time.
            deal: The only deal to be played, which needs only one learner.
        """
        if not plan.learners:
            return plan
        numbers = range(plan.learners) if deal is None else [deal % plan.learners]
        with self.runner.compiling(plan, learns=True):
            enrolled = aside(lambda: self._enrol(plan))
        groups = list(dict.fromkeys(enrolled.values()))
        if not self.stand_in:
            self._forecast(self._missing(groups, numbers), games, later)
        if not self._is_settled and self._effort < _MOST_EFFORT and self._is_rising(enrolled):
            self._effort *= _MORE_EFFORT
            return self.trained(plan, games, later, deal)
        if not self._is_settled and (script := self._unbeaten_script(enrolled)):
            if self._effort < _MORE_EFFORT:
                self._effort = _MORE_EFFORT
                return self.trained(plan, games, later, deal)
            self.stand_in = script
        self._is_settled = True
        if not self.stand_in:
            self._train(self._missing(groups, numbers))
        return replace(plan, variants=self._with_versions(plan.variants, enrolled))

    def one_player(self, script: Script, ruleset: Ruleset, seats: int) -> Script:
        """Return the script or, if it is `learned`, its first learner."""
        if not learners_in(script):
            return script
        plan = Plan([Variant(ruleset.label, ruleset, [script] * seats)], _SAMPLE_SEED)
        return self.trained(plan, deal=0).variants[0].in_deal(0).scripts[0]

    def _enrol(self, plan: Plan) -> Enrolled:
        """Find the learners of each variant and player. Those with the same rules and settings are the same."""
        starts = {
            seats: self._start(plan.game, seats) for seats in {len(each.players) for each in plan.variants}
        }
        usual, enrolled = self._usual_budget(plan, starts.values()), {}
        has_one_ruleset = len({_rules_digest(each.ruleset, len(each.players)) for each in plan.variants}) == 1
        for variant in plan.variants:
            ruleset, seats = variant.ruleset, len(variant.players)
            for script in _learning_in(variant):
                budget, seed = (int(script.parameters[name].value) for name in ("budget", "seed"))
                key = digest(_rules_digest(ruleset, seats), budget, seed, budget or (usual, self._effort))
                if key not in self.groups:
                    games = int(min(budget or usual, self._most_games or math.inf))
                    files = [FILE.format(len(self.groups) + 1, each + 1) for each in range(plan.learners)]
                    name = ruleset.label if has_one_ruleset else variant.label
                    self.groups[key] = Learners(
                        name, _task(ruleset, seats, starts[seats], games, seed), files
                    )
                enrolled[variant, script.label] = self.groups[key]
        return enrolled

    def _start(self, game: Game, seats: int) -> Script:
        if is_master_strong(game, seats, self._defaults):
            return best_player(game)
        return read_script(game, DEFAULT) if has_master(game) else best_script(game)

    def _usual_budget(self, plan: Plan, starts: Iterable[Script]) -> int:
        """It follows from the game's usual rules and table, so that every variant gets the same training."""
        game, has_effects = plan.game, any(each.ruleset.effects.held for each in plan.variants)
        is_short = not has_effects and all(isinstance(each.policy, NetworkPolicy) for each in starts)
        share = self._defaults.short_share if is_short else self._defaults.long_share
        usual = Variant("", read_rules(game, None), [best_player(game)] * game.usual_players)
        return max(usual_budget(game, Sample.of(usual, _SAMPLE_SEED), share * self._effort), 2)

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

    def _is_rising(self, enrolled: Enrolled) -> bool:
        """The first learner of the first variant speaks for all, so that they all get the same training."""
        groups = [
            each
            for each in self._judged(enrolled)[:1]
            if not isinstance(each.task.start.policy, NetworkPolicy)
        ]
        self._train(self._missing(groups, [0]))
        return any(self.is_still_rising(each) for each in groups)

    def is_still_rising(self, group: Learners) -> bool:
        """Return whether the first learner gained much in the second half of its training."""
        _player(self.files, group.files[0])  # this names a damaged file
        return bool(unpack(self.files[group.files[0]])[0]["learning"].get("is_rising"))

    def _unbeaten_script(self, enrolled: Enrolled) -> Script | None:
        """Return a script that beats the first learner of any variant."""
        groups = self._judged(enrolled)
        self._train(self._missing(groups, [0]))
        for group in groups:
            player = learned_script(group.task.ruleset.game, _player(self.files, group.files[0]), LEARNED)
            if script := stronger_script(group.task, player, self.runner):
                return script
        return None

    def _missing(self, groups: Iterable[Learners], numbers: Sequence[int]) -> Missing:
        """Take what the cache has, and return the learners that are still to be trained."""
        missing = {}
        for group, number in product(groups, numbers):
            if (name := group.files[number]) in self.files:
                continue
            if content := cache.load(_cache_name(group.task, number)):
                self._keep(name, content)
            else:
                missing[name] = group.task, number
        return missing

    def _forecast(self, missing: Missing, games: float, later: Sequence[Variant]) -> None:
        latest = next(reversed(self.groups.values())).task
        more = sum(max(each.learners, default=0) for each in later)
        learners, budget = (
            len(missing) + more,
            sum(task.budget for task, _ in missing.values()) + more * latest.budget,
        )
        _check_room(learners, latest)
        seconds = training_seconds(latest.ruleset.game, latest.sample, budget + _PLAY_SHARE * games)
        longer = f", who need {self._effort} times the usual training," if self._effort > 1 else ""
        purpose = f"to train {learners:,} learners{longer} and play" if learners else ""
        self.runner.progress.expect(seconds / self.runner.threads, purpose)

    def _train(self, missing: Missing) -> None:
        """Put each learner's file among the run's files."""
        if not missing:
            return
        runner, names, done = self.runner, list(missing), 0
        work = Lessons(list(missing.values()), max(runner.workers // len(names), 1))

        def announce() -> None:
            runner.progress.report(f"Learning the rules: {done} of {len(names)} players", done / len(names))

        with closing(runner.parts(work, announce)) as parts:
            for content in (each for part in parts for each in part["files"]):
                cache.save(_cache_name(*missing[names[done]]), content)
                self._keep(names[done], content)
                done += 1

    def _keep(self, name: str, content: bytes) -> None:
        with undisturbed():
            self.runner.ledger.keep_file(name, content)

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


def _task(ruleset: Ruleset, seats: int, start: Script, budget: int, seed: int) -> Task:
    variant = Variant("", ruleset, [start] * seats)
    sample = Sample.of(variant, _SAMPLE_SEED)
    aim = "score" if sample.is_for_stakes else default_metric(Plan([variant], seed))
    return Task(variant.ruleset, seats, start, sample, aim, budget, seed)


def _rules_digest(ruleset: Ruleset, seats: int) -> str:
    return digest(
        ruleset.described(), seats, ruleset.lowest_score_wins, int(ruleset.record(seats)._teammates)
    )


def _cache_name(task: Task, number: int) -> str:
    """The sample's games show any change in a starting script, or in a part of a game that its digest misses."""
    start = task.start.policy
    content = (
        code_digest(task.ruleset.game),
        _rules_digest(task.ruleset, task.seats),
        start.player.digest if isinstance(start, NetworkPolicy) else None,
        (task.sample.scores.tolist(), task.sample.decisions),
    )
    return f"learner_{digest(content, task.budget, task.seed, number)}"


def _check_room(learners: int, task: Task) -> None:
    """A learner's file is about as large as that of the network that it starts from."""
    start, folder = task.start.policy, tempfile.gettempdir()
    needed = learners * (start.player.weights.nbytes if isinstance(start, NetworkPolicy) else 0)
    if needed > (free := shutil.disk_usage(folder).free):
        raise InputError(
            f'the {learners:,} learners of this run need about {needed / 1e9:.1f} GB in "{folder}", which has '
            f"{free / 1e9:.1f} GB free. Ask for fewer variants or fewer `runs`, or set TMPDIR to a larger drive."
        )


def _player(files: Mapping[str, bytes], name: str) -> LearnedPlayer:
    try:
        return read_player(files[name])
    except InputError as error:
        raise InputError(f"{error.problem} If you delete it, it is trained again.", name) from None
