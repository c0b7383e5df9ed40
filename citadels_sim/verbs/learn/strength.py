"""The tables at which a learned player is measured."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from citadels_sim.reporting.run_record import MetricRecord
from citadels_sim.reporting.wording import line_up
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.runner import Runner, Tally
from citadels_sim.runner.work.deals import Summing
from citadels_sim.runner.work.race import SEARCH_DEALS
from citadels_sim.runs.arguments import Sampling
from citadels_sim.runs.estimates import columns, figures_of
from citadels_sim.runs.jobs import Rows
from citadels_sim.runs.players import CHALLENGER, challenge, numbered
from citadels_sim.stats.ratios import ratio
from citadels_sim.strategies.lookup import (
    MASTER,
    RANDOM,
    best_script,
    built_in_names,
    learned_script,
    read_script,
)
from citadels_sim.strategies.model import Script
from citadels_sim.strategies.network.player import LEARNED, LearnedPlayer

_METRICS = ("win_rate", "score")
# The first deal of the learning curve, far from training and from the final test.
_GLANCE_DEALS = SEARCH_DEALS // 2


class Rivals:
    """The first is whoever the player learns against, or else the game's best script."""

    def __init__(self, plan: Plan, field: Sequence[Script], start: Script, sampling: Sampling) -> None:
        self._plan, self._sampling, game = plan, sampling, plan.game
        masters = [read_script(game, name) for name in built_in_names(game) if name == MASTER]
        scripts = [
            best_script(game),
            *masters,
            *[start] * (not self._table([start] * plan.seats).is_slow),
            RANDOM,
        ]
        listed = [*filter(None, [list(field)]), *([each] * max(plan.seats - 1, 1) for each in scripts)]
        fields = [each for place, each in enumerate(listed) if each not in listed[:place]]
        self._fields = dict(zip(numbered(list(map(_label, fields))), fields, strict=True))
        self.first = next(iter(self._fields))

    def glance(self, runner: Runner, player: LearnedPlayer, metric: str, games: int) -> Rows:
        """Measure one point of the learning curve. Every point has the same deals."""
        trial = self._challenge(learned_script(self._plan.game, player, LEARNED), self._fields[self.first])
        deals = range(
            _GLANCE_DEALS, _GLANCE_DEALS + max(games // trial.rotations // (10 if trial.searches else 1), 2)
        )
        tally = Tally(len(deals), runner.probe(Summing(trial, deals), deals, is_announced=False))
        return [row for row in self._rows(self.first, "", trial, tally) if row["metric"] == metric]

    def measure(self, runner: Runner, player: LearnedPlayer, rows: Rows) -> tuple[Plan, int]:
        """Add each table's rows as it is played. Returns the first table, and how many deals it played."""
        trials = list(self._trials(learned_script(self._plan.game, player, LEARNED)))
        runner.expected, deals = runner.games + len(trials) * self._sampling.amount.games, []
        for rival, prefix, trial in trials:
            tally = runner.sample(partial(Summing, trial), self._sampling.amount, lambda _: 0)
            rows += self._rows(rival, prefix, trial, tally)
            deals.append(tally.done)
        return trials[0][2], deals[0]

    def _trials(self, learned: Script) -> Iterator[tuple[str, str, Plan]]:
        for rival, field in self._fields.items():
            yield rival, "", self._challenge(learned, field)
            if all(each == field[0] for each in field):
                yield rival, "rival_", self._challenge(field[0], [learned] * len(field))

    def _challenge(self, script: Script, field: Sequence[Script]) -> Plan:
        return self._table(challenge(script, field)[: self._plan.seats])

    def _table(self, players: Sequence[Script]) -> Plan:
        ruleset = self._plan.variants[0].ruleset
        return replace(self._plan, variants=[Variant(ruleset.label, ruleset, players)])

    def _rows(self, rival: str, prefix: str, trial: Plan, tally: Tally) -> Rows:
        return [
            {
                "rival": rival,
                "metric": prefix + figure.metric.name,
                **columns(ratio(moments, 0, self._sampling.confidence, figure.metric.is_rate)),
            }
            for figure, moments in figures_of(trial, tally)
            if figure.strategy == CHALLENGER and figure.metric.name in _METRICS
        ]


def _label(field: Sequence[Script]) -> str:
    labels = [each.label for each in field]
    return labels[0] if len(set(labels)) == 1 else line_up({"players": labels})


def with_rival_metrics(metrics: Mapping[str, MetricRecord]) -> dict[str, MetricRecord]:
    text = "The rival's {}: it takes one seat, and the learned player takes any others."
    of_rival = {
        f"rival_{name}": metrics[name] | {"help": text.format(name.replace("_", " "))} for name in _METRICS
    }
    return {**metrics, **of_rival}
