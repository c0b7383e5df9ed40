"""`--skill-levels`, which asks a verb's question of `random`, `balanced` and `learned` players in turn."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import wraps
from itertools import combinations
from typing import Any, ParamSpec

from citadels_sim.engine.game import Game
from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.schemas import Row
from citadels_sim.reporting.run_record import Run
from citadels_sim.runner.deals import BlockSums
from citadels_sim.runner.estimates import Rows, columns
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.runner import Runner, Unfinished
from citadels_sim.store.specs import Findings, Job
from citadels_sim.strategies.lookup import RANDOM, has_default_script, read_script
from citadels_sim.strategies.network.player import LEARNED
from citadels_sim.strategies.network.policy import learners_in
from citadels_sim.strategies.players import challenge, read_players
from citadels_sim.strategies.scripts import DEFAULT, Script
from citadels_sim.training.roster import Roster
from citadels_sim.verbs.arguments import Setup

P = ParamSpec("P")
RowPicker = Callable[[Mapping[str, Rows]], Sequence[Row]]

PLAYERS = "players"  # the subject of a figure that is about the one strategy at the table

_ONLY_WITH_LEARNED = ("attribute", "records")
_MOST_SKILL_GAMES = 20_000


def with_skill_levels(figures: RowPicker) -> Callable[[Callable[P, Job]], Callable[P, Job]]:
    """Give a verb's `skill_levels` its meaning. `figures` picks the rows to set side by side from its tables."""

    def decorate(prepare: Callable[P, Job]) -> Callable[P, Job]:
        @wraps(prepare)
        def function(*listed: P.args, **named: P.kwargs) -> Job:
            return _job(prepare, named, figures) if named.get("skill_levels") else prepare(*listed, **named)

        return function

    return decorate


def _job(prepare: Callable[..., Job], given: Mapping[str, Any], figures: RowPicker) -> Job:
    """The result is that of `learned`, with the tables `levels` and `skill` added."""
    setup = Setup.of(given)
    if given.get("strategies") is not None:
        raise InputError(
            "this chooses the players itself, so it does not go with --strategies.", "--skill-levels"
        )
    players, seats = _read_learned(setup.game, given.get("players"), setup.usual_seats)
    main = prepare(**{**given, "players": players})
    plain = {key: value for key, value in given.items() if key not in _ONLY_WITH_LEARNED}
    names = [RANDOM.label, DEFAULT] if has_default_script(setup.game) else [RANDOM.label]
    others = {name: prepare(**plain | {"players": f"{seats}x{name}"}) for name in names}

    def play(runner: Runner, roster: Roster) -> Findings:
        findings = main.play(runner, roster)
        run, tables = findings.run, findings.tables
        unfinished, rows, levels = runner.unfinished, Rows(), []
        try:
            for name, job in others.items():
                runner.unfinished, runner.expected = Unfinished(), None
                rows += _level_rows(name, figures(job.play(runner, roster).tables), name)
                stopped = runner.unfinished.described()
                levels.append({"name": name, "unfinished": stopped["share"] if stopped else 0.0})
            rows += _level_rows(LEARNED, figures(tables), run["players"][0])
            tables["levels"], run["levels"] = rows, [*levels, {"name": LEARNED}]
            if main.plan and seats > 1:
                tables["skill"] = list(
                    _skill_rows(main.plan, [read_script(setup.game, each) for each in names], roster, run)
                )
        except KeyboardInterrupt:
            runner.is_interrupted = True
        runner.unfinished = unfinished
        return findings

    return replace(main, play=play)


def _read_learned(game: Game, players: object, usual: int) -> tuple[object, int]:
    """Return the players of the highest level, and their number."""
    scripts = read_players(game, players, usual)
    if all(each.built_in == DEFAULT for each in scripts):  # as a bare number gives
        return f"{len(scripts)}x{LEARNED}", len(scripts)
    if not learners_in(scripts[0]) or any(each != scripts[0] for each in scripts):
        raise InputError(
            f"with --skill-levels, give a number of players, or a table of one {LEARNED} player.", "--players"
        )
    return players, len(scripts)


def _level_rows(level: str, rows: Sequence[Row], strategy: str) -> Rows:
    left_out = ("baseline", "p_adjusted", "verdict")
    return [
        {"level": level}
        | {key: value for key, value in row.items() if key not in left_out}
        | ({"subject": PLAYERS} if row["subject"] == strategy else {})
        for row in rows
    ]


def _skill_rows(plan: Plan, lower: Sequence[Script], roster: Roster, run: Run) -> Iterator[dict[str, Any]]:
    """Seat one player of each level at a table of each lower one, under every variant."""
    pairs = list(combinations([*lower, plan.variants[0].scripts[0]], 2))
    tables = [(variant, rival, player) for variant in plan.variants for rival, player in pairs]
    variants = [
        Variant(each.label, each.ruleset, challenge(player, [rival] * (plan.seats - 1)), each.save)
        for each, rival, player in tables
    ]
    plan = roster.trained(replace(plan, variants=variants, is_seating_random=True))
    work = BlockSums(plan, range(-(-min(run["games"], _MOST_SKILL_GAMES) // plan.rotations)), only="win_rate")
    part = roster.runner.run(work)
    for number, (variant, rival, player) in enumerate(tables):
        rate = work.measured(part, number, len(work.units))
        yield {
            "variant": variant.label,
            "level": LEARNED if learners_in(player) else player.label,
            "rival": rival.label,
            "metric": "win_rate",
            **columns(rate.rate(run["confidence"])),
        }
