"""What does this rule change do?"""

from collections.abc import Mapping, Sequence

from citadels_sim.engine.rulesets import RulesSpec
from citadels_sim.experiments import arguments
from citadels_sim.experiments.arguments import DEFAULT_GAMES, PathLike, Players
from citadels_sim.experiments.estimates import Rows, columns, describe_run, level_tables, reported_figures
from citadels_sim.experiments.result import Result
from citadels_sim.games import find_game
from citadels_sim.inputs.errors import InputError
from citadels_sim.runner.batches import summarise
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.progress import show_progress
from citadels_sim.runner.sums import Sums
from citadels_sim.stats.ratios import Estimate, difference, ratio
from citadels_sim.stats.verdicts import holm, verdict

_MAX_VARIANTS = 32


def compare(
    game: str,
    players: Players = None,
    *,
    rules: Sequence[RulesSpec],
    games: float | str = DEFAULT_GAMES,
    seed: int | str | None = None,
    confidence: float | str = 0.95,
    margin: Mapping[str, float] | Sequence[str] | str | None = None,
    seating: str = "balanced",
    workers: int | str | None = None,
    cards: PathLike | None = None,
    from_: PathLike | None = None,
    out: PathLike | None = None,
    quiet: bool = False,
) -> Result:
    """Play two or more sets of rules on the same deals, and return each one's differences from the first.

    The table `effects` has a difference and a verdict for each figure of `simulate`, whose own tables are
    there too, with a column `variant`. The arguments are those of `simulate`, and:

    Args:
        rules: The baseline, and then the variants.
        games: How many to play of each.
        margin: For any metric, the smallest difference that matters, as in {"rounds": 0.5}.
    """
    found = find_game(game)
    if not isinstance(rules, list | tuple) or not 2 <= len(rules) <= _MAX_VARIANTS:
        raise InputError(
            f"compare needs 2 to {_MAX_VARIANTS} sets of rules: the baseline, then each variant.", "--rules"
        )
    plan = arguments.read_plan(found, rules, players, cards, seed, seating, games, from_)
    level, threads = arguments.read_confidence(confidence), arguments.read_workers(workers)
    margins = arguments.read_margins(found, margin)
    folder = None if out is None else arguments.read_out(out)
    with show_progress(quiet) as progress:
        sums, timing = summarise(plan, threads, progress)
    run = describe_run("compare", plan, level, margins, timing)
    run["variants"] = [{"name": each.label, "rules": each.ruleset.described()} for each in plan.variants]
    result = Result(
        run, {"effects": _effects(plan, sums, level, margins), **level_tables(plan, sums, level)}, plan
    )
    if folder:
        result.save(folder)
    return result


def _effects(plan: Plan, sums: Sums, confidence: float, margins: Mapping[str, float]) -> Rows:
    rows: Rows = []
    effects: list[Estimate] = []
    figures = [(figure, sums.moments(figure)) for figure in reported_figures(plan)]
    for number, variant in enumerate(plan.variants[1:], 1):
        is_baseline_again = variant.ruleset.described() == plan.variants[0].ruleset.described()
        for figure, moments in figures:
            effect = difference(moments, 0, number, confidence, figure.metric.is_rate)
            if is_baseline_again and effect.estimate == 0:  # only here can no unseen deal differ
                effect = Estimate(0.0, 0.0, 0.0, p_value=1.0)
            effects.append(effect)
            rows.append(
                {
                    "variant": variant.label,
                    "subject": figure.strategy or ("" if figure.seat is None else f"seat {figure.seat}"),
                    "metric": figure.metric.name,
                    "baseline": ratio(moments, 0, confidence, figure.metric.is_rate).estimate,
                    **columns(effect),
                }
            )
    for row, effect, p_adjusted in zip(rows, effects, holm([each.p_value for each in effects]), strict=True):
        row["p_adjusted"] = p_adjusted
        row["verdict"] = verdict(effect, p_adjusted, margins[row["metric"]], confidence)
    return rows
