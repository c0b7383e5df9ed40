"""The training of the networks behind the player `learned`, as work whose units are whole learners.

A learner trains twice, on half of its budget each time, and each time until its steps have died away. So its two
versions are both finished players, and the gain of the second shows whether more learning still pays.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from citadels_sim.engine.rules import Ruleset
from citadels_sim.jit.digests import digest
from citadels_sim.runner.deals import BlockSums, PooledSums
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.race import SEARCH_DEALS
from citadels_sim.runner.runner import Runner
from citadels_sim.runner.totals import Figure, Layout
from citadels_sim.runner.work import Part, Worker
from citadels_sim.stats.ratios import Estimate
from citadels_sim.strategies.defaults import Method
from citadels_sim.strategies.lookup import best_script, learned_script, read_script, script_names
from citadels_sim.strategies.network.player import LearnedPlayer, notes_in
from citadels_sim.strategies.network.policy import NetworkPolicy
from citadels_sim.strategies.scratch import thread_scratch
from citadels_sim.strategies.scripts import Script
from citadels_sim.training.course import Course, Hyperparameters, Sample, usual_settings
from citadels_sim.training.trainer import Trainer
from citadels_sim.training.trials import Trials

FILE = "learned-{}-{}.npz"  # in a saved run: the number of the task, and of the learner
HALFWAY = "halfway"  # the label of a learner after the first half of its budget

_STRETCH_GAMES = 2000  # between two looks at whether to stop
_TEST_GAMES = 100, 50_000  # the fewest and the most, at each table that measures a gain
_TEST_SHARE = 0.04  # of the budget, at each table that measures a gain or gives a trial's figures
_RISING = 1.5  # margins. A first learner that gains more than this in its second half is not yet good enough
# At each table of the check against scripts. The second number is played only if the first leaves a doubt.
_GAMES = 400, 8000
_CONFIDENCE = 0.95
_LESSONS, _FEWEST_OF_A_GROUP = 48, 3


@dataclass(frozen=True)
class Task:
    """What the learners of one variant have in common."""

    ruleset: Ruleset
    seats: int
    start: Script
    sample: Sample
    aim: str
    budget: int
    seed: int
    method: Method
    usual_length: float  # the decisions in a game under the usual rules
    earlier: LearnedPlayer | None = None  # a learner that has had the first half of the budget already
    # Groups of rules that differ in one card, each with the number of that card, to practise in place of the one set.
    lessons: Sequence[Sequence[tuple[Ruleset, int | None]]] = ()
    is_step: bool = False  # that learner is of other rules, and the whole budget is one short stage

    def settings(self, start: Script) -> Hyperparameters:
        settings = usual_settings(self.sample, start, self.method, self.usual_length)
        settings = replace(settings, counts_on=bool(self.lessons))
        if start is self.start or self.is_step or not self.method.is_centred:
            return settings
        # A learner that began from nothing has too much left to learn for smaller steps.
        return replace(settings, rate=self.settings(self.start).rate)

    def table_of(self, player: Script) -> Variant:
        return Variant("", self.ruleset, [player] * self.seats)

    def challenges(self, player: Script, rival: Script, field: Script) -> list[Variant]:
        """Seat first the player and then the rival, alone at a table of the field."""
        others = [replace(field, label="field")] * (self.seats - 1)
        return [Variant("", self.ruleset, [replace(each, label=""), *others]) for each in (player, rival)]


@dataclass(frozen=True, eq=False)
class Learners:
    """The learners of one task, as a run has them."""

    name: str  # of the variant
    task: Task
    number: int  # among the run's tasks, from 1
    files: list[str]  # the name of each one's file
    earlier: "Learners | None" = None  # the same learners at half of this training, if they go on from there

    def name_files(self, learners: int) -> None:
        self.files.extend(FILE.format(self.number, each + 1) for each in range(len(self.files), learners))
        if self.earlier:
            self.earlier.name_files(learners)


Missing = Mapping[str, tuple[Task, int]]  # each learner with its number, by the name of its file


@dataclass(frozen=True)
class Lessons:
    learners: Sequence[tuple[Task, int]]  # each with its number, which pairs it with one of every other task
    threads: int  # for each learner

    games_a_unit, with_records = 0, False

    @cached_property
    def plan(self) -> Plan:
        task = self.learners[0][0]
        return Plan([task.table_of(task.start)], 0)

    @property
    def units(self) -> range:
        return range(len(self.learners))

    def new_worker(self) -> Worker:
        def learn(units: range) -> Part:
            if not units:  # this only compiles
                Trainer(_course(self.learners[0][0], self.plan.variants[0].scripts[0], 1, 0), 1)
            files = [_learn(*self.learners[unit], self.threads) for unit in units]
            return {"decisions": np.array(0), "files": files}

        return learn

    def merge(self, earlier: Part, later: Part) -> Part:
        return {**earlier, "files": earlier["files"] + later["files"]}


def _learn(task: Task, number: int, threads: int) -> bytes:
    """Return the file of a trained player. Its header also holds its trial, and what the learning gained."""
    game, start, half = task.ruleset.game, task.start, 0 if task.is_step else task.budget // 2
    salt = [task.earlier.digest] if task.earlier else []  # every stage needs deals of its own
    seeds = [int(digest(task.seed, number, stage, *salt)[:15], 16) for stage in range(3)]
    halfway = learned_script(
        game, task.earlier or _trained(_course(task, start, half, seeds[0]), threads), HALFWAY
    )
    how = (
        f"{task.budget:,} more games, from the learner of other rules,"
        if task.is_step
        else f"{task.budget:,} games"
    )
    player = replace(
        _trained(_course(task, halfway, task.budget - half, seeds[1]), threads),
        summary=f"Learned from {how} of self-play at a table of {task.seats}.",
    )
    final = learned_script(game, player, "final")
    trial = {"before": _figures(task, halfway, seeds[2]), "after": _figures(task, final, seeds[2])}
    notes: dict[str, Any] = {"budget": task.budget, "aim": task.aim, "trial": trial}
    if not task.is_step:
        notes["gains"] = [(rival.label, _gain(task, final, rival, seeds[2])) for rival in (start, halfway)]
    if number == 0 and not task.is_step and not isinstance(start.policy, NetworkPolicy):
        notes["is_rising"] = _is_rising(task, final, halfway, seeds[2])
    return player.packed(learning=notes)


def _course(task: Task, start: Script, games: int, seed: int) -> Course:
    """Of each group of lessons it takes a few, since each takes long to set up and they differ little."""
    rng, tables = np.random.default_rng(seed), list[Variant]()
    for group in task.lessons:
        chosen = rng.permutation(len(group))[: max(_LESSONS // len(task.lessons), _FEWEST_OF_A_GROUP)]
        tables += [Variant("", group[each][0], [start] * task.seats, card=group[each][1]) for each in chosen]
    lessons = [(each, task.sample, task.aim) for each in tables or [task.table_of(start)]]
    return Course(lessons, games, seed, task.settings(start))


def _trained(course: Course, threads: int) -> LearnedPlayer:
    trainer = Trainer(course, threads)
    stretch = max(trainer.updates * _STRETCH_GAMES // course.games, 1)
    while trainer.updates_done < trainer.updates:
        if thread_scratch().must_stop:
            raise InterruptedError
        trainer.advance(min(trainer.updates_done + stretch, trainer.updates))
    return trainer.player("")


def _tested(task: Task, variants: Sequence[Variant], seed: int) -> tuple[PooledSums, Part]:
    plan = Plan(variants, seed)
    games = min(max(round(task.budget * _TEST_SHARE), _TEST_GAMES[0]), _TEST_GAMES[1])
    work = PooledSums(plan, range(games // plan.rotations))
    return work, work.new_worker()(work.units)


def _gain(task: Task, player: Script, rival: Script, seed: int) -> float:
    """Return how much more of the aim the player gets than the rival does, in one seat at a table of rivals."""
    work, part = _tested(task, task.challenges(player, rival, rival), seed)
    figure = next(each for each in work.layouts[0].of_strategies if each.metric.name == task.aim)
    totals, counts = work.totals(part, figure)
    return float(totals[0] / counts[0] - totals[1] / counts[1])


def _figures(task: Task, player: Script, seed: int) -> dict[str, float]:
    work, part = _tested(task, [task.table_of(player)], seed)
    sums = {figure.name: work.totals(part, figure) for figure in _of_a_trial(work.layouts[0])}
    return {name: float(totals[0] / counts[0]) for name, (totals, counts) in sums.items() if counts[0]}


def _of_a_trial(layout: Layout) -> list[Figure]:
    return [*layout.of_seats, *layout.of_game]


def trials_of(task: Task, files: Iterable[bytes]) -> Trials:
    """Read the figures that this task has from the files of some learners."""
    layout = Layout(Plan([task.table_of(task.start)], 0))
    return Trials.of(_of_a_trial(layout), [notes_in(each)["trial"] for each in files])


def _is_rising(task: Task, player: Script, halfway: Script, seed: int) -> bool:
    """Return whether the second half of the training added so much that more would change the answers."""
    plan = Plan(task.challenges(player, halfway, halfway), seed)
    deals = range(min(max(task.budget // 2, _TEST_GAMES[0]), _TEST_GAMES[1]) // plan.rotations)
    work, metric = BlockSums(plan, deals, only=task.aim), plan.game.metrics.by_name[task.aim]
    part = work.new_worker()(work.units)
    after, before = (work.measured(part, each, len(deals)) for each in range(2))
    gain = ((after - before) * plan.sign_of(task.aim)).difference(_CONFIDENCE, metric.is_rate)
    return gain.low > 0 and gain.estimate > _RISING * metric.margin


# The check that a learner is no weaker than the scripts that come with its game.


def stronger_script(task: Task, player: Script, runner: Runner) -> Script | None:
    """Return the script that beats the player by most, if any clearly does so by more than the margin."""
    game = task.ruleset.game
    if isinstance(task.start.policy, NetworkPolicy):  # `master` is far ahead of the lesser scripts
        scripts = [best_script(game)]
    else:
        scripts = [read_script(game, name) for name in script_names(game)]
    leads = [(_lead(task, player, each, runner), each) for each in scripts]
    margin = game.metrics.by_name[task.aim].margin
    beaten = [(lead, each) for lead, each in leads if lead.high < 0 and lead.estimate < -margin]
    return min(beaten, key=lambda pair: pair[0].estimate)[1] if beaten else None


def _lead(task: Task, player: Script, script: Script, runner: Runner) -> Estimate:
    """Return how much more the player gets than the script would in its seat.

    A lone outsider may suffer from a table's habits, so this is the mean over a table of each.
    """
    plan = Plan(
        [*task.challenges(player, script, script), *task.challenges(player, script, player)], task.seed
    )
    is_rate = plan.game.metrics.by_name[task.aim].is_rate
    for games in _GAMES:
        deals = range(SEARCH_DEALS, SEARCH_DEALS + games // plan.rotations)
        work = BlockSums(plan, deals, only=task.aim)
        part = runner.probe(work, deals, is_announced=False)
        first, second, third, fourth = (work.measured(part, each, len(deals)) for each in range(4))
        lead = ((first - second + third - fourth) * (plan.sign_of(task.aim) / 2)).difference(
            _CONFIDENCE, is_rate
        )
        if lead.low > 0:
            break
    return lead
