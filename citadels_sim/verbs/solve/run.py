"""The verb `solve`, which finds what perfect play achieves and how exploitable a strategy is."""

import time
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from citadels_sim.catalogue import find_game
from citadels_sim.engine.game import Game
from citadels_sim.engine.hooks import DEFAULT_GAP, RAREST, Advice, Exact, Solver
from citadels_sim.engine.idle_changes import refuse_idle_changes
from citadels_sim.engine.rules import Ruleset, RulesSpec, read_rules
from citadels_sim.games import GAMES
from citadels_sim.inputs import values
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.reporting.run_record import Run
from citadels_sim.runner.runner import Runner
from citadels_sim.store.specs import Findings, Job
from citadels_sim.strategies.lookup import StrategySpec, read_fixed_script
from citadels_sim.strategies.network.policy import NetworkPolicy
from citadels_sim.strategies.solver import Optimal
from citadels_sim.strategies.stages import ScriptStage
from citadels_sim.strategies.strategy import Strategy
from citadels_sim.training.roster import Roster
from citadels_sim.verbs.arguments import PathLike
from citadels_sim.verbs.execution import verb
from citadels_sim.verbs.findings import describe_rules
from citadels_sim.verbs.solve import VERB


@verb(VERB)
def solve(
    game: str,
    *,
    rules: RulesSpec | None = None,
    against: StrategySpec | None = None,
    gap: float | str = DEFAULT_GAP,
    workers: int | str | None = None,
    out: PathLike | None = None,
    quiet: bool = False,
) -> Job:
    """Find an equilibrium of one round, and return the tables `solution` and `advice`.

    Args:
        against: A script or a learned player, to which to find the exact best response too.
        gap: How far apart the proven bounds on the starter's value may be.
    """
    found = find_game(game)
    solver, ruleset = _solver_of(found), read_rules(found, rules)
    refuse_idle_changes([(ruleset, found.usual_players)])
    with error_context("--against"):
        rival = None if against is None else _read_rival(ruleset, solver, against)
    with error_context("--gap"):
        widest = values.real_number(gap, "the gap", 1e-5, 0.1)

    def play(runner: Runner, roster: Roster) -> Findings:
        started, record = time.perf_counter(), ruleset.record(2)
        solution = solver.solve(record, widest, runner.workers)
        responses = _responses(*solver.best_responses(record, rival.address)) if rival else []
        runner.timing.play_s = time.perf_counter() - started
        figures = [*solution.figures, *responses]
        run: Run = {
            **describe_rules("solve", ruleset),
            "against": rival.script.label if rival else None,
            "gap": widest,
            "metrics": {each.name: {"help": each.help, "unit": each.unit} for each in figures},
            "advice": {
                each.question: {"help": each.help, "tip": each.tip, "cases": list(each.cases)}
                for each in solution.advice
            },
        }
        advice = list(_advice_rows(solution.advice))
        return Findings(run, {"solution": list(map(_row, figures)), "advice": advice})

    return Job([ruleset], play)


def _solver_of(game: Game) -> Solver:
    if game.solver is None:
        able = ", ".join(each.name for each in GAMES if each.solver)
        raise InputError(f"{game.title} offers no exact solution. Games that do: {able}.")
    return game.solver


def _read_rival(ruleset: Ruleset, solver: Solver, spec: object) -> Strategy:
    script = read_fixed_script(ruleset.game, spec)
    rival, refusal = Strategy(script, ruleset), f"there is no exact best response to {script.label}"
    if not all(isinstance(each.policy, Optimal | NetworkPolicy | None) for each in script.lineage):
        raise InputError(f"{refusal}: only a script's or a learned player's choices have exact odds.")
    stages = [stage for listed in rival.stages.values() for stage in listed if isinstance(stage, ScriptStage)]
    for stage in stages:
        for name in sorted(stage.features.keys() & solver.unreadable.keys()):
            raise InputError(f"{refusal}: it reads `{name}`, and {solver.unreadable[name]}.")
        if stage.names_actions:
            raise InputError(f"{refusal}: it names an option by its position, which the solver ignores.")
    return rival


def _responses(as_starter: float, as_second: float) -> list[Exact]:
    text = "What the best response wins in a round {}: a win counts +1, a draw 0 and a loss −1."
    return [
        Exact("best_response_as_starter", text.format("that it starts"), "rounds", as_starter),
        Exact("best_response_as_second", text.format("that the strategy starts"), "rounds", as_second),
        Exact(
            "exploitability",
            "The best response's mean gain over both seats. It is 0 for perfect play, and 1 at worst.",
            "rounds",
            (as_starter + as_second) / 2,
        ),
    ]


def _row(figure: Exact) -> dict[str, Any]:
    low, high = figure.bounds or (figure.value, figure.value)
    return {"metric": figure.name, "estimate": figure.value, "low": low, "high": high}


def _advice_rows(advice: Sequence[Advice]) -> Iterator[dict[str, Any]]:
    for each in advice:
        cases = [case for case in range(len(each.cases)) if each.taken[:, case].sum() > 0]
        for situation, case in product(range(len(each.situations)), cases):
            if (offered := float(each.offered[situation, case])) >= RAREST:
                yield {
                    "question": each.question,
                    "situation": each.situations[situation],
                    "case": each.cases[case],
                    "share": float(each.taken[situation, case]) / offered,
                    "frequency": offered,
                }
