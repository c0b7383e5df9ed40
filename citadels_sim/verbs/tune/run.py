"""The verb `tune`, which searches for a strategy's best parameters."""

from dataclasses import replace

from citadels_sim.engine.cards import Columns
from citadels_sim.engine.rules import RulesSpec
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.jit.digests import digest
from citadels_sim.runner import estimates
from citadels_sim.runner.deals import DealSums
from citadels_sim.runner.estimates import Rows, figures_of, widest
from citadels_sim.runner.ledger import Tally
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.runner import Runner
from citadels_sim.stats.ratios import difference, ratio
from citadels_sim.store.specs import Findings, Job
from citadels_sim.strategies.lookup import StrategySpec, read_fixed_script
from citadels_sim.strategies.players import CHALLENGER, challenge, read_fixed_field
from citadels_sim.strategies.scripts import DEFAULT, Script, script_text
from citadels_sim.strategies.search_space import SearchSpace
from citadels_sim.training.roster import Roster
from citadels_sim.training.tuning import Tuning, check_plain, is_tunable
from citadels_sim.verbs import arguments
from citadels_sim.verbs.arguments import Number, PathLike, Players, Setup
from citadels_sim.verbs.execution import verb
from citadels_sim.verbs.findings import SecondOpinion, describe_run, idle_changes
from citadels_sim.verbs.tune import VERB


@verb(VERB)
def tune(
    game: str,
    strategy: StrategySpec = DEFAULT,
    *,
    against: Players = None,
    seats: Number | None = None,
    metric: str | None = None,
    budget: Number = 5_000_000,
    rules: RulesSpec | None = None,
    games: Number | None = None,
    precision: Number | None = None,
    seed: Number | None = None,
    confidence: Number = 0.95,
    cards: PathLike | None = None,
    columns: Columns = None,
    powers_by_name: bool = True,
    save: PathLike | None = None,
    workers: Number | None = None,
    scheduler: object = None,
    out: PathLike | None = None,
    quiet: bool = False,
) -> Job:
    """Search a script's parameters and priority lists. `run["script"]` is the text of the tuned script.

    The table `gain` is measured on deals that the search never saw, and `second_opinion` against strong players.
    The arguments are those of `simulate`, and:

    Args:
        against: The other players. Without them it plays against copies of itself, at a table of `seats`.
        metric: What to improve: "win_rate" or "score".
        budget: The games that the search may play.
        games: How many to measure the gain on.
        save: A new file, for the tuned script.
    """
    setup = Setup.of(locals())
    with error_context("--strategy"):
        script = read_fixed_script(setup.game, strategy)
        check_plain(script)
        if not is_tunable(script):
            raise InputError(f"{script.label} has no parameters or priority lists to tune.")
    if against is None:
        field = [script] * (arguments.read_seats(setup.game, seats) - 1)
    elif seats is None:
        field = read_fixed_field(setup.game, against)
    else:
        raise InputError("this is for self-play. With --against, list every other player there.", "--seats")
    plan = setup.table(len(field) + 1)
    ruleset = plan.variants[0].ruleset
    aim = arguments.read_aim(plan, metric)
    allowed = arguments.read_budget(budget)
    sampling = setup.sampling()
    tuning = Tuning(plan, script, field, script.label if against is None and field else None, aim)
    opinion = SecondOpinion(plan, field, aim)
    is_rate = setup.game.metrics.by_name[aim].is_rate

    def play(runner: Runner, roster: Roster) -> Findings:
        runner.expected = allowed + (0 if precision else 2 * sampling.amount.games)
        progress: Rows = runner.ledger.interim.setdefault("progress", [])
        for number, generation in enumerate(tuning.generations(runner, allowed), 1):
            for name, moments in (("start", generation.start), ("tuned", generation.mean)):
                estimate = ratio(moments, 0, sampling.confidence, is_rate)
                progress.append(
                    {"generation": number, "script": name, "metric": aim, **estimates.columns(estimate)}
                )
            runner.ledger.interim["parameters"] = _changes(script, generation.script)
        tuned, searched = generation.script, round(runner.games)
        # The journal knows a trial by its labels, and must not take another script's games for this one's.
        pair = {"start": script, f"tuned {digest(_changes(script, tuned))}": tuned}
        trial = replace(
            plan, variants=[Variant(name, ruleset, challenge(each, field)) for name, each in pair.items()]
        )

        def gain(tally: Tally) -> Rows:
            return _gain(trial, tally, sampling.confidence)

        tally = runner.sample(
            lambda deals: DealSums(trial, deals), sampling.amount, lambda so_far: widest(gain(so_far), aim)
        )
        run = describe_run("tune", trial, tally.done, sampling, widest(gain(tally), aim))
        run |= idle_changes(trial, (), tally.done, runner)
        rivals = (
            "copies of itself"
            if against is None and field
            else ", ".join(each.label for each in field) or "nobody"
        )
        heading = f"{script.label}, tuned for {aim} against {rivals} under {ruleset.label} rules"
        heading += f" ({searched:,} games, seed {plan.seed})."
        run |= {
            "strategy": script.label,
            "aim": aim,
            "lower_is_better": plan.sign_of(aim) < 0,
            "is_self_play": against is None and bool(field),
            "searched": searched,
        }
        run["script"] = script_text(setup.game, tuned, script, heading)
        tables = {"gain": gain(tally), "parameters": _changes(script, tuned), "progress": progress}
        return Findings(run, tables | opinion.tables(script, tuned, tally.done, sampling.confidence, roster))

    return Job([ruleset], play, learns=opinion.learns)


def _gain(trial: Plan, tally: Tally, confidence: float) -> Rows:
    return [
        {"script": name, "metric": figure.metric.name, **estimates.columns(estimate)}
        for figure, moments in figures_of(trial, tally)
        if figure.strategy == CHALLENGER and figure.metric.name in ("win_rate", "score")
        for name, estimate in (
            ("start", ratio(moments, 0, confidence, figure.metric.is_rate)),
            ("tuned", ratio(moments, 1, confidence, figure.metric.is_rate)),
            ("gain", difference(moments, 0, 1, confidence, figure.metric.is_rate)),
        )
    ]


def _changes(start: Script, tuned: Script) -> Rows:
    """List the values before and after tuning. They are text, since a list's value is its names in order."""
    before, after = SearchSpace.of(start), SearchSpace.of(tuned)
    return [
        *(
            {
                "parameter": name,
                "start": f"{start.parameters[name].value:g}",
                "tuned": f"{tuned.parameters[name].value:g}",
            }
            for name in before.parameters
        ),
        *(
            {"parameter": str(old.place), "start": "+".join(old.names), "tuned": "+".join(new.names)}
            for old, new in zip(before.lists, after.lists, strict=True)
        ),
    ]
