"""From a run's sums to its tables."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from citadels_sim.engine.game import Game
from citadels_sim.engine.rulesets import Ruleset
from citadels_sim.runner.batches import Timing
from citadels_sim.runner.layout import Figure, Layout
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.sums import Sums
from citadels_sim.stats.ratios import Estimate, ratio
from citadels_sim.version import __version__

Rows = list[dict[str, Any]]


def reported_figures(plan: Plan) -> list[Figure]:
    """A strategy in every seat of a contest wins the fair share by construction, so that is left out."""
    return [
        figure
        for figure in Layout(plan).figures
        if not (figure.metric.name == "win_rate" and 1 < figure.players == plan.seats)
    ]


def columns(estimate: Estimate) -> dict[str, float]:
    return {"estimate": estimate.estimate, "low": estimate.low, "high": estimate.high}


def level_tables(plan: Plan, sums: Sums, confidence: float) -> dict[str, Rows]:
    """`strategies`, `seats` and `metrics`, with a column `variant` if there are several."""
    tables: dict[str, Rows] = {"strategies": [], "seats": [], "metrics": []}
    figures = [(figure, sums.moments(figure)) for figure in reported_figures(plan)]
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


def describe_caveat(game: Game) -> dict[str, str]:
    return {"caveat": game.caveat} if game.caveat else {}


def describe_rules(verb: str, ruleset: Ruleset) -> dict[str, Any]:
    """The start of every run's record."""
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


def describe_table(verb: str, plan: Plan) -> dict[str, Any]:
    first = plan.variants[0]
    return {
        **describe_rules(verb, first.ruleset),
        **({"from": first.loaded.described()} if first.loaded else {}),
        "players": first.players,
        "seating": "balanced" if plan.is_seating_random else "fixed",
        "seed": plan.seed,
    }


def describe_run(
    verb: str, plan: Plan, confidence: float, margins: Mapping[str, float], timing: Timing
) -> dict[str, Any]:
    return {
        **describe_table(verb, plan),
        "games": plan.games,
        "deals": plan.deals,
        "confidence": confidence,
        "metrics": {
            name: {"help": metric.help, "unit": metric.unit, "margin": margins[name]}
            for name, metric in plan.game.metrics.by_name.items()
        },
        "timing": asdict(timing),
    }
