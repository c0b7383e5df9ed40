"""The parts of a run's record and tables that several verbs share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from citadels_sim.engine.game import Game
from citadels_sim.engine.rules import Ruleset
from citadels_sim.engine.score_direction import score_sign
from citadels_sim.reporting.run_record import IdleChange, LearningRecord, Run
from citadels_sim.runner.deals import BlockSums
from citadels_sim.runner.estimates import MetricRecord, Rows, columns
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.runner import Runner
from citadels_sim.runner.shadow import Shadow
from citadels_sim.stats.blocks import mean_of
from citadels_sim.store.specs import Findings
from citadels_sim.strategies.lookup import MASTER, adapts, has_default_script, has_master
from citadels_sim.strategies.network.player import notes_in
from citadels_sim.strategies.network.policy import learners_in
from citadels_sim.strategies.players import are_presets, challenge, default_player
from citadels_sim.strategies.scripts import DEFAULT, Script
from citadels_sim.training.roster import Roster
from citadels_sim.verbs.arguments import Sampling
from citadels_sim.version import __version__

_MOST_SHADOWED, _MOST_SHADOWED_SLOWLY = 20_000, 50  # games, for one change
_STAGES = 0, 20, 500  # most changes act within the first few games
_MOST_FOR_AN_OPINION = 40_000  # games


def describe_caveat(game: Game) -> Run:
    return {"caveat": game.caveat} if game.caveat else {}


def describe_rules(verb: str, ruleset: Ruleset) -> Run:
    """Return the keys that every run's record starts with."""
    game = ruleset.game
    return {
        "verb": verb,
        "game": game.name,
        "title": game.title,
        **describe_caveat(game),
        "version": __version__,
        "game_version": game.version,
        "rules_name": ruleset.label,
        "rules": ruleset.described(),
    }


def describe_card_files(rulesets: Iterable[Ruleset]) -> Run:
    """Describe the user's own card files. Cards are counted under the first rules that name the file."""
    files: dict[str, dict[str, Any]] = {}
    for ruleset in rulesets:
        for name, path in ruleset.card_paths.items():
            if path not in files:
                cards = ruleset.in_play(name)
                files[path] = {
                    "file": path,
                    "cards": sum(each.get("copies", 1) for each in cards),
                    "kinds": len(cards),
                }
    return {"card_files": list(files.values())} if files else {}


def describe_effects(plan: Plan) -> Run:
    """Describe the effects that are in play, and name the players who cannot weigh them."""
    rulesets = {id(each.ruleset): each.ruleset for each in plan.variants}.values()
    held = {
        (each.name, each.text): each for ruleset in rulesets for each in ruleset.effects.held if each.numbers
    }
    if not held:
        return {}
    scripts = [script for variant in plan.variants for script in variant.scripts]
    return {
        "effects": [{"name": each.name, "effect": each.text, "words": each.words} for each in held.values()],
        "cannot_judge_effects": not all(map(adapts, scripts)),
    }


def describe_table(verb: str, plan: Plan) -> Run:
    first = plan.variants[0]
    scripts = (each for variant in plan.variants for script in variant.scripts for each in script.lineage)
    is_random = not has_default_script(plan.game) and any(each.built_in == DEFAULT for each in scripts)
    return {
        **describe_rules(verb, first.ruleset),
        **describe_card_files(variant.ruleset for variant in plan.variants),
        **({"balanced_is_random": True} if is_random else {}),
        **({"from": first.loaded.described()} if first.loaded else {}),
        **describe_effects(plan),
        **({"teams": first.sides} if first.sides < plan.seats else {}),
        "players": first.players,
        "seating": "balanced" if plan.is_seating_random else "fixed",
        "seed": plan.seed,
    }


def describe_adapting(plan: Plan) -> Run:
    """Name the players that cannot notice how the variants' rules differ."""
    knows_them = has_master(plan.game) and are_presets([each.ruleset for each in plan.variants])
    fixed = [
        each
        for each in plan.variants[0].scripts
        if not (adapts(each) or (knows_them and each.built_in == MASTER))
    ]
    return {"not_adapting": list(dict.fromkeys(each.label for each in fixed))}


def describe_run(verb: str, plan: Plan, deals: int, sampling: Sampling, width: float) -> Run:
    asked = sampling.amount
    return {
        **describe_table(verb, plan),
        "games": deals * plan.rotations,
        "deals": deals,
        "confidence": sampling.confidence,
        **(
            {"precision": {"asked": asked.precision, "reached": width, "cap": asked.games}}
            if asked.precision
            else {}
        ),
        "metrics": describe_metrics(plan, sampling.margins),
    }


def describe_metrics(plan: Plan, margins: Mapping[str, float]) -> dict[str, MetricRecord]:
    described: dict[str, MetricRecord] = {}
    for metric in (*plan.seat_metrics, *plan.metrics):
        having = [each.ruleset for each in plan.variants if metric.applies_to(each.rules)]
        helps = {plan.game.metrics.help_under(metric, each.vocabularies) for each in having}
        told = helps.pop() if len(helps) == 1 else metric.help
        described[metric.name] = {"help": told, "unit": metric.unit, "margin": margins[metric.name]}
        if metric.is_choice:
            described[metric.name]["is_choice"] = True
        if len(having) < len(plan.variants):
            described[metric.name]["some_variants_only"] = True
    return described


