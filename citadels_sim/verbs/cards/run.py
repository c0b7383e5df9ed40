"""The verb `cards`, which measures what each card is worth."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from citadels_sim.engine.cards import Card, Columns
from citadels_sim.engine.metrics import WHOLE_WIN
from citadels_sim.engine.observers import Intervention, Usage
from citadels_sim.engine.rules import Ruleset, RulesSpec
from citadels_sim.games import GAMES
from citadels_sim.inputs import values
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import find, look_up
from citadels_sim.jit.bits import MAX_MEMBERS, count
from citadels_sim.runner import estimates
from citadels_sim.runner.deals import BlockSums
from citadels_sim.runner.estimates import Rows
from citadels_sim.runner.ledger import Tally
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.runner import Runner
from citadels_sim.stats.blocks import Measured
from citadels_sim.store.specs import Findings, Job
from citadels_sim.strategies.defaults import current_defaults
from citadels_sim.strategies.players import challenge
from citadels_sim.training.roster import Roster
from citadels_sim.verbs import arguments
from citadels_sim.verbs.arguments import Margins, Number, PathLike, Players, Setup
from citadels_sim.verbs.cards import VERB
from citadels_sim.verbs.cards.prices import Judging, LinePricing, TwinPricing, own_specials
from citadels_sim.verbs.cards.worth import (
    Line,
    character_rows,
    characters_in,
    flags,
    number_of,
    results,
)
from citadels_sim.verbs.execution import verb
from citadels_sim.verbs.findings import describe_run, idle_changes
from citadels_sim.verbs.levels import with_skill_levels

_RARELY = 0.01  # a card that is played in at most this share of games counts as unused


def _worths(tables: Mapping[str, Rows]) -> Rows:
    return [
        {"subject": row["card"], **{key: row[key] for key in ("metric", "estimate", "low", "high")}}
        for row in tables.get("cards", ())
        if row["metric"] == "worth"
    ]


@verb(VERB)
@with_skill_levels(_worths)
def cards(
    game: str,
    players: Players = None,
    *,
    only: Sequence[str] | str | None = None,
    costs: Sequence[int] | str | None = None,
    metric: str | None = None,
    rules: RulesSpec | None = None,
    skill_levels: bool = False,
    games: Number | None = None,
    precision: Number | None = None,
    seed: Number | None = None,
    confidence: Number = 0.95,
    margin: Margins = None,
    cards: PathLike | None = None,
    columns: Columns = None,
    powers_by_name: bool = True,
    workers: Number | None = None,
    scheduler: object = None,
    out: PathLike | None = None,
    quiet: bool = False,
) -> Job:
    """Give each card in turn to the first listed player, and measure the change in that player's results.

    It returns the table `cards`, and `characters` and `draft` for a game that has a draft.
    The arguments are those of `compare`, and:

    Args:
        only: The cards or characters to measure, as a list or joined by +.
        costs: Measure those cards at each of these costs, as in "1..7", in the table `prices`, and say in
            `fair_costs` what each should cost.
        metric: What a card's worth is measured in: "win_rate" or "score".
        games: How many to play with each card.
    """
    setup = Setup.of(locals())
    if (intervention := setup.game.intervention) is None:
        able = ", ".join(each.name for each in GAMES if each.intervention)
        raise InputError(
            f"{setup.game.title} has no cards to weigh. Games that do: {able}, "
            "and your own if it has an `intervention`."
        )
    table = setup.plan(players, will_vary=costs is not None)
    first, aim = table.variants[0], arguments.read_aim(table, metric)
    ruleset, seated = first.ruleset, challenge(first.scripts[0], first.scripts[1:])
    vocabulary = ruleset.vocabularies[intervention.kind]
    in_play = {  # by its name under these rules
        vocabulary.names[number_of(ruleset, intervention, card)]: card
        for card in ruleset.in_play(intervention.file)
    }
    with error_context("--rules"):
        intervention.check(first.rules)
        if not in_play:
            raise InputError("no card has any copies, so there is none to weigh.")
    added = [name for name, card in in_play.items() if ruleset.is_new(intervention.file, card)]
    if 2 * len(added) > len(in_play):  # it is a deck of the user's own
        added = []
    if only is None and costs is not None:
        only = added or list(own_specials(ruleset, intervention, in_play)) or list(in_play)
    with error_context("--only"):
        named, characters = _read_only(only, ruleset, intervention, list(in_play))
    plain = [name for name, card in in_play.items() if intervention.is_plain(card)]
    has_a_line = len({intervention.cost(in_play[name]) for name in plain}) > 1
    yardstick = list(in_play) if only is None or not has_a_line else plain
    numbers = {name: number_of(ruleset, intervention, card) for name, card in in_play.items()}
    listed = [name for name in in_play if named and name in (*named, *yardstick)]
    variants = (Variant(name, ruleset, seated, card=numbers[name]) for name in listed)
    plan = replace(table, variants=[Variant("", ruleset, seated), *variants])
    with error_context("--costs"):
        pricing = _pricing(plan, intervention, {name: in_play[name] for name in named}, costs, in_play)
    sampling = setup.sampling()
    if isinstance(pricing, TwinPricing) and games is None and precision is None:
        sampling = replace(sampling, amount=replace(sampling.amount, games=pricing.usual_games))
    level, is_rate = sampling.confidence, setup.game.metrics.by_name[aim].is_rate
    judging = Judging(aim, is_rate, level, sampling.margins[aim])
    cost_of = {name: intervention.cost(card) for name, card in in_play.items()}

    def work_on(deals: range) -> BlockSums:
        return BlockSums(plan, deals, "usage", only=aim)

    def worths(tally: Tally) -> tuple[Measured, dict[str, Measured]]:
        usual, *others = results(work_on(range(0)), tally.total, tally.done)
        return usual, {name: each - usual for name, each in zip(listed, others, strict=True)}

    def width(tally: Tally) -> float:
        usual, each_card = worths(tally)
        intervals = (each.difference(level, is_rate) for each in each_card.values() or [usual])
        return max(each.high - each.low for each in intervals) / 2

    def card_rows(worth: Mapping[str, Measured], line: Line, counts: Any, deals: int) -> Rows:
        # Plays are counted only for as many kinds as a set can hold.
        played, wins = (
            np.pad(counts[each], [(0, 0), (0, max(numbers.values()))]) for each in ("played", "wins")
        )
        plays = played.sum(0) / (deals * plan.rotations)
        is_used = [
            plays[numbers[name]] > _RARELY
            or numbers[name] >= MAX_MEMBERS
            or not intervention.can_be_played(in_play[name])
            for name in named
        ]
        surpluses = [(worth[name] - line.at(cost_of[name])).difference(level, is_rate) for name in named]
        far = max(sampling.margins[aim], 2 * line.usual_miss) if intervention.cost_name else math.inf
        return [
            {"card": name, "cost": cost_of[name], "metric": metric, **estimates.columns(each), "flag": flag}
            for name, surplus, flag in zip(
                named, surpluses, flags(surpluses, is_used, far, level), strict=True
            )
            for metric, each in (
                ("worth", worth[name].difference(level, is_rate)),
                ("beyond_cost", surplus),
                (
                    "win_rate_when_played",
                    Measured.ratio(
                        wins[:, numbers[name]] / WHOLE_WIN, played[:, numbers[name]], deals, plan.learners
                    ).rate(level),
                ),
            )
        ]

    def play(runner: Runner, roster: Roster) -> Findings:
        later = pricing.variants if pricing else []
        tables_in_all = len(plan.variants) + len(later) + 2 * len(characters)
        runner.expected = runner.games + sampling.amount.in_all(plan) / len(plan.variants) * tables_in_all
        if isinstance(pricing, TwinPricing):
            whole = replace(plan, variants=[*plan.variants, *later])
            trained = roster.trained(whole, runner.expected, lessons=pricing.lessons).variants
            ready, later = (
                replace(plan, variants=trained[: len(plan.variants)]),
                list(trained[len(plan.variants) :]),
            )
        else:
            ready = roster.trained(plan, runner.expected, later[::2])
        tally = runner.sample(lambda deals: replace(work_on(deals), plan=ready), sampling.amount, width)
        watched = min(tally.done, work_on(range(0)).observed_deals)
        counts = tally.total["counts"].view(Usage.dtype)[: min(watched, len(tally.total["counts"])), 0]
        run = describe_run("cards", plan, tally.done, sampling, width(tally))
        run |= {"players": first.players, "aim": aim, "watched": {"games": watched * plan.rotations}}
        run["intervention"] = {
            "help": intervention.help,
            "cost": intervention.cost_name,
            "played": intervention.played_help,
            "costs": intervention.span_of_costs(in_play.values()),
        }
        run["added_cards"] = added
        absent = [card["name"] for card in ruleset.cards[intervention.file] if not card.get("copies", 1)]
        run["without_copies"] = absent if only is None else []
        run |= idle_changes(ready, (), tally.done, runner)
        (usual, worth), tables = worths(tally), dict[str, Rows]()
        if named:
            line = Line([worth[name] for name in yardstick], [cost_of[name] for name in yardstick])
            tables["cards"] = card_rows(worth, line, counts, watched)
        if only is None and (draft := list(_draft_rows(plan, intervention, counts, watched, level))):
            tables["draft"] = draft
        try:
            if pricing:
                priced, tolerance = (
                    pricing.tables(runner, later, tally.done, usual, judging)
                    if isinstance(pricing, TwinPricing)
                    else pricing.tables(roster, tally.done, line, judging)
                )
                tables |= priced
                tables["plain_cards"] = [
                    {
                        "card": name,
                        "cost": cost_of[name],
                        "metric": "worth",
                        **estimates.columns(worth[name].difference(level, is_rate)),
                    }
                    for name in yardstick
                ]
                run |= {
                    "tolerance": tolerance,
                    "fixed_points": pricing.fixed_points,
                    "highest_cost": pricing.highest_cost,
                }
            if characters and intervention.draft:
                tables["characters"] = character_rows(
                    plan, intervention.draft, characters, roster, tally.done, usual, aim, level
                )
        except KeyboardInterrupt:
            runner.is_interrupted = True
            if not named:
                raise
        return Findings(run, tables)

    return Job([ruleset], play, learns=bool(plan.learners))


def _pricing(
    plan: Plan,
    intervention: Intervention,
    cards: Mapping[str, Card],
    costs: object,
    in_play: Mapping[str, Card],
) -> LinePricing | TwinPricing | None:
    if costs is None:
        return None
    if intervention.plain_cells and current_defaults().prices_by_twins:
        return TwinPricing(plan, intervention, cards, costs, in_play)
    return LinePricing(plan, intervention, cards, costs)


def _read_only(
    only: object, ruleset: Ruleset, intervention: Intervention, cards: list[str]
) -> tuple[list[str], list[str]]:
    """Return the cards and the characters to measure."""
    characters = characters_in(ruleset, intervention.draft)
    if only is None:
        return cards, characters
    vocabulary = ruleset.vocabularies[intervention.kind]
    known = {name: vocabulary.listed(mask)[0] for name, mask in vocabulary.words.items() if count(mask) == 1}
    known = {name: card for name, card in known.items() if card in cards} | {
        name: name for name in characters
    }
    wanted = []
    for name in values.name_list(only, "the cards"):
        if not find(name, known) and find(name, (card["name"] for card in ruleset.cards[intervention.file])):
            raise InputError(f'"{name}" is not in the deck under these rules.')
        wanted.append(look_up(name, known, "card"))
    if not wanted:
        raise InputError("name one card or more.")
    return [each for each in cards if each in wanted], [each for each in characters if each in wanted]


def _draft_rows(
    plan: Plan, intervention: Intervention, counts: Any, deals: int, confidence: float
) -> Iterator[dict[str, Any]]:
    if intervention.draft is None:
        return
    names = plan.variants[0].ruleset.vocabularies[plan.game.questions[intervention.draft.decision].kind].names
    for by in ("round", "place"):
        picks = counts[f"by_{by}"]
        for number, option in zip(*np.nonzero(picks["offered"].sum(0)), strict=True):
            cell = picks[:, number, option]
            ratios = {
                "pick_rate": (cell["picked"], cell["offered"]),
                "win_rate": (cell["wins"] / WHOLE_WIN, cell["picked"]),
            }
            for metric, (cell_total, cell_count) in ratios.items():
                estimate = Measured.ratio(cell_total, cell_count, deals, plan.learners).rate(confidence)
                yield {
                    "option": names[int(option)],
                    "by": by,
                    "number": int(number) + 1,
                    "metric": metric,
                    **estimates.columns(estimate),
                }
