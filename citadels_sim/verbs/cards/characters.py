"""What each character of a draft is worth to a player who always takes it, against one who never does."""

from collections.abc import Sequence
from dataclasses import replace

from citadels_sim.engine.optional.observers import Draft
from citadels_sim.engine.rulesets import Ruleset
from citadels_sim.inputs.documents import Place
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.runner import Runner
from citadels_sim.runner.work.deals import Blocking
from citadels_sim.runs.estimates import columns
from citadels_sim.runs.jobs import Rows
from citadels_sim.runs.learned.training import trained
from citadels_sim.stats.blocks import Measured
from citadels_sim.strategies.model import Rule
from citadels_sim.verbs.cards.worth import results


def characters_in(ruleset: Ruleset, draft: Draft | None) -> list[str]:
    return (
        list(ruleset.vocabularies[ruleset.game.questions[draft.decision].kind].names.values())
        if draft
        else []
    )


def character_rows(
    plan: Plan,
    draft: Draft,
    names: Sequence[str],
    runner: Runner,
    deals: int,
    usual: Measured,
    aim: str,
    confidence: float,
) -> Rows:
    """`usual` is what the first player gets on the same deals, by picking freely."""
    base = plan.variants[0]
    decision = next(name for name, each in plan.game.decisions.items() if each == draft.decision)

    def bound(name: str, avoids: bool) -> Variant:
        first, rules = base.scripts[0], {decision: (Rule(Place(name), (name,), avoids=avoids),)}
        player = replace(first, parent=first, rules=rules, policy=None, built_in=None)
        return Variant(f"{'never' if avoids else 'always'} {name}", base.ruleset, [player, *base.scripts[1:]])

    variants = [bound(name, avoids) for name in names for avoids in (False, True)]
    work = Blocking(trained(replace(plan, variants=variants), runner), range(deals), only=aim)
    found, is_rate = results(work, runner.run(work), deals), plan.game.metrics.by_name[aim].is_rate
    return [
        {"character": name, "metric": metric, **columns(each.difference(confidence, is_rate))}
        for name, always, never in zip(names, found[::2], found[1::2], strict=True)
        for metric, each in (("worth", always - never), ("always", always - usual), ("never", never - usual))
    ]
