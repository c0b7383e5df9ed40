"""The verb `learn`, which trains a network to play a game and then measures it."""

import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from citadels_sim.engine.cards import Columns
from citadels_sim.engine.game import Game
from citadels_sim.engine.rules import RulesSpec
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.outputs import write_whole
from citadels_sim.reporting.wording import line_up
from citadels_sim.runner.deals import DealSums
from citadels_sim.runner.estimates import MetricRecord, Rows, columns, figures_of
from citadels_sim.runner.ledger import Tally
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.race import SEARCH_DEALS
from citadels_sim.runner.runner import Runner
from citadels_sim.runner.stopping import aside, undisturbed
from citadels_sim.stats.ratios import ratio
from citadels_sim.store.filenames import PLAYER
from citadels_sim.store.specs import Findings, Job
from citadels_sim.strategies.defaults import current_defaults
from citadels_sim.strategies.lookup import (
    MASTER,
    RANDOM,
    StrategySpec,
    best_script,
    built_in_names,
    learned_script,
    read_fixed_script,
    read_script,
)
from citadels_sim.strategies.network.encoder import encoder_of
from citadels_sim.strategies.network.player import LEARNED, LearnedPlayer, pack, unpack
from citadels_sim.strategies.network.policy import learners_in
from citadels_sim.strategies.players import (
    CHALLENGER,
    challenge,
    default_player,
    is_unnamed,
    numbered,
    read_fixed_field,
)
from citadels_sim.strategies.scripts import Script
from citadels_sim.training.course import Course, Sample, training_seconds, usual_budget, usual_settings
from citadels_sim.training.roster import Roster
from citadels_sim.training.trainer import Trainer
from citadels_sim.verbs import arguments
from citadels_sim.verbs.arguments import Number, PathLike, Players, Sampling, Setup
from citadels_sim.verbs.execution import verb
from citadels_sim.verbs.findings import describe_run, idle_changes
from citadels_sim.verbs.learn import VERB

_NAME, _FORMAT = "training.npz", 1
_POINTS = 20  # of the learning curve
_STRETCH_SECONDS, _SAVE_SECONDS = 0.25, 20.0
_POINT_GAMES = 200, 4000  # the fewest and the most, for each point of the learning curve
_METRICS = ("win_rate", "score")
# The first deal of the learning curve, far from training and from the final test.
_GLANCE_DEALS = SEARCH_DEALS // 2


def train(trainer: Trainer, runner: Runner, progress: Rows, glance: Callable[[], Rows]) -> None:
    """Finish the training, and add a row from `glance` to `progress` at each point of the curve."""
    path = runner.ledger.folder and runner.ledger.folder / _NAME
    if path and path.exists():
        progress += _restore(trainer, path)
    points = sorted(
        {math.ceil(trainer.updates * (point / _POINTS) ** 1.5) for point in range(1, _POINTS + 1)}
    )
    stretch, saved_at = 1, time.perf_counter()
    try:
        for point in points[len(progress) :]:
            while trainer.updates_done < point:
                _report(trainer, runner, progress)
                stretch = _advance(trainer, runner, min(stretch, point - trainer.updates_done))
                if path and time.perf_counter() - saved_at > _SAVE_SECONDS:
                    _save(trainer, runner, progress, path)
                    saved_at = time.perf_counter()
            progress += [{"trained": trainer.games_done, **row} for row in glance()]
    finally:
        runner.games = trainer.games_done
        if path and trainer.updates_done and trainer.is_at_rest:
            with suppress(OSError):  # only `resume` reads it, so it must not cost the run its player
                _save(trainer, runner, progress, path)


def _advance(trainer: Trainer, runner: Runner, updates: int) -> int:
    """Returns how many updates the next stretch should have."""
    started = time.perf_counter()
    trainer.advance(trainer.updates_done + updates)
    runner.timing.play_s += (took := time.perf_counter() - started)
    return max(round(updates * min(_STRETCH_SECONDS / max(took, 1e-6), 4)), 1)


