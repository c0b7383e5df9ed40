"""The verb `balance`, which finds the smallest changes of the rules that meet some goals."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from citadels_sim.engine.cards import Columns
from citadels_sim.engine.rules import RulesSpec, rules_text
from citadels_sim.inputs.errors import error_context
from citadels_sim.inputs.names import find
from citadels_sim.reporting.wording import percent
from citadels_sim.runner.deals import DealSums
from citadels_sim.runner.estimates import (
    HEALTH,
    Figures,
    Rows,
    columns,
    effect_rows,
    figures_of,
    paired_effects,
    reader,
)
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.runner import Runner
from citadels_sim.stats.multiplicity import jointly
from citadels_sim.store.specs import Findings, Job
from citadels_sim.training.roster import Roster
from citadels_sim.verbs import arguments
from citadels_sim.verbs.arguments import Number, PathLike, Players, Setup
from citadels_sim.verbs.balance import VERB
from citadels_sim.verbs.balance.search import (
    Candidate,
    Goal,
    Search,
    miss_of,
    named_ranges,
    read_candidates,
    read_goal,
    with_card_given,
)
from citadels_sim.verbs.execution import verb
from citadels_sim.verbs.findings import Suspect, describe_adapting, describe_run, idle_changes

_FINALISTS, _LEARNED_FINALISTS = 5, 3


@verb(VERB)
def balance(
    game: str,
    players: Players = None,
    *,
    goal: Mapping[str, Any] | Sequence[str] | str,
    vary: Mapping[str, Iterable[Any]] | Sequence[str] | str,
    rules: RulesSpec | None = None,
    budget: Number = 3_000_000,
    games: Number | None = None,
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
    """Find the smallest changes that meet the goals, and confirm them on fresh deals.

    The table `candidates` ranks the finalists, and `effects` has all that each one changes, as in `compare`.
    The arguments are those of `simulate`, and:

    Args:
        goal: As in {"seat_gap": (0, 0.02)} or "rounds=8..10". "win_rate with Castle" is that of a player who
            starts with that card.
        vary: What may change, as in {"starting_gold": range(5)} or "castle.cost=3..5".
        budget: The games that the search may play.
        games: How many to play of each finalist.
        save: A new file, for the rules that rank first.
    """
    setup = Setup.of(locals())
    plan = setup.plan(players, will_vary=True, may_be_idle=True)
    with error_context("--goal"):
        plan, ranges = with_card_given(plan, named_ranges(goal))
        asked = filter(None, (find(name, setup.game.metrics.by_name) for name, _ in ranges))
        plan = replace(plan, metric_names=(*(each.name for each in plan.metrics), *asked))
        goals = [read_goal(plan, name, span) for name, span in ranges]
    base = plan.variants[0]
    with error_context("--vary"):
        candidates = read_candidates(base, vary)
    allowed = arguments.read_budget(budget)
    sampling = setup.sampling()

    def play(runner: Runner, roster: Roster) -> Findings:
        count = _LEARNED_FINALISTS if plan.learners else _FINALISTS
        runner.expected = allowed + (count + 1) * sampling.amount.games
        # One learner of the present rules screens every candidate, and only the finalists are learned.
        first = roster.trained(plan, runner.expected, [base] * (count + 1), deal=0).variants[0].in_deal(0)
        screener = Variant(base.label, base.ruleset, first.scripts, card=base.card)
        search = Search(replace(plan, variants=[screener]), candidates, goals, allowed)
        search.run(runner)
        finalists = [candidates[0], *search.finalists(count)]
        runner.expected = runner.games + len(finalists) * sampling.amount.games
        trial = roster.trained(
            replace(plan, variants=[each.variant(base, base.scripts) for each in finalists])
        )
        tally = runner.sample(lambda deals: DealSums(trial, deals), sampling.amount, lambda _: 0)
        figures = figures_of(trial, tally)
        stopped, played = tally.total["unfinished"]
        rows = _ranked(
            finalists, goals, figures, stopped / played, jointly(sampling.confidence, len(finalists))
        )
        best = next(number for number, each in enumerate(finalists) if str(each) == rows[0]["changes"])
        run = describe_run("balance", trial, tally.done, sampling, 0) | describe_adapting(plan)
        run |= {"metrics": HEALTH | run["metrics"], "searched": search.games, "varied": "rules"}
        varied = dict.fromkeys(change.name for each in finalists for change in each.changes)
        pairs = [(0, number) for number in range(1, len(finalists))]
        is_doubted = pairs and (plan.learners or not tally.total["differing"].any())
        run |= idle_changes(
            trial, [Suspect(" or ".join(varied), pairs)] if is_doubted else [], tally.done, runner
        )
        smaller = [
            each
            for each in search.entrants
            if not rows[0]["meets"] or each.candidate.size < finalists[best].size
        ]
        run["search"] = {
            "candidates": len(candidates),
            "tried": sum(each.deals > 0 for each in search.entrants),
            "unplayable": search.unplayable,
            "unsettled": sum(not each.is_out and each.candidate not in finalists for each in smaller),
        }
        effects = effect_rows(
            paired_effects(trial, figures, sampling.confidence), sampling.margins, sampling.confidence
        )
        tables = {"candidates": rows, **({"effects": effects} if effects else {})}
        return Findings(run, tables, {VERB.saves: _rules_file(trial, best, rows, run["games"]).encode()})

    return Job([base.ruleset], play, learns=bool(plan.learners))


def _ranked(
    finalists: Sequence[Candidate],
    goals: Sequence[Goal],
    figures: Figures,
    unfinished: Sequence[float],
    confidence: float,
) -> Rows:
    """Those that meet the goals come first, by size, and then the others by how near they come."""
    found = {
        each: [goal.measure(reader(figures, number), confidence) for goal in goals]
        for number, each in enumerate(finalists)
    }
    stopped = dict(zip(finalists, map(float, unfinished), strict=True))
    misses = {each: miss_of(goals, estimates, stopped[each]) for each, estimates in found.items()}
    return [
        {
            "rank": rank,
            "changes": str(candidate),
            "meets": misses[candidate] == 0,
            "sure": misses[candidate] == 0 and all(map(Goal.is_sure, goals, found[candidate])),
            "subject": goal.subject,
            "metric": goal.metric,
            "goal": str(goal),
            "unfinished": stopped[candidate],
            **columns(estimate),
        }
        for rank, candidate in enumerate(sorted(finalists, key=lambda each: (misses[each], each.size)), 1)
        for goal, estimate in zip(goals, found[candidate], strict=True)
    ]


def _rules_file(trial: Plan, best: int, rows: Rows, games: int) -> str:
    first = [row for row in rows if row["rank"] == 1]
    goals = ", ".join(f"{row['metric']}={row['goal']}" for row in first)
    shown = "; ".join(
        f"{row['metric']} was {row['estimate']:.3g} ({row['low']:.3g} to {row['high']:.3g})" for row in first
    )
    if first[0]["sure"]:
        outcome = "These rules meet"
    else:
        outcome = "These rules were NOT shown to meet" if first[0]["meets"] else "These rules do NOT meet"
    remarks = [f"{outcome} {goals}.", f"In {games:,} games with seed {trial.seed}, {shown}."]
    if first[0]["unfinished"]:
        remarks.append(f"{percent(first[0]['unfinished'])} of those games stopped unfinished.")
    return rules_text(trial.variants[best].ruleset, remarks)
