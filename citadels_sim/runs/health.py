"""The measures of fairness between seats, which follow from the seats' win rates."""

from collections.abc import Callable

from citadels_sim.engine.metrics import RATE_MARGIN
from citadels_sim.reporting.run_record import MetricRecord
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.work.layout import Figure, Layout
from citadels_sim.runs.estimates import Figures, columns
from citadels_sim.runs.jobs import Rows
from citadels_sim.stats.extremes import jointly
from citadels_sim.stats.ratios import Estimate, difference, ratio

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