def _report(trainer: Trainer, runner: Runner, progress: Rows) -> None:
    text = f"Learning: {trainer.games_done:,} games"
    for row in progress[-1:]:
        figure = (
            f"wins {row['estimate']:.0%}" if row["metric"] == "win_rate" else f"scores {row['estimate']:.3g}"
        )
        text += f", {figure} against {row['rival']}" if trainer.seats > 1 else f", {figure}"
    runner.progress.report(text, trainer.updates_done / trainer.updates)


def _save(trainer: Trainer, runner: Runner, progress: Rows, path: Path) -> None:
    with undisturbed():
        header = {"format": _FORMAT, "course": trainer.digest, "progress": progress}
        write_whole(path, pack(header, **trainer.state()))
        runner.ledger.has_saved = True


def _restore(trainer: Trainer, path: Path) -> Rows:
    try:
        header, state = unpack(path.read_bytes(), most_bytes=math.inf)
        if is_same := (header["format"], header["course"]) == (_FORMAT, trainer.digest):
            trainer.restore(state)
            return list(header["progress"])
    except Exception:
        is_same = True
    fault = (
        "this file is damaged"
        if is_same
        else "another version of the game or of citadels-sim began this training"
    )
    raise InputError(f"{fault}. Delete the file, and `resume` will learn from the start.", str(path))


class Rivals:
    """The first is whoever the player learns against, or else the game's best script."""

    def __init__(
        self, plan: Plan, field: Sequence[Script], known: Sequence[Script], start: Script, sampling: Sampling
    ) -> None:
        self._plan, self._sampling = plan, sampling
        starts = [] if self._table([start] * plan.seats).is_slow else [start]
        scripts = [*known, *starts, RANDOM]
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
        tally = Tally(len(deals), runner.probe(DealSums(trial, deals), deals, is_announced=False))
        return [row for row in self._rows(self.first, "", trial, tally) if row["metric"] == metric]

    def measure(self, runner: Runner, player: LearnedPlayer, rows: Rows) -> tuple[Plan, int]:
        """Add each table's rows as it is played. Returns the first table, and how many deals it played."""
        trials = list(self._trials(learned_script(self._plan.game, player, LEARNED)))
        runner.expected, deals = runner.games + len(trials) * self._sampling.amount.games, []
        for rival, prefix, trial in trials:
            tally = runner.sample(partial(DealSums, trial), self._sampling.amount, lambda _: 0)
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


def _known_players(game: Game) -> list[Script]:
    return [best_script(game), *(read_script(game, name) for name in built_in_names(game) if name == MASTER)]


def _label(field: Sequence[Script]) -> str:
    labels = [each.label for each in field]
    return labels[0] if len(set(labels)) == 1 else line_up({"players": labels})


def with_rival_metrics(metrics: Mapping[str, MetricRecord]) -> dict[str, MetricRecord]:
    text = "The rival's {}: it takes one seat, and the learned player takes any others."
    of_rival = {
        f"rival_{name}": metrics[name] | {"help": text.format(name.replace("_", " "))} for name in _METRICS
    }
    return {**metrics, **of_rival}


