"""The verb `checkup`, which says what is wrong with a game."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from citadels_sim.engine.cards import Columns
from citadels_sim.engine.game import Game
from citadels_sim.engine.idle_changes import refuse_idle_changes
from citadels_sim.engine.rules import RulesSpec
from citadels_sim.inputs import values
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.files import input_path
from citadels_sim.inputs.names import narrow
from citadels_sim.reporting.run_record import CheckupRecord, Run
from citadels_sim.runner.estimates import HEALTH, MetricRecord, Rows
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.runner import Runner
from citadels_sim.store.specs import Findings, Job, plain
from citadels_sim.training.roster import Roster
from citadels_sim.verbs import arguments
from citadels_sim.verbs.arguments import Number, PathLike, Sampling, Setup
from citadels_sim.verbs.checkup import VERB, pilots
from citadels_sim.verbs.checkup.actions import common_actions
from citadels_sim.verbs.checkup.checks import RANDOM, Check
from citadels_sim.verbs.checkup.choices import choices
from citadels_sim.verbs.checkup.deck import cards as check_cards
from citadels_sim.verbs.checkup.health import health, length_unit, unfinished
from citadels_sim.verbs.checkup.idleness import idleness
from citadels_sim.verbs.checkup.playtests import playtest_tables
from citadels_sim.verbs.checkup.sheet import Playtest, read_playtests
from citadels_sim.verbs.checkup.testbed import Testbed
from citadels_sim.verbs.execution import verb
from citadels_sim.verbs.findings import describe_run
from citadels_sim.verbs.hints import Request

_MOST_GAMES = 1_000_000
_ENDLESS_GAMES = 800  # a table of random players gets a quarter of these
_METRICS: dict[str, MetricRecord] = {
    "lead_changes": {"help": "The number of changes of lead.", "unit": "changes", "margin": 0.1},
    **HEALTH,
}


@verb(VERB)
def checkup(
    game: str,
    *,
    rules: RulesSpec | None = None,
    seats: Sequence[int | str] | int | str | None = None,
    playtests: PathLike | None = None,
    games: Number = 20_000,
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
    """Check a game's fairness, length, skill, tension, cards, choices, exploits and rules, with strong players.

    The table `checks` has a verdict, a sentence and a next command for each.
    The arguments are those of `simulate`, and:

    Args:
        seats: The numbers of players to check. By default, all that the rules allow.
        playtests: A sheet of real games, to set beside the simulated ones.
        games: How many to watch at each table. The experiments grow with it.
        out: A new or empty folder, for the tables and the page `report.html`.
    """
    given = dict(locals())
    setup = Setup.of(given)
    with error_context("--games"):
        amount = values.whole_number(games, "the number of games", pilots.FEWEST_GAMES, _MOST_GAMES)
    sampling, plans = setup.sampling(), _plans(setup, seats)
    main = min(plans, key=lambda each: (abs(each - setup.game.usual_players), -each))
    with error_context("--playtests"):
        real = [] if playtests is None else _read_playtests(playtests, plans, main)
    request = _request(setup.game, given)

    def play(runner: Runner, roster: Roster) -> Findings:
        tables, beds, checks = dict[str, Rows](), dict[int, Testbed](), list[Check]()
        testbed = partial(Testbed, runner, request, tables, sampling.confidence, len(plans))
        others = [number for number in plans if number != main]
        roster.start_small()
        for number in (main, *others):  # the first settles how much training all get
            plan = pilots.with_patience(plans[number], runner)
            if pilots.is_endless(plan, runner):
                beds[number] = testbed(pilots.at_random(plan), _ENDLESS_GAMES)
                checks += unfinished(beds[number], RANDOM)
                continue
            plan = roster.trained(plan, later=[plans[each].variants[0] for each in others if number == main])
            beds[number] = testbed(plan, pilots.affordable(plan, runner, amount))
            checks += health(beds[number])
            runner.ledger.interim = {"checks": [dict(islice(each.row().items(), 4)) for each in checks]}
        bed = beds[main]
        if bed.is_playable:
            actions = list(common_actions(bed))
            checks += [*check_cards(bed, actions), *choices(bed, actions), *idleness(bed)]
        if real and all(beds[each.seats].is_playable for each in real):
            tables |= playtest_tables(beds, real)
        run = _described(bed, sampling, list(plans), len(real)) | {
            "rules_name": plans[main].variants[0].ruleset.label
        }
        return Findings(
            run, {"checks": [each.row() for each in sorted(checks, key=lambda it: it.seats)], **tables}
        )

    return Job([plans[main].variants[0].ruleset], play, learns=any(each.learners for each in plans.values()))


def _described(bed: Testbed, sampling: Sampling, seats: list[int], playtests: int) -> Run:
    run, unit = describe_run("checkup", bed.plan, bed.games, sampling, 0), length_unit(bed)
    length: MetricRecord = {"help": f"The number of {unit}.", "unit": unit, "margin": 0.1}
    record: CheckupRecord = {
        "seats": seats,
        "played": round(bed.runner.games),
        "unit": unit,
        "cost": bed.game.intervention.cost_name if bed.game.intervention else "",
        "designer": bed.game.designer,
        "playtests": playtests,
    }
    return run | {"metrics": {unit: length} | _METRICS | run["metrics"], "aim": bed.aim, "checkup": record}


def _read_playtests(file: object, plans: Mapping[int, Plan], usual: int) -> list[Playtest]:
    games = read_playtests(input_path(arguments.file_name(file)), plans[usual].variants[0].ruleset, usual)
    if others := {each.seats for each in games} - plans.keys():
        raise InputError(f"the sheet has games of {min(others)} players, and no such table is checked.")
    return games


def _plans(setup: Setup, seats: object) -> dict[int, Plan]:
    """Unless they are named, numbers of players that the rules refuse are left out."""
    plans = {}
    for number in setup.game.player_counts if seats is None else _read_seats(setup.game, seats):
        with suppress(*([InputError] if seats is None else [])):
            plans[number] = setup.plan(number, may_be_idle=True)
    plans = plans or {setup.usual_seats: setup.plan()}
    refuse_idle_changes((each.variants[0].ruleset, number) for number, each in plans.items())
    return plans


def _read_seats(game: Game, seats: object) -> list[int]:
    typed = [
        each
        for item in (seats if isinstance(seats, list | range) else [seats])
        for each in narrow(str(item)).split(",")
    ]
    listed = (
        arguments.read_values(each.replace("-", ".."), 99) for item in typed for each in item.split() or [""]
    )
    numbers = sorted({arguments.read_seats(game, each) for part in listed for each in part})
    if not numbers:
        raise InputError("give one or more numbers of players, as in 3,4 or 2..5.", "--seats")
    return numbers


def _request(game: Game, given: Mapping[str, Any]) -> Request:
    saved = {name: plain(given[name]) for name in ("game", "rules", "cards", "columns", "powers_by_name")}
    manifest = {"game": game.name, "arguments": saved, **({"game_file": game.file.name} if game.file else {})}
    return Request.of(VERB, manifest, None)
