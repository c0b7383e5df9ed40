"""The verb `cards`, which measures what each card is worth."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import reduce
from operator import add
from typing import Any

import numpy as np

from citadels_sim.engine.metrics import WHOLE_WIN
from citadels_sim.engine.optional.observers import Intervention, Usage
from citadels_sim.engine.rulesets import Ruleset, RulesSpec
from citadels_sim.games import GAMES, find_game
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.runner.plan import Variant
from citadels_sim.runner.runner import Runner, Tally
from citadels_sim.runner.work.deals import Blocking
from citadels_sim.runs import arguments
from citadels_sim.runs.arguments import Margins, Number, PathLike, Players
from citadels_sim.runs.estimates import columns, describe_run
from citadels_sim.runs.execution import verb
from citadels_sim.runs.jobs import Findings, Job, Rows
from citadels_sim.runs.learning import trained
from citadels_sim.runs.levels import with_skill_levels
from citadels_sim.runs.players import challenge
from citadels_sim.stats.blocks import Measured
from citadels_sim.stats.ratios import Estimate
from citadels_sim.stats.verdicts import holm
from citadels_sim.verbs.cards import VERB

_RARELY = 0.01  # a card that is played in at most this share of games counts as unused


def _worths(tables: Mapping[str, Rows]) -> Rows:
    return [
        {"subject": row["card"], **{key: row[key] for key in ("metric", "estimate", "low", "high")}}
        for row in tables["cards"]
        if row["metric"] == "worth"
    ]


@verb(VERB)
@with_skill_levels(_worths)
def cards(
    game: str,
    players: Players = None,
    *,
    metric: str | None = None,
    rules: RulesSpec | None = None,
    skill_levels: bool = False,
    games: Number | None = None,
    precision: Number | None = None,
    seed: Number | None = None,
    confidence: Number = 0.95,
    margin: Margins = None,
    cards: PathLike | None = None,
    powers_by_name: bool = False,
    workers: Number | None = None,
    scheduler: object = None,
    out: PathLike | None = None,
    quiet: bool = False,
) -> Job:
    """Give each card in turn to the first listed player, and measure the change in that player's results.

    It returns the table `cards`, and `draft` for a game that has one. The arguments are those of `compare`, and:

    Args:
        metric: What a card's worth is measured in: "win_rate" or "score".
        games: How many to play with each card.
    """
    found = find_game(game)
    if (intervention := found.intervention) is None:
        able = ", ".join(each.name for each in GAMES if each.intervention)
        raise InputError(f"{found.title} has no cards to weigh. Games that do: {able}.")
    table = arguments.read_plan(found, [rules], players, cards, seed, powers_by_name=powers_by_name)
    first, aim = table.variants[0], arguments.read_aim(table, metric)
    ruleset, seated = first.ruleset, challenge(first.scripts[0], first.scripts[1:])
    vocabulary = ruleset.vocabularies[intervention.kind]
    numbers, words = {name: number for number, name in vocabulary.names.items()}, vocabulary.words
    listed = [
        {**card, "name": vocabulary.listed(words[card["name"]])[0]}  # its name under these rules
        for card in ruleset.in_play(intervention.file)
    ]
    with error_context("--rules"):
        intervention.check(first.rules)
        if not listed:
            raise InputError("no card has any copies, so there is none to weigh.")
    variants = (Variant(card["name"], ruleset, seated, card=numbers[card["name"]]) for card in listed)
    plan = replace(table, variants=[Variant("", ruleset, seated), *variants])
    sampling = arguments.read_sampling(found, games, precision, confidence, margin)
    level, is_rate = sampling.confidence, found.metrics.by_name[aim].is_rate

    def work_on(deals: range) -> Blocking:
        return Blocking(plan, deals, "usage", only=aim)

    def worths(tally: Tally) -> list[Measured]:
        work = work_on(range(0))
        plain, *others = (
            Measured.ratio(*work.totals(tally.total, number, work.figures(number)[0]), tally.done)
            for number in range(len(plan.variants))
        )
        return [each - plain for each in others]

    def width(tally: Tally) -> float:
        intervals = (worth.difference(level, is_rate) for worth in worths(tally))
        return max(each.high - each.low for each in intervals) / 2

    def play(runner: Runner) -> Findings:
        ready = trained(plan, runner)
        tally = runner.sample(lambda deals: replace(work_on(deals), plan=ready), sampling.amount, width)
        watched = min(tally.done, work_on(range(0)).observed_deals)
        costs = [intervention.cost(card) for card in listed]
        counts = tally.total["counts"].view(Usage.dtype)[: min(watched, len(tally.total["counts"])), 0]
        plays = counts["played"].sum(0) / (watched * plan.rotations)
        is_used = [
            plays[numbers[card["name"]]] > _RARELY or not intervention.can_be_played(card) for card in listed
        ]
        surpluses = [each.difference(level, is_rate) for each in _beyond_cost(worths(tally), costs)]
        flags, rows = _flags(surpluses, is_used, sampling.margins[aim], level), []
        for card, cost, worth, surplus, flag in zip(
            listed, costs, worths(tally), surpluses, flags, strict=True
        ):
            number = numbers[card["name"]]
            naive = Measured.ratio(
                counts["wins"][:, number] / WHOLE_WIN, counts["played"][:, number], watched
            )
            figures = {
                "worth": worth.difference(level, is_rate),
                "beyond_cost": surplus,
                "win_rate_when_played": naive.rate(level),
            }
            rows += [
                {"card": card["name"], "cost": cost, "metric": name, **columns(each), "flag": flag}
                for name, each in figures.items()
            ]
        run = describe_run("cards", plan, tally.done, sampling, width(tally))
        run |= {"players": first.players, "aim": aim, "watched": {"games": watched * plan.rotations}}
        run["intervention"] = {
            "help": intervention.help,
            "cost": intervention.cost_name,
            "played": intervention.played_help,
        }
        run["without_copies"] = [
            card["name"] for card in ruleset.cards[intervention.file] if not card.get("copies", 1)
        ]
        draft = list(_draft_rows(ruleset, intervention, counts, watched, level))
        return run, {"cards": rows, **({"draft": draft} if draft else {})}

    return Job([ruleset], play, learns=bool(plan.learners))


def _beyond_cost(worths: list[Measured], costs: list[float]) -> list[Measured]:
    """Return the residuals from a linear fit of worth on cost. The fit leaves out outliers, which would distort it."""
    design = np.column_stack([np.ones(len(costs)), np.subtract(costs, np.mean(costs))])
    values, fitted = np.array([each.value for each in worths]), list(range(len(costs)))
    while True:
        weights = design @ np.linalg.pinv(design[fitted])
        misses = np.abs(values - weights @ values[fitted])
        if misses[fitted].max() <= 3 * _usual_miss(misses) or len(fitted) <= 0.75 * len(costs) + 1:
            break
        fitted.pop(int(misses[fitted].argmax()))
    return [
        worth
        - reduce(add, (worths[other] * float(weight) for other, weight in zip(fitted, row, strict=True)))
        for worth, row in zip(worths, weights, strict=True)
    ]


def _usual_miss(misses: Any) -> float:
    """Estimate the residuals' standard deviation from their median size, so that a few outliers do not count."""
    return 1.48 * float(np.median(np.abs(misses)))


