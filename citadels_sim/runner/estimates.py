"""The rows of a result's tables, with their intervals, from a run's sums."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NotRequired, TypedDict

from citadels_sim.engine.metrics import RATE_MARGIN
from citadels_sim.runner.deals import DealSums
from citadels_sim.runner.ledger import Tally
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.totals import Figure, Layout
from citadels_sim.stats.multiplicity import holm, jointly, verdict
from citadels_sim.stats.ratios import Estimate, Moments, difference, ratio


class MetricRecord(TypedDict):
    help: str
    unit: str | None  # None for a rate
    margin: NotRequired[float]
    some_variants_only: NotRequired[bool]
    is_choice: NotRequired[bool]


Rows = list[dict[str, Any]]
Figures = list[tuple[Figure, Moments]]
Difference = tuple[str, Figure, float, Estimate]  # a variant, a figure, its baseline and the difference


def reported_figures(plan: Plan) -> list[Figure]:
    """Leave out the win rate of a strategy that fills all of several seats, since it is bound to be the fair share."""
    return [
        figure
        for figure in Layout(plan).figures
        if not (figure.metric.name == "win_rate" and 1 < figure.players == plan.seats)
    ]


def figures_of(plan: Plan, tally: Tally) -> Figures:
    sums = DealSums(plan, range(0)).sums
    totals, by_learner = tally.total["sums"], tally.total.get("by_learner")
    return [(figure, sums.moments(totals, figure, by_learner)) for figure in reported_figures(plan)]


def subject_of(figure: Figure) -> str:
    return figure.strategy or ("" if figure.seat is None else f"seat {figure.seat}")


def columns(estimate: Estimate) -> dict[str, float]:
    return {"estimate": estimate.estimate, "low": estimate.low, "high": estimate.high}


def widest(rows: Iterable[Mapping[str, Any]], metric: str = "win_rate") -> float:
    """Return the largest distance from an estimate to an end of its interval. `--precision` limits this."""
    ends = (
        max(row["high"] - row["estimate"], row["estimate"] - row["low"])
        for row in rows
        if row["metric"] == metric
    )
    return float(max(ends, default=0.0))


def level_tables(plan: Plan, figures: Figures, confidence: float) -> dict[str, Rows]:
    """Build the tables `strategies`, `seats` and `metrics`. They have a column `variant` if there are several."""
    tables: dict[str, Rows] = {"strategies": [], "seats": [], "metrics": []}
    for number, variant in enumerate(plan.variants):
        start: dict[str, Any] = {"variant": variant.label} if len(plan.variants) > 1 else {}
        for figure, moments in figures:
            row = {
                "metric": figure.metric.name,
                **columns(ratio(moments, number, confidence, figure.metric.is_rate)),
            }
            if figure.strategy is not None:
                tables["strategies"].append({**start, "strategy": figure.strategy, **row})
            elif figure.seat is not None:
                tables["seats"].append({**start, "seat": figure.seat, **row})
            else:
                tables["metrics"].append({**start, **row})
    return tables


def paired_effects(plan: Plan, figures: Figures, confidence: float) -> list[Difference]:
    effects, baseline = [], plan.variants[0]
    for number, variant in enumerate(plan.variants[1:], 1):
        is_baseline_again = (variant.ruleset.described(), variant.scripts) == (
            baseline.ruleset.described(),
            baseline.scripts,
        )
        for figure, moments in figures:
            effect = difference(moments, 0, number, confidence, figure.metric.is_rate)
            if is_baseline_again and effect.estimate == 0:  # identical variants cannot differ on any deal
                effect = Estimate(0.0, 0.0, 0.0, p_value=1.0)
            effects.append(
                (variant.label, figure, ratio(moments, 0, confidence, figure.metric.is_rate).estimate, effect)
            )
    return effects


def effect_rows(effects: list[Difference], margins: Mapping[str, float], confidence: float) -> Rows:
    adjusted = holm([effect.p_value for *_, effect in effects])
    return [
        {
            "variant": label,
            "subject": subject_of(figure),
            "metric": figure.metric.name,
            "baseline": baseline,
            **columns(effect),
            "p_adjusted": p_adjusted,
            "verdict": verdict(effect, p_adjusted, margins[figure.metric.name], confidence),
        }
        for (label, figure, baseline, effect), p_adjusted in zip(effects, adjusted, strict=True)
    ]


# The measures of fairness between seats, which follow from the seats' win rates.


Read = Callable[[Figure, float], Estimate]  # gives a figure's interval at a confidence

FIRST_SEAT, SEAT_GAP = "first_seat_advantage", "seat_gap"
HEALTH: dict[str, MetricRecord] = {
    FIRST_SEAT: {
        "help": "The first player's advantage: their win rate less the fair share.",
        "unit": None,
        "margin": RATE_MARGIN,
    },
    SEAT_GAP: {
        "help": "The gap between seats: the best one's win rate less the worst's.",
        "unit": None,
        "margin": RATE_MARGIN,
    },
}


def seat_wins(plan: Plan) -> list[Figure]:
    return [each for each in Layout(plan).of_seats if each.metric.name == "win_rate"]


def reader(figures: Figures, variant: int) -> Read:
    moments = {figure.total_row: each for figure, each in figures}
    return lambda figure, confidence: ratio(
        moments[figure.total_row], variant, confidence, figure.metric.is_rate
    )


def fairness(seats: list[Figure], read: Read, confidence: float, sides: int) -> dict[str, Estimate]:
    """The best and the worst seat are picked from the data, so their gap uses simultaneous intervals."""
    if len(seats) == 1:
        return {}
    if _win_together(seats, read, sides):
        return dict.fromkeys(HEALTH, Estimate(0.0, 0.0, 0.0))
    first = read(seats[0], confidence)
    rates = [read(each, jointly(confidence, len(seats))) for each in seats]
    estimates, lows, highs = zip(*((each.estimate, each.low, each.high) for each in rates), strict=True)
    fair = 1 / sides if sides > 1 else sum(estimates) / len(seats)
    return {
        FIRST_SEAT: Estimate(first.estimate - fair, first.low - fair, first.high - fair),
        SEAT_GAP: Estimate(
            max(estimates) - min(estimates), max(max(lows) - min(highs), 0.0), max(highs) - min(lows)
        ),
    }


def _win_together(seats: list[Figure], read: Read, sides: int) -> bool:
    """Random play may make rivals look like one team, so the run's own games must bear that out."""
    return sides == 1 and len({read(each, 0.5).estimate for each in seats}) == 1