@verb(VERB)
def learn(
    game: str,
    *,
    rules: RulesSpec | None = None,
    seats: Number | None = None,
    against: Players = None,
    start: StrategySpec | None = None,
    metric: str | None = None,
    budget: Number | None = None,
    games: Number = 10_000,
    seed: Number | None = None,
    confidence: Number = 0.95,
    cards: PathLike | None = None,
    columns: Columns = None,
    powers_by_name: bool = True,
    save: PathLike | None = None,
    workers: Number | None = None,
    out: PathLike | None = None,
    quiet: bool = False,
) -> Job:
    """Train a player by self-play. It is the result's `player`, and can be listed wherever a strategy can.

    The table `strength` is measured on deals that it never saw. The arguments are those of `simulate`, and:

    Args:
        seats: The size of the table, for self-play.
        against: The other players, if it is to learn a best response to them.
        start: A script to imitate at first, or a learned player to go on from. By default it is the game's best
            script. With "random" it learns from the rules alone.
        metric: What to play for. It is "win_rate", or "score" if one player's gain is the others' loss.
        budget: The games to learn from. By default they take a minute or two on two cores.
        games: How many to play against each rival, to measure its strength.
        save: A new file for the player, whose name ends in .npz.
    """
    setup = Setup.of(locals())
    with error_context("--start"):
        first = best_script(setup.game) if start is None else read_fixed_script(setup.game, start)
    if first.label == LEARNED:  # that is the name of the new player
        first = replace(first, label="start")
    field = _read_rivals(setup.game, against, seats)
    size = len(field) + 1 if field else arguments.read_seats(setup.game, seats)
    plan = setup.table(size)
    ruleset = plan.variants[0].ruleset
    if field and is_unnamed(against):
        field = [default_player([ruleset])] * len(field)

    def table_of(others: Sequence[Script]) -> Variant:
        return Variant(ruleset.label, ruleset, challenge(first, others) if others else [first] * size)

    usual_aim = arguments.read_aim(plan, metric)
    allowed = _read_budget(replace(plan, variants=[table_of(field)]), budget)
    sampling, method, known = setup.sampling(), current_defaults().method, _known_players(setup.game)
    encoder_of(setup.game)  # this refuses a game that is too large

    def play(runner: Runner, roster: Roster) -> Findings:
        others = [roster.one_player(each, ruleset, size) for each in field]
        variant, rivals = table_of(others), Rivals(plan, others, known, first, sampling)
        with runner.compiling(replace(plan, variants=[variant]), learns=True):
            sample = aside(lambda: Sample.of(variant, plan.seed))
            aim = "score" if metric is None and sample.is_for_stakes else usual_aim
            planned = allowed or usual_budget(setup.game, sample)
            course = Course(
                [(variant, sample, aim)], planned, plan.seed, usual_settings(sample, first, method)
            )
            runner.progress.expect(training_seconds(setup.game, sample, planned) / runner.workers)
            trainer = aside(lambda: Trainer(course, runner.workers))
        point_games = min(max(planned // 100, _POINT_GAMES[0]), _POINT_GAMES[1])
        progress: Rows = runner.ledger.interim.setdefault("progress", [])

        def summary() -> str:
            whom = f"against {rivals.first}" if field else f"of self-play at a table of {size}"
            return (
                f"Learned {ruleset.label} rules from {trainer.games_done:,} games {whom} (seed {plan.seed})."
            )

        try:
            train(
                trainer, runner, progress, lambda: rivals.glance(runner, trainer.player(""), aim, point_games)
            )
        finally:  # the player is of use even if Ctrl-C keeps this function from returning
            with undisturbed():
                runner.ledger.files[PLAYER] = (player := trainer.player(summary())).packed()
        strength: Rows = runner.ledger.interim.setdefault("strength", [])
        trial, deals = rivals.measure(runner, player, strength)
        run = describe_run("learn", trial, deals, sampling, 0) | idle_changes(trial, (), deals, runner)
        run |= {
            "metrics": with_rival_metrics(run["metrics"]),
            "strategy": LEARNED,
            "start": first.label,
            "aim": aim,
            "lower_is_better": plan.sign_of(aim) < 0,
            "is_self_play": not field,
            "trained": trainer.games_done,
        }
        return Findings(run, {"strength": strength, "progress": progress})

    return Job([ruleset], play, learns=any(map(learners_in, field)))


def _read_rivals(game: Game, against: Players, seats: object) -> list[Script]:
    if against is not None and seats is not None:
        raise InputError("this is for self-play. With --against, list every other player there.", "--seats")
    return [] if against is None else read_fixed_field(game, against)


def _read_budget(plan: Plan, budget: object) -> int | None:
    if budget is None and plan.is_slow:
        raise InputError(
            "a strategy that searches, or is not compiled, is too slow for the usual budget. Give a number of games.",
            "--budget",
        )
    return None if budget is None else arguments.read_budget(budget)