@dataclass(frozen=True)
class Suspect:
    name: str
    pairs: Sequence[tuple[int, int]]  # the numbers of the variants that differ in it alone


def idle_changes(plan: Plan, changes: Iterable[Suspect], deals: int, runner: Runner) -> Run:
    """Play the run's first games again, and name each of these changes and each effect that made no difference.

    Figures about them would only show noise.
    """

    def between(*numbers: int) -> Shadow:
        return Shadow(replace(plan, variants=[plan.variants[each] for each in numbers]), range(0))

    trials = {
        ("change", each.name): [between(*way) for pair in each.pairs for way in (pair, pair[::-1])]
        for each in changes
    }
    for number, variant in enumerate(plan.variants):
        for held in filter(lambda each: each.numbers, variant.ruleset.effects.held):
            trials.setdefault(("effect", held.name), []).append(replace(between(number), muted=held))
    most, idle = _MOST_SHADOWED_SLOWLY if plan.is_slow else _MOST_SHADOWED, list[IdleChange]()
    try:
        for (kind, name), works in trials.items() if not runner.is_interrupted else ():
            games = min(deals * plan.rotations, -(-most // len(works)))
            if not _acts(works, games, runner):
                idle.append({"kind": kind, "name": name, "games": games * len(works)})
    except KeyboardInterrupt:
        runner.is_interrupted = True
    return {"idle": idle} if idle else {}


def _acts(works: Sequence[Shadow], games: int, runner: Runner) -> bool:
    ends = [*(each for each in _STAGES if each < games), games]
    return any(
        runner.probe(work, range(*span), is_announced=False)["differs"].any()
        for span in pairwise(ends)
        for work in works
    )


def with_gains(findings: Findings, roster: Roster) -> Findings:
    """Add what the learners gained over their start, and over themselves at half of their budget."""
    run, rows, rising = findings.run, Rows(), []
    if stand_in := roster.stand_in:
        return replace(findings, run=run | {"stand_in": stand_in.label})
    groups = [each for each in roster.groups if set(each.files) <= roster.files.keys()]
    # A sample's lone learners are left out.
    groups = [each for each in groups if len(each.files) == len(groups[0].files)]
    if not groups:
        return findings
    for group in groups:
        notes = [notes_in(roster.files[name]) for name in group.files]
        if "gains" not in notes[0]:  # they have come from the next point of a sweep
            continue
        aim, ruleset = notes[0]["aim"], group.task.ruleset
        about = {"variant": group.name, "trained": notes[0]["budget"]}
        for place, (rival, _) in enumerate(notes[0]["gains"]):
            gain = mean_of(np.array([each["gains"][place][1] for each in notes]), run["confidence"])
            rows.append({**about, "rival": rival, "metric": aim, **columns(gain)})
        is_lower_better = aim == "score" and score_sign(ruleset) < 0
        if (-gain.high if is_lower_better else gain.low) > 0:
            rising.append(group.name)
    record: LearningRecord = {
        "runs": len(groups[0].files),
        "budget": max(row["trained"] for row in rows),
        "start": rows[0]["rival"],
        "still_rising": list(dict.fromkeys(rising)),
    }
    if roster.trained_on:
        record["trained_on"] = list(dict.fromkeys(each.value for each in roster.trained_on))
    if roster.is_moving or roster.is_still_rising(groups[0]):
        record["is_unfinished"] = True
    return replace(findings, run=run | {"learning": record}, tables=findings.tables | {"learning": rows})


class SecondOpinion:
    """The test of a searched script against the default player. A search may only have learned its rivals' habits."""

    def __init__(self, plan: Plan, field: Sequence[Script], aim: str) -> None:
        self._plan, self._aim = plan, aim
        strong = default_player([plan.variants[0].ruleset]) if field else None
        # Another script's opinion would be no news.
        is_news = strong and strong.policy and any(each != strong for each in field)
        self._field = [strong] * len(field) if strong and is_news else []
        self.learns = any(map(learners_in, self._field))

    def tables(
        self, start: Script, found: Script, deals: int, confidence: float, roster: Roster
    ) -> dict[str, Rows]:
        """Return the table `second_opinion`, unless there is nobody else to ask or the run is stopped first."""
        if not self._field:
            return {}
        ruleset, pair = self._plan.variants[0].ruleset, {"start": start, "found": found}
        variants = [Variant(name, ruleset, challenge(each, self._field)) for name, each in pair.items()]
        plan = replace(self._plan, variants=variants)
        deals = min(deals, _MOST_FOR_AN_OPINION // plan.rotations)
        try:
            work = BlockSums(roster.trained(plan), range(deals), only=self._aim)
            part = roster.runner.run(work)
        except KeyboardInterrupt:
            roster.runner.is_interrupted = True
            return {}
        before, after = (work.measured(part, each, deals) for each in range(2))
        is_rate = plan.game.metrics.by_name[self._aim].is_rate
        figures = {
            "start": before.rate(confidence) if is_rate else before.mean(confidence),
            "found": after.rate(confidence) if is_rate else after.mean(confidence),
            "gain": (after - before).difference(confidence, is_rate),
        }
        about = {"rival": self._field[0].label, "metric": self._aim}
        return {
            "second_opinion": [{"script": name, **about, **columns(each)} for name, each in figures.items()]
        }
