"""The training of a plan's `learned` players. A learner comes from the run's own files, the cache, or self-play."""

import math
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from citadels_sim.engine.game import Game
from citadels_sim.engine.reading_rules import read_rules
from citadels_sim.inputs.errors import InputError
from citadels_sim.jit import cache
from citadels_sim.jit.digests import digest
from citadels_sim.reporting.writing import write_whole
from citadels_sim.runner.code_digest import code_digest
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.runner import Runner
from citadels_sim.runner.stopping import aside, undisturbed
from citadels_sim.runner.training.course import Sample, usual_budget
from citadels_sim.runner.training.learners import FILE, Learners, Learning, Task
from citadels_sim.runs.arguments import default_metric
from citadels_sim.strategies.lookup import best_player
from citadels_sim.strategies.model import Script
from citadels_sim.strategies.network.player import LearnedPlayer, read_player
from citadels_sim.strategies.network.policy import NetworkPolicy
from citadels_sim.strategies.network.untrained import learners_in, with_network

_SHARE_OF_LEARN = (
    0.07  # of the usual budget of `learn`, so that ten learners take about 90 seconds on two cores
)
_SAMPLE_SEED = 0


def trained(plan: Plan, runner: Runner) -> Plan:
    """Return the plan with networks for its `learned` players. Each learns its own variant's rules by self-play."""
    if not plan.learners:
        return plan
    with runner.compiling(plan, learns=True):
        enrolled = aside(lambda: _enrol(plan, runner))
    _train(list(dict.fromkeys(enrolled.values())), runner)
    made: dict[tuple[int, Learners], list[Script]] = {}  # variants that share a script share its weights too

    def versions(variant: Variant, script: Script) -> list[Script]:
        if not (learners := enrolled.get((variant, script.label))):
            return [script] * plan.learners
        if (key := (id(script), learners)) not in made:
            made[key] = [with_network(script, _player(runner, name)) for name in learners.files]
        return made[key]

    def with_networks(old: Variant) -> Variant:
        tables = list(zip(*(versions(old, script) for script in old.scripts), strict=True))
        return Variant(old.label, old.ruleset, old.scripts, old.save, old.card, tables)

    return replace(plan, variants=[with_networks(each) if each.learners else each for each in plan.variants])


def _enrol(plan: Plan, runner: Runner) -> dict[tuple[Variant, str], Learners]:
    """Find the learners of each variant and player. Those with the same rules and settings are the same."""
    start, enrolled = best_player(plan.game), {}
    usual = _usual_budget(plan.game, start)
    has_one_ruleset = len({_rules_digest(each) for each in plan.variants}) == 1
    for variant in plan.variants:
        for script in filter(learners_in, variant.scripts):
            budget, seed = (int(script.parameters[name].value) for name in ("budget", "seed"))
            if (key := digest(_rules_digest(variant), budget, seed)) not in runner.learners:
                games = min(budget or usual, runner.most_learning or math.inf)
                task = _task(Variant("", variant.ruleset, [start] * len(variant.players)), int(games), seed)
                name = variant.ruleset.label if has_one_ruleset else variant.label
                files = [FILE.format(len(runner.learners) + 1, each + 1) for each in range(plan.learners)]
                runner.learners[key] = Learners(name, task, files)
            enrolled[variant, script.label] = runner.learners[key]
    return enrolled


def _usual_budget(game: Game, start: Script) -> int:
    """It follows from the usual rules and table, so that every variant gets the same training."""
    usual = Variant("", read_rules(game, None), [start] * game.usual_players)
    return usual_budget(game, Sample.of(usual, _SAMPLE_SEED), _SHARE_OF_LEARN)


def _task(variant: Variant, budget: int, seed: int) -> Task:
    sample = Sample.of(variant, _SAMPLE_SEED)
    aim = "score" if sample.is_for_stakes else default_metric(Plan([variant], seed))
    return Task(variant, sample, aim, budget, seed)


def _rules_digest(variant: Variant) -> str:
    return digest(
        variant.ruleset.described(),
        len(variant.players),
        variant.ruleset.lowest_score_wins,
        int(variant.rules._teammates),
    )


def _cache_name(task: Task, number: int) -> str:
    """The sample's games show any change in a starting script, or in a part of a game that its digest misses."""
    start = task.variant.scripts[0].policy
    content = (
        code_digest(task.variant.ruleset.game),
        _rules_digest(task.variant),
        start.player.digest if isinstance(start, NetworkPolicy) else None,
        (task.sample.scores.tolist(), task.sample.decisions),
    )
    return f"learner_{digest(content, task.budget, task.seed, number)}"


def _train(groups: Sequence[Learners], runner: Runner) -> None:
    """Put every learner's file among the run's files."""
    missing = []
    for group in groups:
        for number, name in enumerate(group.files):
            if name in runner.files:
                continue
            if content := cache.load(_cache_name(group.task, number)):
                _keep(runner, name, content)
            else:
                missing.append((name, (group.task, number)))
    if not missing:
        return
    work, done = Learning([each for _, each in missing], max(runner.workers // len(missing), 1)), 0

    def announce() -> None:
        runner.progress.report(f"Learning the rules: {done} of {len(missing)} players", done / len(missing))

    with closing(runner.parts(work, announce)) as parts:
        for content in (each for part in parts for each in part["files"]):
            name, learner = missing[done]
            cache.save(_cache_name(*learner), content)
            _keep(runner, name, content)
            done += 1


def _keep(runner: Runner, name: str, content: bytes) -> None:
    with undisturbed():
        runner.files[name] = content
        if runner.folder:
            write_whole(runner.folder / name, content)
            runner.has_saved = True


def _player(runner: Runner, name: str) -> LearnedPlayer:
    try:
        return read_player(runner.files[name])
    except InputError as error:
        raise InputError(f"{error.problem} If you delete it, it is trained again.", name) from None
