"""The verb `advise`, which ranks the legal actions of a position by rollouts."""

from dataclasses import replace
from typing import Any

from citadels_sim.engine.cards import Columns
from citadels_sim.engine.positions import can_follow
from citadels_sim.engine.rules import RulesSpec
from citadels_sim.inputs.documents import Document
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.values import as_builtin
from citadels_sim.runner.estimates import Rows, columns, widest
from citadels_sim.runner.ledger import Tally
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.rollouts import Ranking, Rollouts
from citadels_sim.runner.runner import Runner
from citadels_sim.runner.stopping import aside
from citadels_sim.store.specs import Findings, Job
from citadels_sim.strategies.defaults import current_defaults
from citadels_sim.strategies.players import default_player, groups_of, is_unnamed
from citadels_sim.strategies.scripts import Script
from citadels_sim.training.roster import Roster
from citadels_sim.verbs import arguments
from citadels_sim.verbs.advise import VERB
from citadels_sim.verbs.advise.reasons import reason_rows
from citadels_sim.verbs.arguments import Number, PathLike, Players, PositionSpec, Setup, read_from
from citadels_sim.verbs.execution import verb
from citadels_sim.verbs.findings import describe_run, idle_changes
from citadels_sim.verbs.moves import Moves

_GAMES_IN_ALL, _GAMES_IN_PYTHON = 80_000, 2000
_EXPLAINED_DEALS = 400


@verb(VERB)
def advise(
    game: str,
    position: PositionSpec,
    players: Players = None,
    *,
    rules: RulesSpec | None = None,
    metric: str | None = None,
    games: Number | None = None,
    precision: Number | None = None,
    seed: Number | None = None,
    confidence: Number = 0.95,
    cards: PathLike | None = None,
    columns: Columns = None,
    powers_by_name: bool = True,
    workers: Number | None = None,
    scheduler: object = None,
    out: PathLike | None = None,
    quiet: bool = False,
) -> Job:
    """Rank the legal actions of a position, each as the best whole move that it begins, in the table `actions`.

    `losses` has what each gives up against the best, and `reasons` what differs most between the best two.
    The arguments are those of `simulate`, and:

    Args:
        position: What one player can see, as a file or a mapping.
        players: How the game is played on: one strategy for everyone, one for each seat, or one for each rival.
        rules: In place of any that the position names.
        metric: What to rank by: "win_rate" or "score".
        games: How many to play for each action.
    """
    setup = Setup.of(locals(), from_=position, seating="fixed")
    if not isinstance(document := read_from(setup.game, position, "the position"), Document):
        raise InputError(
            "this is not a position. `replay --at N --save FILE.toml` writes one.", document.name
        )
    unseated = setup.table()
    with error_context("--players"):
        table = setup.table(_by_seat(players, unseated))
    if table.searches:
        raise InputError(
            "each action is played out thousands of times, so no player here can search.", "--players"
        )
    aim, actions = arguments.read_aim(table, metric), len(Rollouts(table, range(0)).moves)
    in_all = _GAMES_IN_PYTHON if table.runs_python else _GAMES_IN_ALL
    usual = None if precision else -(-in_all // actions)
    sampling = replace(setup, games=usual if games is None else games).sampling()
    weighs_whole_moves = current_defaults().weighs_whole_moves

    def play(runner: Runner, roster: Roster) -> Findings:
        plan = roster.trained(table, sampling.amount.in_all(table) * actions)
        work = Rollouts(plan, range(0))
        moves = Moves(plan, work.start)
        if weighs_whole_moves:
            work = replace(work, only=moves.best(runner, aim, in_all))

        def tables_of(tally: Tally) -> dict[str, Rows]:
            return _tables(work, moves, tally, aim, sampling.confidence)

        tally = runner.sample(
            lambda deals: replace(work, units=deals),
            sampling.amount,
            lambda so_far: widest(tables_of(so_far)["actions"]),
        )
        tables, best = tables_of(tally), Ranking(work, tally.total, aim, sampling.confidence).order[:2]
        if best[1:] and weighs_whole_moves and not runner.is_interrupted:
            names, deals = [moves.names(each)[0] for each in best], min(tally.done, _EXPLAINED_DEALS)
            reasons = aside(lambda: reason_rows(plan, best, names, deals, sampling.confidence))
            tables |= {"reasons": reasons} if reasons else {}
        run = describe_run("advise", plan, tally.done, sampling, widest(tables["actions"]))
        run |= idle_changes(plan, (), tally.done, runner)
        first = tables["losses"][0]["action"]
        if can_follow(work.start, plan.variants[0].ruleset, plan.seats, first):
            run["can_follow"] = first
        return Findings(run | {"aim": aim, "lower_is_better": plan.sign_of(aim) < 0}, tables)

    return Job([table.variants[0].ruleset], play, learns=bool(table.learners))


def _by_seat(players: object, table: Plan) -> list[Any]:
    """Fill the table from one strategy, or seat the default player among a list of rivals."""

    def strong() -> Script:
        return default_player([table.variants[0].ruleset])

    if players is None:
        return [strong()] * table.seats
    groups = groups_of(as_builtin(players))
    listed = [
        strong() if is_unnamed(players) else spec for number, spec in groups for _ in range(min(number, 99))
    ]
    if len(listed) == 1:
        return listed * table.seats
    if len(listed) == table.seats - 1:
        listed.insert(Rollouts(table, range(0)).start.seat, strong())
    return listed


def _tables(work: Rollouts, moves: Moves, tally: Tally, aim: str, confidence: float) -> dict[str, Rows]:
    rankings = {metric: Ranking(work, tally.total, metric, confidence) for metric in ("win_rate", "score")}
    ranking = rankings[aim]
    actions = [
        {
            "action": moves.names(move)[0],
            "then": ", ".join(moves.names(move)[1:]),
            "move": moves.words(move),
            "metric": metric,
            "standing": ranking.standing(move),
            **columns(measured.value(move)),
        }
        for metric, measured in rankings.items()
        for move in ranking.order
    ]
    losses = [
        {"action": moves.names(each)[0], "metric": aim, **columns(ranking.loss(each))}
        for each in ranking.order
    ]
    return {"actions": actions, "losses": losses}
