"""The verb `checkup`, which says what is wrong with a game."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from citadels_sim.engine.cards import Columns
from citadels_sim.engine.game import Game
from citadels_sim.engine.idle_changes import refuse_idle_changes
from citadels_sim.engine.rules import RulesSpec
from citadels_sim.inputs import values
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.files import input_path
from citadels_sim.inputs.names import narrow
from citadels_sim.runner.estimates import HEALTH, MetricRecord, Rows
from citadels_sim.runner.experiments import Column, Style, WholeTables
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.runner import Runner
from citadels_sim.store.specs import Findings, Job, plain
from citadels_sim.strategies.lookup import RANDOM as AT_RANDOM
from citadels_sim.training.roster import Roster
from citadels_sim.verbs import arguments
from citadels_sim.verbs.arguments import Number, PathLike, Setup
from citadels_sim.verbs.checkup import VERB
from citadels_sim.verbs.checkup.actions import common_actions
from citadels_sim.verbs.checkup.checks import LEVELS, PROBLEM, RANDOM, STRONG, Check
from citadels_sim.verbs.checkup.choices import choices
from citadels_sim.verbs.checkup.deck import cards as check_cards
from citadels_sim.verbs.checkup.health import health, length_unit, unfinished
from citadels_sim.verbs.checkup.idleness import idleness
from citadels_sim.verbs.checkup.playtests import playtest_tables
from citadels_sim.verbs.checkup.sheet import read_playtests
from citadels_sim.verbs.checkup.testbed import Testbed, played
from citadels_sim.verbs.execution import verb
from citadels_sim.verbs.findings import describe_run
from citadels_sim.verbs.hints import Request

_FEWEST_GAMES, _MOST_GAMES = 20, 1_000_000
_PILOT_GAMES, _PILOT_STEPS = 200, 20_000
_PATIENCE, _LEAST_PATIENCE = (
    25,
    500,
)  # a game is given up at so many times the usual steps, or else at so many
_USUAL_STEPS = 400  # longer games get fewer, in proportion
_MOSTLY = 0.5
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
        amount = values.whole_number(games, "the number of games", _FEWEST_GAMES, _MOST_GAMES)
    sampling, plans = setup.sampling(), _plans(setup, seats)
    main = min(plans, key=lambda each: (abs(each - setup.game.usual_players), -each))
    real = []
    if playtests is not None:
        with error_context("--playtests"):
            real = read_playtests(
                input_path(arguments.file_name(playtests)), plans[main].variants[0].ruleset, main
            )
            if others := {each.seats for each in real} - plans.keys():
                raise InputError(
                    f"the sheet has games of {min(others)} players, and no such table is checked."
                )
    request = _request(setup.game, given)

    def play(runner: Runner, roster: Roster) -> Findings:
        tables, beds, checks = dict[str, Rows](), dict[int, Testbed](), list[Check]()
        roster.start_small()
        for number in sorted(
            plans, key=lambda each: each != main
        ):  # the first settles how much training all get
            plan = _with_patience(plans[number], runner)
            bed = Testbed(_at_random(plan), runner, request, tables, amount, sampling.confidence, len(plans))
            if endless := _endless(bed):
                checks.append(endless)
                continue
            later = [plans[each].variants[0] for each in plans if each != main and not beds]
            plan = roster.trained(plan, later=later)
            beds[number] = replace(bed, plan=plan, games=_affordable(plan, runner, amount))
            checks += health(beds[number])
            runner.ledger.interim = {"checks": [dict(list(each.row().items())[:4]) for each in checks]}
        if main in beds and beds[main].census().is_finished.mean() > _MOSTLY:
            actions = list(common_actions(beds[main]))
            checks += [
                *check_cards(beds[main], actions),
                *choices(beds[main], actions),
                *idleness(beds[main]),
            ]
        if real and all(each.seats in beds for each in real):
            tables |= playtest_tables(beds, real)
        bed = beds.get(main, bed)
        run = describe_run("checkup", plans[main] if beds else bed.plan, bed.games, sampling, 0)
        unit = length_unit(bed)
        length: MetricRecord = {"help": f"The number of {unit}.", "unit": unit, "margin": 0.1}
        run |= {"metrics": {unit: length} | _METRICS | run["metrics"], "aim": bed.aim if beds else "win_rate"}
        run["checkup"] = {
            "seats": list(plans),
            "played": round(runner.games),
            "unit": unit,
            "cost": setup.game.intervention.cost_name if setup.game.intervention else "",
            "designer": setup.game.designer,
            "playtests": len(real),
        }
        rows = [each.row() for each in sorted(checks, key=lambda each: each.seats)]
        return Findings(run, {"checks": rows, **tables})

    return Job([plans[main].variants[0].ruleset], play, learns=any(each.learners for each in plans.values()))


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


# Games that go on for ever must not hold up the learners, or the checks.


def _limited(plan: Plan, most_steps: int) -> Plan:
    label, [variant] = f"{plan.seats} players", plan.variants
    ruleset = replace(variant.ruleset, label=label, most_steps=most_steps)
    return replace(plan, variants=[Variant(label, ruleset, variant.scripts)])


def _at_random(plan: Plan) -> Plan:
    return plan.with_players([AT_RANDOM] * plan.seats)


def _pilot(plan: Plan, runner: Runner, level: str) -> Any:
    work = WholeTables(plan, range(_PILOT_GAMES), Style(LEVELS[level]))
    return played(runner, work, "Playing the first games")["rows"]


def _with_patience(plan: Plan, runner: Runner) -> Plan:
    rows = _pilot(_at_random(_limited(plan, _PILOT_STEPS)), runner, RANDOM)
    ended = rows[rows[:, Column.CUT_OFF] == 0, Column.STEPS]
    return _limited(
        plan, max(_PATIENCE * int(np.median(ended)), _LEAST_PATIENCE) if len(ended) else _PILOT_STEPS
    )


def _endless(bed: Testbed) -> Check | None:
    """Return the problem, if so many random games never end that nobody could learn from them."""
    few = replace(bed, games=4 * _PILOT_GAMES, tables={})
    if few.census(RANDOM)[Column.CUT_OFF].mean() < _MOSTLY:
        return None
    [check] = unfinished(few, RANDOM)
    return check if check.judgement.verdict == PROBLEM else None


def _affordable(plan: Plan, runner: Runner, games: int) -> int:
    steps = _pilot(plan, runner, STRONG)[:, Column.STEPS].mean()
    return (
        max(int(float(f"{games * _USUAL_STEPS / steps:.1g}")), _FEWEST_GAMES)
        if steps > 2 * _USUAL_STEPS
        else games
    )