def _flags(surpluses: list[Estimate], is_used: list[bool], margin: float, confidence: float) -> list[str]:
    """Flag each card whose residual is significant, beyond the margin, and over twice the usual size.

    An unused card says more about the players than about the card, so it is never called weak.
    """
    far = max(margin, 2 * _usual_miss([each.estimate for each in surpluses]))

    def flag(surplus: Estimate, p_adjusted: float, used: bool) -> str:
        is_far = p_adjusted < 1 - confidence and abs(surplus.estimate) > far
        if is_far and surplus.estimate > 0:
            return "strong"
        return "unused" if not used else "weak" if is_far else ""

    return list(map(flag, surpluses, holm([each.p_value for each in surpluses]), is_used))


def _draft_rows(
    ruleset: Ruleset, intervention: Intervention, counts: Any, deals: int, confidence: float
) -> Iterator[dict[str, Any]]:
    if intervention.draft is None:
        return
    names = ruleset.vocabularies[ruleset.game.questions[intervention.draft.decision].kind].names
    for by in ("round", "place"):
        picks = counts[f"by_{by}"]
        for number, option in zip(*np.nonzero(picks["offered"].sum(0)), strict=True):
            cell = picks[:, number, option]
            ratios = {
                "pick_rate": (cell["picked"], cell["offered"]),
                "win_rate": (cell["wins"] / WHOLE_WIN, cell["picked"]),
            }
            for metric, totals in ratios.items():
                estimate = Measured.ratio(*totals, deals).rate(confidence)
                yield {
                    "option": names[int(option)],
                    "by": by,
                    "number": int(number) + 1,
                    "metric": metric,
                    **columns(estimate),
                }
