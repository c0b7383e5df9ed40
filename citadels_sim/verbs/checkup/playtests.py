"""Where a group's real games lie among simulated groups of the same size, at each level of skill."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from citadels_sim.reporting.subjects import seat_name
from citadels_sim.runner.estimates import Rows
from citadels_sim.stats.multiplicity import jointly
from citadels_sim.verbs.checkup.checks import SHADES
from citadels_sim.verbs.checkup.sheet import Playtest
from citadels_sim.verbs.checkup.testbed import Census, Testbed

_GROUPS = 4000
_LEAST_SPREAD = 0.01  # of a figure that the simulated games never vary

Figures = dict[tuple[str, str], Any]  # by name and metric, each with a value for every game. NaN is no value


@dataclass(frozen=True)
class _Comparison:
    """One figure of the group, and the same figure of each simulated group."""

    seats: int
    name: str
    metric: str
    games: int
    observed: float
    groups: Any

    @property
    def spread(self) -> float:
        return max(float(self.groups.std()), _LEAST_SPREAD)

    def surprise(self, value: Any) -> Any:
        return ((value - self.groups.mean()) / self.spread) ** 2


def playtest_tables(beds: Mapping[int, Testbed], games: Sequence[Playtest]) -> dict[str, Rows]:
    some = next(iter(beds.values()))
    rng, confidence = np.random.default_rng(some.plan.seed), some.confidence
    levels = {
        level: [
            comparison
            for seats in sorted({each.seats for each in games})
            for comparison in _compared(
                beds[seats], level, [each for each in games if each.seats == seats], rng
            )
        ]
        for level in SHADES
    }
    if not all(levels.values()):
        return {}
    # This is twice the negative log-likelihood, if the figures are taken to be normal and independent.
    nearest = min(
        levels,
        key=lambda level: sum(it.surprise(it.observed) + 2 * np.log(it.spread) for it in levels[level]),
    )
    resemblance, rows = Rows(), Rows()
    for level, comparisons in levels.items():
        observed, simulated = (
            sum(it.surprise(getattr(it, name)) for it in comparisons) for name in ("observed", "groups")
        )
        p_value = (1 + int(np.sum(simulated >= observed - 1e-9))) / (1 + _GROUPS)
        resemblance.append({"level": level, "p_value": p_value, "is_nearest": level == nearest})
        for each in comparisons:
            (low, high), (least, most) = (
                _middle(each.groups, it) for it in (confidence, jointly(confidence, len(comparisons)))
            )
            about = {
                "seats": each.seats,
                "level": level,
                "figure": each.name,
                "metric": each.metric,
                "games": each.games,
            }
            found = {
                "observed": each.observed,
                "is_unusual": not least - 1e-9 <= each.observed <= most + 1e-9,
            }
            rows.append(
                {
                    **about,
                    **found,
                    "estimate": float(np.clip(each.groups.mean(), low, high)),
                    "low": low,
                    "high": high,
                }
            )
    return {"playtests": rows, "resemblance": resemblance}


def _middle(values: Any, share: float) -> list[float]:
    ends: list[float] = np.quantile(
        values, [(1 - share) / 2, (1 + share) / 2], method="inverted_cdf"
    ).tolist()
    return ends


def _compared(
    bed: Testbed, level: str, games: Sequence[Playtest], rng: np.random.Generator
) -> Iterator[_Comparison]:
    """Each simulated group lacks the same cells as the sheet does."""
    census = bed.census(level)
    real, simulated = _of_sheet(bed, census, games), _of_census(bed, census)
    keys = [
        key
        for key, cells in real.items()
        if key in simulated and not np.isnan(cells).all() and not np.isnan(simulated[key]).all()
    ]
    if not keys:
        return
    sheet, pool = (np.column_stack([each[key] for key in keys]) for each in (real, simulated))
    totals, counts = np.zeros((2, _GROUPS, len(keys)))
    for cells in sheet:
        drawn = np.where(np.isnan(cells), np.nan, pool[rng.integers(len(pool), size=_GROUPS)])
        totals, counts = totals + np.nan_to_num(drawn), counts + ~np.isnan(drawn)
    groups = np.where(counts > 0, totals / np.maximum(counts, 1), np.nanmean(pool, 0))
    for place, (name, metric) in enumerate(keys):
        cells = sheet[:, place][~np.isnan(sheet[:, place])]
        yield _Comparison(bed.seats, name, metric, len(cells), float(cells.mean()), groups[:, place])


def _of_results(bed: Testbed, wins: Any, scores: Any) -> Figures:
    if bed.sides == 1:
        figures = {("games won", "win_rate"): wins[:, 0]} if bed.is_rate else {}
    else:
        figures = {(f"wins of the {seat_name(seat)}", "win_rate"): wins[:, seat] for seat in range(bed.seats)}
    figures["average score", "score"] = scores.mean(1)
    if bed.sides != 1:
        figures["gap between the highest and lowest score", "score"] = np.ptp(scores, axis=1)
    return figures


def _of_census(bed: Testbed, census: Census) -> Figures:
    figures = _of_results(bed, census.of_seats("win_rate"), census.of_seats("score"))
    for metric in bed.game.metrics.of_seats[2:]:
        figures[metric.name.replace("_", " "), metric.name] = census.of_seats(metric.name).mean(1)
    for metric in bed.plan.metrics:
        totals, counts = census.of_game(metric.name)
        figures[metric.name.replace("_", " "), metric.name] = totals / np.where(counts, counts, np.nan)
    return figures


def _of_sheet(bed: Testbed, census: Census, games: Sequence[Playtest]) -> Figures:
    scores = np.array([each.scores or [np.nan] * bed.seats for each in games])
    simulated, wins = census.of_seats("win_rate"), np.full((len(games), bed.seats), np.nan)
    are_allies = (simulated[:, :, None] == simulated[:, None, :]).all(0)
    for place, game in enumerate(games):
        winners = game.winners
        if winners is None and game.scores and game.is_seated and bed.sides == bed.seats > 1:
            signed = bed.plan.sign_of("score") * scores[place]
            winners = np.flatnonzero(signed == signed.max()).tolist()
        if winners is not None:
            sides = len(np.unique(are_allies[list(winners)], axis=0)) if bed.sides and winners else 1
            wins[place] = are_allies[list(winners)].any(0) / sides
    names = dict.fromkeys(name for each in games for name in each.metrics)
    return _of_results(bed, wins, scores) | {
        (name.replace("_", " "), name): np.array([each.metrics.get(name, np.nan) for each in games])
        for name in names
    }
