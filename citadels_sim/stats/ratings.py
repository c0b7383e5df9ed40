"""Ratings, cycles and the equilibrium mix, from the results of line-ups.

`seats` and `wins` have a row for each line-up and a column for each strategy. `seats` counts the players who use
the strategy, and `wins` counts their wins. `wins` may also have leading axes for resamples.
"""

from collections import deque
from collections.abc import Iterable
from math import factorial, inf, log, prod
from typing import Any

import numpy as np
from scipy.special import expit, ndtri

from citadels_sim.stats.blocks import jackknife_interval
from citadels_sim.stats.ratios import Estimate

ELO = 400 / log(10)
_PRIOR = 0.5  # a win and a loss of this size against a rating of 0 keep every rating finite
_FAINT_PRIOR = 0.01


def strengths(seats: Any, wins: Any, prior: float = _PRIOR) -> Any:
    """Fit Luce's model, in which a player wins in proportion to e^strength.

    The prior fixes the zero: a player of strength 0 would win half of its duels, if it met each strategy alike.
    A strategy that is far from the rest counts as one duel won or lost, so its error cannot move the zero.
    """
    games, logs = wins.sum(-1, keepdims=True), np.zeros((*wins.shape[:-2], seats.shape[1]))
    own = np.eye(seats.shape[1])
    for _ in range(100):  # Newton's method, in steps of at most 1
        shares = seats * np.exp(logs[..., None, :])
        shares /= shares.sum(-1, keepdims=True)
        # Summing over pairs of rivals keeps rounding errors in large totals from swamping the prior.
        taken, meetings = (
            wins.swapaxes(-1, -2) @ shares,
            (games * shares).swapaxes(-1, -2) @ shares * (1 - own),
        )
        slope = (taken - taken.swapaxes(-1, -2)).sum(-1) - prior * np.tanh(logs / 2)
        diagonal = meetings.sum(-1) + 2 * prior * expit(logs) * expit(-logs)
        step = np.linalg.solve(diagonal[..., None] * own - meetings, slope[..., None])[..., 0]
        logs += step / np.maximum(np.abs(step).max(-1, keepdims=True), 1)
        if np.abs(step).max() < 1e-7:
            break
    return logs


class Ratings:
    """Strengths in Elo points, with intervals from a jackknife over blocks of deals.

    No resampling shows the error of a strategy that hardly ever wins or loses. So one end of an interval comes
    from a fit with almost no prior, and the other from a fit with z² imaginary wins and as many losses.
    """

    def __init__(self, seats: Any, wins: Any, confidence: float) -> None:
        """`wins` has one leading axis, for the blocks."""
        total, strong_prior = wins.sum(0), float(ndtri((1 + confidence) / 2)) ** 2
        resamples = np.concatenate([total[None], total - wins[wins.any((1, 2))]])
        self._levels, self._confidence = ELO * strengths(seats, total), confidence
        self._fits = [ELO * strengths(seats, resamples, prior) for prior in (_FAINT_PRIOR, strong_prior)]
        self._won, self._lost = total.sum(0), ((total.sum(1, keepdims=True) - total) * (seats > 0)).sum(0)

    def of(self, strategy: int) -> Estimate:
        """A strategy that never won has no lower bound, and one that never lost has no upper bound."""
        found = self._contrast(np.eye(len(self._levels))[strategy])
        low, high = found.low if self._won[strategy] else -inf, found.high if self._lost[strategy] else inf
        return Estimate(found.estimate, low, high)

    def clear_leader(self) -> int | None:
        """Return any strategy whose lead over every other is significant. A lead does not depend on the zero."""
        best, own = int(self._levels.argmax()), np.eye(len(self._levels))
        leads = (self._contrast(own[best] - rival) for rival in np.delete(own, best, 0))
        return best if all(lead.low > 0 for lead in leads) else None

    def _contrast(self, weights: Any) -> Estimate:
        value = float(self._levels @ weights)
        lower, upper = sorted((fit @ weights for fit in self._fits), key=lambda each: each[0])
        low, _ = jackknife_interval(lower[0], lower[1:], self._confidence)
        _, high = jackknife_interval(upper[0], upper[1:], self._confidence)
        return Estimate(value, min(low, value), max(high, value))


