"""Functions that turn a run's sums into its tables and its record."""

from collections.abc import Iterable, Mapping
from typing import Any

from citadels_sim.engine.game import Game
from citadels_sim.engine.rulesets import Ruleset
from citadels_sim.reporting.run_record import MetricRecord, Run
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.runner import Tally
from citadels_sim.runner.work.deals import Summing
from citadels_sim.runner.work.layout import Figure, Layout
from citadels_sim.runs.arguments import Sampling
from citadels_sim.runs.jobs import Rows
from citadels_sim.runs.players import are_presets
from citadels_sim.stats.ratios import Estimate, Moments, difference, ratio
from citadels_sim.stats.verdicts import holm, verdict
from citadels_sim.strategies.lookup import MASTER, adapts, has_default_script, has_master
from citadels_sim.strategies.model import DEFAULT
from citadels_sim.version import __version__

Figures = list[tuple[Figure, Moments]]
Effect = tuple[str, Figure, float, Estimate]  # a variant, a figure, its baseline and the difference


def reported_figures(plan: Plan) -> list[Figure]:
    """Leave out the win rate of a strategy that fills all of several seats, since it is bound to be the fair share."""
    return [
        figure
        for figure in Layout(plan).figures
        if not (figure.metric.name == "win_rate" and 1 < figure.players == plan.seats)
    ]


def figures_of(plan: Plan, tally: Tally) -> Figures:
    sums = Summing(plan, range(0)).sums
    totals, by_learner = tally.total["sums"], tally.total.get("by_learner")
    return [(figure, sums.moments(totals, figure, by_learner)) for figure in reported_figures(plan)]


def subject_of(figure: Figure) -> str:
    return figure.strategy or ("" if figure.seat is None else f"seat {figure.seat}")


def columns(estimate: Estimate) -> dict[str, float]:
    return {"estimate": estimate.estimate, "low": estimate.low, "high": estimate.high}


def widest(rows: Iterable[Mapping[str, Any]], metric: str = "win_rate") -> float:
    """Return the largest distance from an estimate to an end of its interval. `--precision` limits this."""
    ends = (
        max(row["high"] - row["estimate"], row["estimate"] - row["low"])
        for row in rows
        if row["metric"] == metric
    )
    return float(max(ends, default=0.0))


def level_tables(plan: Plan, figures: Figures, confidence: float) -> dict[str, Rows]:
    """Build the tables `strategies`, `seats` and `metrics`. They have a column `variant` if there are several."""
    tables: dict[str, Rows] = {"strategies": [], "seats": [], "metrics": []}
    for number, variant in enumerate(plan.variants):
        start: dict[str, Any] = {"variant": variant.label} if len(plan.variants) > 1 else {}
        for figure, moments in figures:
            row = {
                "metric": figure.metric.name,
                **columns(ratio(moments, number, confidence, figure.metric.is_rate)),
            }
            if figure.strategy is not None:
                tables["strategies"].append({**start, "strategy": figure.strategy, **row})
            elif figure.seat is not None:
                tables["seats"].append({**start, "seat": figure.seat, **row})
            else:
                tables["metrics"].append({**start, **row})
    return tables


def paired_effects(plan: Plan, figures: Figures, confidence: float) -> list[Effect]:
    effects, baseline = [], plan.variants[0]
    for number, variant in enumerate(plan.variants[1:], 1):
        is_baseline_again = (variant.ruleset.described(), variant.scripts) == (
            baseline.ruleset.described(),
            baseline.scripts,
        )
        for figure, moments in figures:
            effect = difference(moments, 0, number, confidence, figure.metric.is_rate)
            if is_baseline_again and effect.estimate == 0:  # identical variants cannot differ on any deal
                effect = Estimate(0.0, 0.0, 0.0, p_value=1.0)
            effects.append(
                (variant.label, figure, ratio(moments, 0, confidence, figure.metric.is_rate).estimate, effect)
            )
    return effects


def effect_rows(effects: list[Effect], margins: Mapping[str, float], confidence: float) -> Rows:
    adjusted = holm([effect.p_value for *_, effect in effects])
    return [
        {
            "variant": label,
            "subject": subject_of(figure),
            "metric": figure.metric.name,
            "baseline": baseline,
            **columns(effect),
            "p_adjusted": p_adjusted,
            "verdict": verdict(effect, p_adjusted, margins[figure.metric.name], confidence),
        }
        for (label, figure, baseline, effect), p_adjusted in zip(effects, adjusted, strict=True)
    ]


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
    for metric in (*plan.game.metrics.of_seats, *plan.metrics):
        described[metric.name] = {"help": metric.help, "unit": metric.unit, "margin": margins[metric.name]}
        if metric.is_choice:
            described[metric.name]["is_choice"] = True
        if not all(metric.applies_to(variant.rules) for variant in plan.variants):
            described[metric.name]["some_variants_only"] = True
    return described
