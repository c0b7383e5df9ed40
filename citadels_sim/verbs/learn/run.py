"""The verb `learn`, which trains a network to play a game and then measures it."""

from collections.abc import Sequence
from dataclasses import replace

from citadels_sim.engine.game import Game
from citadels_sim.engine.reading_rules import RulesSpec
from citadels_sim.engine.settings.card_source import CardSource, Columns
from citadels_sim.games import find_game
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.runner import Runner
from citadels_sim.runner.stopping import aside, undisturbed
from citadels_sim.runner.training.course import Course, Sample, training_seconds, usual_budget, usual_settings
from citadels_sim.runner.training.trainer import Trainer
from citadels_sim.runs import arguments
from citadels_sim.runs.arguments import Number, PathLike, Players
from citadels_sim.runs.estimates import describe_run
from citadels_sim.runs.execution import verb
from citadels_sim.runs.idle import idle_changes
from citadels_sim.runs.jobs import Findings, Job, Rows
from citadels_sim.runs.learned.training import one_player
from citadels_sim.runs.players import challenge, default_player, is_unnamed, read_fixed_field
from citadels_sim.runs.store.filenames import PLAYER
from citadels_sim.strategies.lookup import StrategySpec, best_script, read_fixed_script
from citadels_sim.strategies.model import Script
from citadels_sim.strategies.network.derived import encoder_of
from citadels_sim.strategies.network.player import LEARNED
from citadels_sim.strategies.network.untrained import learners_in
from citadels_sim.verbs.learn import VERB
from citadels_sim.verbs.learn.checkpoints import train
from citadels_sim.verbs.learn.strength import Rivals, with_rival_metrics

_POINT_GAMES = 200, 4000  # the fewest and the most, for each point of the learning curve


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
        budget: The games to learn from. By default they take about two minutes on two cores.
        games: How many to play against each rival, to measure its strength.
        save: A new file for the player, whose name ends in .npz.
    """
    found, deck = find_game(game), CardSource(cards, columns, powers_by_name)
    with error_context("--start"):
        first = best_script(found) if start is None else read_fixed_script(found, start)
    if first.label == LEARNED:  # that is the name of the new player
        first = replace(first, label="start")
    field = _read_rivals(found, against, seats)
    size = len(field) + 1 if field else arguments.read_seats(found, seats)
    plan = arguments.read_table(found, [rules], size, deck, seed)
    ruleset = plan.variants[0].ruleset
    if field and is_unnamed(against):
        field = [default_player([ruleset], [size])] * len(field)

    def table_of(others: Sequence[Script]) -> Variant:
        return Variant(ruleset.label, ruleset, challenge(first, others) if others else [first] * size)

    usual_aim = arguments.read_aim(plan, metric)
    allowed = _read_budget(replace(plan, variants=[table_of(field)]), budget)
    sampling = arguments.read_sampling(found, games, None, confidence)
    encoder_of(found)  # this refuses a game that is too large

    def play(runner: Runner) -> Findings:
        others = [one_player(each, ruleset, size, runner) for each in field]
        variant, rivals = table_of(others), Rivals(plan, others, first, sampling)
        with runner.compiling(replace(plan, variants=[variant]), learns=True):
            sample = aside(lambda: Sample.of(variant, plan.seed))
            aim = "score" if metric is None and sample.is_for_stakes else usual_aim
            planned = allowed or usual_budget(found, sample)
            course = Course([(variant, sample, aim)], planned, plan.seed, usual_settings(sample, first))
            runner.progress.expect(training_seconds(found, sample, planned) / runner.workers)
            trainer = aside(lambda: Trainer(course, runner.workers))
        point_games = min(max(planned // 100, _POINT_GAMES[0]), _POINT_GAMES[1])
        progress: Rows = runner.interim.setdefault("progress", [])

        def summary() -> str:
            whom = f"against {rivals.first}" if field else f"of self-play at a table of {size}"
            return (
                f"Learned {ruleset.label} rules from {trainer.games_done:,} games {whom} (seed {plan.seed})."
            )

        try:
            train(
                trainer, runner, progress, lambda: rivals.glance(runner, trainer.player(""), aim, point_games)
            )
        finally:
            with undisturbed():
                runner.files[PLAYER] = (player := trainer.player(summary())).packed()
        strength: Rows = runner.interim.setdefault("strength", [])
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
        return run, {"strength": strength, "progress": progress}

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