def health_rows(plan: Plan, figures: Figures, confidence: float) -> Rows:
    """They have a column `variant` if there are several."""
    seats = seat_wins(plan)
    return [
        {**({"variant": variant.label} if len(plan.variants) > 1 else {}), "metric": metric, **columns(each)}
        for number, variant in enumerate(plan.variants)
        for metric, each in fairness(seats, reader(figures, number), confidence, variant.sides).items()
    ]


def health_effects(plan: Plan, figures: Figures, confidence: float) -> Rows:
    """Two gaps may be between other seats, so their difference comes from intervals that both hold at once."""
    seats, rows = seat_wins(plan), []
    if len(seats) == 1:
        return []
    first_seat = next(moments for figure, moments in figures if figure.total_row == seats[0].total_row)
    levels = [
        fairness(seats, reader(figures, each), jointly(confidence, 2), variant.sides)
        for each, variant in enumerate(plan.variants)
    ]
    for number, variant in enumerate(plan.variants[1:], 1):
        old, new = levels[0][SEAT_GAP], levels[number][SEAT_GAP]
        changes = {
            FIRST_SEAT: difference(first_seat, 0, number, confidence, is_rate=True),
            SEAT_GAP: Estimate(new.estimate - old.estimate, new.low - old.high, new.high - old.low),
        }
        if all(
            _win_together(seats, reader(figures, each), plan.variants[each].sides) for each in (0, number)
        ):
            changes = levels[number]  # a change in what they win together favours no seat
        rows += [
            {
                "variant": variant.label,
                "subject": "",
                "metric": metric,
                "baseline": levels[0][metric].estimate,
                **columns(each),
            }
            for metric, each in changes.items()
        ]
    return rows
