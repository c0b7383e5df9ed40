"""The verb `sweep`, which measures how a game responds to an option, a card or a strategy's parameter."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Any

from citadels_sim.engine.cards import Columns
from citadels_sim.engine.idle_changes import refuse_idle_changes
from citadels_sim.engine.rules import Ruleset, RulesSpec, with_setting
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import find, normal, spelling
from citadels_sim.runner.deals import DealSums
from citadels_sim.runner.estimates import HEALTH, Rows, columns, figures_of, health_rows, subject_of, widest
from citadels_sim.runner.ledger import Tally
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.runner import Runner
from citadels_sim.stats.ratios import ratio
from citadels_sim.store.specs import Findings, Job
from citadels_sim.strategies.lookup import changed
from citadels_sim.strategies.players import default_player, is_unnamed
from citadels_sim.strategies.scripts import Script
from citadels_sim.training.roster import Roster
from citadels_sim.verbs import arguments
from citadels_sim.verbs.arguments import Number, PathLike, Players, PositionSpec, Setup, read_axes
from citadels_sim.verbs.execution import verb
from citadels_sim.verbs.findings import (
    Suspect,
    describe_adapting,
    describe_card_files,
    describe_effects,
    describe_metrics,
    describe_run,
    idle_changes,
)
from citadels_sim.verbs.levels import with_skill_levels
from citadels_sim.verbs.sweep import VERB

_MOST_POINTS = 400
_PLAYERS = "players"


@verb(VERB)
@with_skill_levels(lambda tables: tables["sweep"])
def sweep(
    game: str,
    players: Players = None,
    *,
    vary: Mapping[str, Iterable[Any]] | Sequence[str] | str,
    metric: str | None = None,
    rules: RulesSpec | None = None,
    skill_levels: bool = False,
    games: Number | None = None,
    precision: Number | None = None,
    seed: Number | None = None,
    confidence: Number = 0.95,
    seating: str = "balanced",
    cards: PathLike | None = None,
    columns: Columns = None,
    powers_by_name: bool = True,
    from_: PositionSpec | None = None,
    workers: Number | None = None,
    scheduler: object = None,
    out: PathLike | None = None,
    quiet: bool = False,
) -> Job:
    """Play every value of one or two things on the same deals. The table `sweep` has `simulate`'s figures for each.

    The arguments are those of `simulate`, and:

    Args:
        vary: As in {"starting_gold": [0, 2, 4]} or "starting_gold=0,2,4". A name is an option, "players",
            a card's column such as "castle.cost", or a player's parameter such as "mine.rich".
        metric: The one to lead with. By default it is the one that moves most.
        games: How many to play at each point.
    """
    setup = Setup.of(locals())
    plan = setup.table(players, may_be_idle=True)
    with error_context("--vary"):
        axes = _read_axes(vary)
        of_rules = [
            name for name in axes if normal(name) != _PLAYERS and not _players_meant(plan.variants[0], name)
        ]
        points = _points(plan, axes)
    refuse_idle_changes((each.plan.variants[0].ruleset, each.plan.seats) for each in points)
    # To vary a parameter of `balanced` is to name that player.
    if is_unnamed(players) and all(name in of_rules or normal(name) == _PLAYERS for name in axes):
        rulesets = [each.plan.variants[0].ruleset for each in points]
        plan = plan.with_players([default_player(rulesets)] * plan.seats)
        points = _points(plan, axes)
    everywhere = replace(plan, variants=[each.plan.variants[0] for each in points])
    plan = plan.measured_like(everywhere)
    points = [replace(each, plan=each.plan.measured_like(plan)) for each in points]
    with error_context("--metric"):
        focus = None if metric is None else spelling(metric, [*setup.game.metrics.by_name, *HEALTH], "metric")
    sampling = setup.sampling()

    def play(runner: Runner, roster: Roster) -> Findings:
        runner.expected = None if precision else runner.games + len(points) * sampling.amount.games
        ready = roster.trained(
            everywhere, sampling.amount.in_all(everywhere), path=_snake(everywhere.variants, axes)
        )
        rows, health = Rows(), Rows()
        played: list[dict[str, Any]] = []
        for untrained, variant in zip(points, ready.variants, strict=True):
            point = replace(untrained, plan=replace(untrained.plan, variants=[variant]))
            try:
                tally = point.sample(runner, sampling)
            except KeyboardInterrupt:
                runner.is_interrupted = True
                if not rows:
                    raise
                break
            rows += point.rows(tally, sampling.confidence)
            fairness = health_rows(point.plan, figures_of(point.plan, tally), sampling.confidence)
            health += [{**point.values, "subject": "", **row} for row in fairness]
            played.append({**point.values, "games": tally.done * point.plan.rotations})
        least = min(each["games"] for each in played)
        run = describe_run("sweep", plan, -(-least // plan.rotations), sampling, widest(rows))
        run |= {"games": least, "varied": list(points[0].values), "points": played, "focus": focus}
        run["metrics"] = (HEALTH if health else {}) | describe_metrics(everywhere, sampling.margins)
        run |= describe_card_files(variant.ruleset for variant in everywhere.variants)
        run |= describe_effects(everywhere)
        if any(each.ruleset != everywhere.variants[0].ruleset for each in everywhere.variants):
            run |= describe_adapting(everywhere)
        doubted = [_change(points, name) for name in of_rules if plan.learners or _moves_nothing(rows, name)]
        run |= idle_changes(ready, doubted, run["deals"], runner)
        return Findings(run, {"sweep": rows, **({"health": health} if health else {})})

    return Job([plan.variants[0].ruleset], play, learns=bool(plan.learners))


def _read_axes(vary: object) -> dict[str, list[Any]]:
    axes = read_axes(vary, _MOST_POINTS)
    if not 1 <= len(axes) <= 2:
        raise InputError("vary one thing, or two different ones, each as NAME=V1,V2.")
    if min(map(len, axes.values())) < 2 or prod(map(len, axes.values())) > _MOST_POINTS:
        raise InputError(
            f"give two values or more, as NAME=V1,V2 or NAME=2..6, and {_MOST_POINTS} points at most."
        )
    return axes


@dataclass(frozen=True)
class _Point:
    values: dict[str, Any]  # the varied values, after parsing
    plan: Plan

    def sample(self, runner: Runner, sampling: arguments.Sampling) -> Tally:
        return runner.sample(
            lambda deals: DealSums(self.plan, deals),
            sampling.amount,
            lambda so_far: widest(self.rows(so_far, sampling.confidence)),
        )

    def rows(self, tally: Tally, confidence: float) -> Rows:
        return [
            {**self.values, "subject": subject_of(figure), "metric": figure.metric.name}
            | columns(ratio(moments, 0, confidence, figure.metric.is_rate))
            for figure, moments in figures_of(self.plan, tally)
        ]


def _snake(variants: Sequence[Variant], axes: Mapping[str, Sequence[Any]]) -> list[Variant]:
    """Go back along every other row of the grid, so that only one thing changes at a time."""
    width = len(list(axes.values())[-1])
    rows = (variants[first : first + width] for first in range(0, len(variants), width))
    return [each for number, row in enumerate(rows) for each in row[:: -1 if number % 2 else 1]]


def _change(points: Sequence[_Point], name: str) -> Suspect:
    """Pair each point with the first that differs from it only in this."""
    firsts: dict[object, int] = {}
    pairs = [
        (firsts.setdefault(tuple((point.values | {name: None}).values()), number), number)
        for number, point in enumerate(points)
    ]
    return Suspect(name, [(first, number) for first, number in pairs if first != number])


def _moves_nothing(rows: Rows, name: str) -> bool:
    """Return whether the rows for every value of it are alike."""
    by_value: dict[object, list[str]] = {}
    for row in rows:
        by_value.setdefault(row[name], []).append(repr(row | {name: None}))
    return len(set(map(tuple, by_value.values()))) == 1


def _points(plan: Plan, axes: Mapping[str, Sequence[Any]]) -> list[_Point]:
    points = [_point(plan, dict(zip(axes, chosen, strict=True))) for chosen in product(*axes.values())]
    if len({tuple(each.values.values()) for each in points}) < len(points):
        raise InputError("a value is listed twice.")
    return points


def _point(plan: Plan, chosen: Mapping[str, Any]) -> _Point:
    first, understood = plan.variants[0], {}
    ruleset, scripts = first.ruleset, list(first.scripts)
    for name, value in chosen.items():
        if normal(name) == _PLAYERS:
            seats = understood[_PLAYERS] = arguments.read_seats(plan.game, value, "--vary")
            scripts = [*scripts, *[scripts[-1]] * seats][:seats]  # the last listed player fills the table
        elif labels := _players_meant(first, name):
            key = name.rpartition(".")[2]
            scripts, understood[name] = _with_parameter(ruleset, scripts, labels, key, value)
        else:
            ruleset, understood[name] = with_setting(ruleset, name, value)
    label = ":".join(f"{name}={value}" for name, value in understood.items())
    return _Point(understood, replace(plan, variants=[Variant(label, ruleset, scripts, first.save)]))


def _players_meant(variant: Variant, name: str) -> list[str]:
    """Return the labels of the players meant. A parameter with no owner belongs to every player who has it."""
    owner, _, key = name.rpartition(".")
    if owner:
        label = find(owner, variant.players)
        return [label] if label else []
    is_option = find(key, variant.ruleset.game.options)
    return [] if is_option else [each.label for each in variant.scripts if find(key, each.parameters)]


def _with_parameter(
    ruleset: Ruleset, scripts: list[Script], labels: list[str], key: str, value: Any
) -> tuple[list[Script], Any]:
    """Set the parameter. The players keep their labels, so that each has one curve."""
    new = {
        each.label: replace(changed(ruleset.game, each, {key: value}), label=each.label)
        for each in scripts
        if each.label in labels
    }
    parameters = next((each.parameters for each in new.values()), {})
    name = find(key, parameters)
    return [new.get(each.label, each) for each in scripts], parameters[name].value if name else str(value)
