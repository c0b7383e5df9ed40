"""The verb `compare`, which measures what a change of rules or of strategy does."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from citadels_sim.engine.cards import Columns
from citadels_sim.engine.play import Mark
from citadels_sim.engine.rules import RulesSpec
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.reporting.run_record import Run
from citadels_sim.runner.deals import NO_EXAMPLE, DealSums
from citadels_sim.runner.estimates import (
    HEALTH,
    Figures,
    Rows,
    columns,
    effect_rows,
    figures_of,
    health_effects,
    health_rows,
    level_tables,
    paired_effects,
    widest,
)
from citadels_sim.runner.ledger import Tally
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.runner import Runner
from citadels_sim.stats.ratios import Moments, pairing_gain, ratio
from citadels_sim.store.specs import Findings, Job
from citadels_sim.strategies.players import (
    challenge,
    default_player,
    is_unnamed,
    numbered,
    read_field,
    read_strategies,
)
from citadels_sim.strategies.scripts import Script
from citadels_sim.training.roster import Roster
from citadels_sim.verbs.arguments import Margins, Number, PathLike, Players, PositionSpec, Setup
from citadels_sim.verbs.compare import VERB
from citadels_sim.verbs.compare.attribution import Attribution
from citadels_sim.verbs.execution import verb
from citadels_sim.verbs.findings import Suspect, describe_adapting, describe_run, idle_changes
from citadels_sim.verbs.levels import with_skill_levels

_MAX_VARIANTS = 32


@verb(VERB)
@with_skill_levels(lambda tables: [*tables.get("health_effects", ()), *tables["effects"]])
def compare(
    game: str,
    players: Players = None,
    *,
    rules: Sequence[RulesSpec] | RulesSpec | None = None,
    strategies: Players = None,
    against: Players = None,
    attribute: bool = False,
    skill_levels: bool = False,
    games: Number | None = None,
    precision: Number | None = None,
    seed: Number | None = None,
    confidence: Number = 0.95,
    margin: Margins = None,
    seating: str = "balanced",
    cards: PathLike | None = None,
    columns: Columns = None,
    powers_by_name: bool = True,
    from_: PositionSpec | None = None,
    records: bool = False,
    workers: Number | None = None,
    scheduler: object = None,
    out: PathLike | None = None,
    quiet: bool = False,
) -> Job:
    """Play two or more variants on the same deals, and return each one's differences from the first.

    The table `effects` has a difference and a verdict for each figure of `simulate`, whose own tables are
    there too, with a column `variant`. `differences` says how often a variant changes a game at all.
    The arguments are those of `simulate`, and:

    Args:
        rules: The baseline, and then the variants.
        strategies: Instead, strategies that each take one seat in turn. `against` names the other players.
        attribute: Split each difference among the options that differ, in the table `attribution`.
        games: How many to play of each variant.
        precision: Play until every difference of win rates is known to ± this.
        margin: For any metric, the smallest difference that matters, as in {"rounds": 0.5}.
    """
    setup = Setup.of(locals(), rules=None)
    listed: list[Any] = list(rules) if isinstance(rules, list | tuple) else [] if rules is None else [rules]
    if strategies is None:
        if against is not None:
            raise InputError(
                "this goes with --strategies. To compare rules, list the table with --players.", "--against"
            )
        if not 2 <= len(listed) <= _MAX_VARIANTS:
            problem = f"compare needs 2 to {_MAX_VARIANTS} sets of rules: the baseline, then each variant."
            raise InputError(problem, "--rules")
        plan = setup.plan(players, listed, will_vary=attribute)
    else:
        if len(listed) > 1 or players is not None or attribute:
            problem = "this takes --against and one set of rules, and not --players or --attribute."
            raise InputError(problem, "--strategies")
        field = read_field(setup.game, setup.usual_seats - 1 if against is None else against)
        table = setup.table(len(field) + 1, listed)
        if field and is_unnamed(against):
            field = [default_player([table.variants[0].ruleset])] * len(field)
        plan = _strategy_plan(table, strategies, field)
    sampling = setup.sampling()
    attribution = Attribution(plan) if attribute else None
    plan = replace(plan, contrast=sampling.confidence)

    def play(runner: Runner, roster: Roster) -> Findings:
        each = sampling.amount.in_all(plan) / len(plan.variants)
        runner.expected = runner.games + each * (
            len(plan.variants) + (attribution.size if attribution else 0)
        )
        ready = roster.trained(plan, runner.expected, attribution.mixtures if attribution else ())
        level = roster.confidence(ready)

        def effects_of(figures: Figures) -> Rows:
            return effect_rows(paired_effects(ready, figures, level), sampling.margins, level)

        tally = runner.sample(
            lambda deals: DealSums(ready, deals, with_records=records),
            sampling.amount,
            lambda so_far: widest(effects_of(figures_of(ready, so_far))),
        )
        figures = figures_of(ready, tally)
        tables = {"effects": effects_of(figures), **level_tables(ready, figures, sampling.confidence)}
        tables["differences"] = _differences(ready, tally, sampling.confidence)
        run = describe_run("compare", plan, tally.done, sampling, widest(tables["effects"]))
        if plan.seats > 1:
            tables["health"] = health_rows(ready, figures, sampling.confidence)
            tables["health_effects"] = health_effects(ready, figures, level)
            run["metrics"] = HEALTH | run["metrics"]
        run |= {"variants": _variants(plan, tally, figures), "records": bool(records)}
        run |= {"varied": "rules" if strategies is None else "strategy"}
        run |= describe_adapting(plan) if strategies is None else {}
        run |= _new_cards(plan) if strategies is None else {}
        run |= idle_changes(ready, _doubted(plan, tally) if strategies is None else (), tally.done, runner)
        if attribution:
            try:
                more = attribution.findings(roster, tally.done, sampling)
                return Findings(run | more.run, tables | more.tables)
            except KeyboardInterrupt:
                runner.is_interrupted = True
        return Findings(run, tables)

    return Job([each.ruleset for each in plan.variants], play, plan, bool(plan.learners))


def _strategy_plan(plan: Plan, strategies: Players, field: Sequence[Script]) -> Plan:
    with error_context("--strategies"):
        scripts = read_strategies(plan.game, strategies)
        if not 2 <= len(scripts) <= _MAX_VARIANTS:
            raise InputError(f"compare needs 2 to {_MAX_VARIANTS} strategies: the baseline, then each other.")
    first, labels = plan.variants[0], numbered([each.label for each in scripts])
    variants = [
        Variant(label, first.ruleset, challenge(script, field), first.save)
        for label, script in zip(labels, scripts, strict=True)
    ]
    return replace(plan, variants=variants)


def _doubted(plan: Plan, tally: Tally) -> list[Suspect]:
    """Return the variants that may have changed no game. Other learners play differently, whatever the rules."""
    return [
        Suspect(variant.label, [(0, number)])
        for number, variant in enumerate(plan.variants[1:], 1)
        if plan.learners or not tally.total["differing"][number - 1].any()
    ]


def _differences(plan: Plan, tally: Tally, confidence: float) -> Rows:
    deals, rows = tally.done, []
    for number, variant in enumerate(plan.variants[1:]):
        for metric, mark in (("play_differs", Mark.PLAY), ("winner_differs", Mark.WINNERS)):
            count = int(tally.total["differing"][number, mark])
            moments = Moments([count, deals], [[count, count], [count, deals]])
            if plan.learners:
                counts = tally.total["differing_by_learner"][number, :deals, mark].tolist()
                clusters = [
                    [each, len(range(turn, deals, plan.learners))] for turn, each in enumerate(counts)
                ]
                moments = replace(moments, clusters=clusters)
            share = ratio(moments, 0, confidence, is_rate=True)
            rows.append({"variant": variant.label, "metric": metric, **columns(share)})
    return rows


def _variants(plan: Plan, tally: Tally, figures: Figures) -> list[dict[str, Any]]:
    """Describe each variant, with examples of games that differ and the factor that pairing saves on win rates."""
    described: list[dict[str, Any]] = [
        {"name": each.label, "rules": each.ruleset.described()} for each in plan.variants
    ]
    win_rates = [moments for figure, moments in figures if figure.metric.name == "win_rate"]
    for number, examples in enumerate(tally.total["examples"].tolist(), 1):
        described[number]["examples"] = {
            name: sorted(index for index in examples[mark] if index != NO_EXAMPLE)
            for name, mark in (("play_differs", Mark.PLAY), ("winner_differs", Mark.WINNERS))
        }
        described[number]["pairing_gain"] = None if plan.learners else pairing_gain(win_rates, 0, number)
    return described


def _new_cards(plan: Plan) -> Run:
    """Name the cards that only the last variant has, if `cards` can price them."""
    intervention, first, last = plan.game.intervention, plan.variants[0].ruleset, plan.variants[-1].ruleset
    if not (intervention and intervention.cost_column):
        return {}
    had = {card["name"] for card in first.in_play(intervention.file)}
    cards = last.in_play(intervention.file)
    added = [
        card["name"] for card in cards if card["name"] not in had and last.is_new(intervention.file, card)
    ]
    return (
        {"added_cards": added, "intervention": {"costs": intervention.span_of_costs(cards)}} if added else {}
    )