def cycles(beats: Iterable[tuple[int, int]]) -> list[tuple[int, ...]]:
    """Return the shortest cycle through each (winner, loser) pair that lies on one, shortest first."""
    edges, found = sorted(beats), set()
    for winner, loser in edges:
        paths, seen = deque([(winner, loser)]), {loser}
        while paths and (paths[0][-1], winner) not in edges:
            path: tuple[int, ...] = paths.popleft()
            onward = [after for before, after in edges if before == path[-1] and after not in seen]
            seen.update(onward)
            paths.extend((*path, after) for after in onward)  # type: ignore[misc]
        if paths:
            first = paths[0].index(min(paths[0]))
            found.add(paths[0][first:] + paths[0][:first])
    return sorted(found, key=lambda cycle: (len(cycle), cycle))


class Population:
    """A model of what one player wins with each strategy, when the rivals draw theirs from a mix.

    Where only a sample of the line-ups was played, a player's wins are fitted as a sum over the rivals.
    """

    def __init__(self, seats: Any, rates: Any, is_complete: bool) -> None:
        """`rates` is like `wins`, but for each player and game. It has one leading axis."""
        if is_complete:
            self._tabulate(seats, rates)
        else:
            self._fit(seats, rates)

    def _tabulate(self, seats: Any, rates: Any) -> None:
        strategies, players = seats.shape[1], int(seats[0].sum())
        own, played = np.eye(strategies, dtype=int), zip(*np.nonzero(seats), strict=True)
        pairs = [(row, each, tuple(seats[row] - own[each])) for row, each in played]
        places = {rivals: place for place, rivals in enumerate(sorted({rivals for *_, rivals in pairs}))}
        self._rivals = np.array(list(places))
        self._ways = np.array([factorial(players - 1) / prod(map(factorial, each)) for each in places])
        self._payoffs = np.full((len(rates), len(places), strategies), 1 / players)  # if all play alike
        for row, each, rivals in pairs:
            self._payoffs[:, places[rivals], each] = rates[:, row, each]

    def _fit(self, seats: Any, rates: Any) -> None:
        strategies, players = seats.shape[1], int(seats[0].sum())
        own, fits = np.eye(strategies, dtype=int), []
        for each in range(strategies):  # fit to its line-ups, and to a table at which everyone uses it
            played = seats[:, each] > 0
            rivals = np.vstack([seats[played] - own[each], (players - 1) * own[each]])
            won = np.vstack([rates[:, played, each].T, np.full(len(rates), 1 / players)])
            fits.append(np.linalg.lstsq(rivals / (players - 1), won)[0])
        self._rivals, self._ways = own, np.ones(strategies)
        self._payoffs = np.stack(fits, -1).swapaxes(0, 1)

    def payoffs(self, mix: Any) -> Any:
        chances = self._ways * np.exp(np.log(np.maximum(mix, 1e-30)) @ self._rivals.T)
        return (chances[:, None, :] @ self._payoffs)[:, 0]

    def equilibrium(self) -> tuple[Any, Any]:
        """Find a mix that no strategy beats, by the extragradient method, and what the best reply still gains."""
        mix = np.full(self._payoffs.shape[::2], 1 / self._payoffs.shape[2])
        pace = 0.5 / max(float(np.ptp(self._payoffs)) * int(self._rivals[0].sum()), 1e-9)
        best, least = mix.copy(), np.full(len(mix), np.inf)
        for _ in range(1000):
            payoffs = self.payoffs(mix)
            gain = payoffs.max(1) - (payoffs * mix).sum(1)
            best[gain < least], least = mix[gain < least], np.minimum(gain, least)
            if least.max() < 1e-6:
                break
            mix = _onto_simplex(mix + pace * self.payoffs(_onto_simplex(mix + pace * payoffs)))
        return best, np.maximum(least, 0)


def _onto_simplex(points: Any) -> Any:
    falling = -np.sort(-points, axis=1)
    shift = ((falling.cumsum(1) - 1) / np.arange(1, points.shape[1] + 1)).max(1, keepdims=True)
    return np.maximum(points - shift, 0)
