"""`compare --adapt`, which tunes the players several times under each variant to see whether a difference holds."""

from dataclasses import replace

import numpy as np

from citadels_sim.inputs.errors import InputError
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.runner import Runner
from citadels_sim.runner.work.deals import Blocking
from citadels_sim.runs.arguments import Sampling, default_metric
from citadels_sim.runs.estimates import effect_rows, reported_figures
from citadels_sim.runs.jobs import Findings
from citadels_sim.runs.tuning import Tuning, is_tunable
from citadels_sim.stats.blocks import Measured, of_replicates

_TUNINGS = 6


class Adaptation:
    def __init__(self, plan: Plan, budget: int) -> None:
        self._plan, self._budget = plan, budget
        if plan.learners:
            raise InputError(
                "this is for scripts. A learned player adapts to each variant by itself.", "--adapt"
            )
        self._labels = [
            label for label, each in plan.variants[0].strategies.items() if is_tunable(each.script)
        ]
        if not self._labels:
            raise InputError("none of these players is a script with parameters or lists to tune.", "--adapt")

    def findings(self, runner: Runner, deals: int, sampling: Sampling) -> Findings:
        """Each tuning is measured on its own deals, so the spread includes the noise of both tuner and deals."""
        plan, each = self._plan, -(-deals // _TUNINGS)
        runner.expected = runner.games + len(plan.variants) * _TUNINGS * (
            self._budget * len(self._labels) + each * plan.rotations
        )
        figures, levels = reported_figures(plan), []
        for stream in range(_TUNINGS):
            adapted = replace(
                plan, variants=[self._adapted(runner, variant, stream) for variant in plan.variants]
            )
            work = Blocking(adapted, range(stream * each, (stream + 1) * each))
            part = runner.run(work)
            levels.append(
                [
                    [Measured.ratio(*work.totals(part, number, figure), each).value for figure in figures]
                    for number in range(len(plan.variants))
                ]
            )
        found, weights = np.array(levels), np.full(_TUNINGS, each)
        effects = [
            (
                variant.label,
                figure,
                float(found[:, 0, place].mean()),
                change.difference(sampling.confidence, figure.metric.is_rate),
            )
            for number, variant in enumerate(plan.variants[1:], 1)
            for place, figure in enumerate(figures)
            for change in [
                of_replicates(
                    found[:, number, place] - found[:, 0, place], weights, each * _TUNINGS, found[:, 0, place]
                )
            ]
        ]
        record = {"tunings": _TUNINGS, "budget": self._budget, "tuned": self._labels}
        return {"adapted": record}, {"adapted": effect_rows(effects, sampling.margins, sampling.confidence)}

    def _adapted(self, runner: Runner, variant: Variant, stream: int) -> Variant:
        """Tune each strategy in turn, against the latest scripts of the others."""
        players, plan = list(variant.scripts), replace(self._plan, variants=[variant])
        for turn, label in enumerate(self._labels):
            place = variant.players.index(label)
            field = [*players[:place], *players[place + 1 :]]
            copies = label if variant.players.count(label) > 1 else None
            tuning = Tuning(plan, players[place], field, copies, default_metric(plan))
            *_, last = tuning.generations(runner, self._budget, stream * len(self._labels) + turn)
            players = [last.script if each.label == label else each for each in players]
        return Variant(variant.label, variant.ruleset, players, variant.save)
