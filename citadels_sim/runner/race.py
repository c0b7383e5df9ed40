"""Work that tries many settings of one player's script, and keeps only that player's total in each."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from citadels_sim.engine.machine import BaseRules
from citadels_sim.engine.play import WorkerContext, play_game
from citadels_sim.jit.digests import digest
from citadels_sim.jit.kernels import entry
from citadels_sim.jit.memory import at, select
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.work import Dealer, Labels, Part, Worker
from citadels_sim.stats.ratios import Moments
from citadels_sim.strategies.search_space import ParameterBuffer, SearchSpace, write_setting

SEARCH_DEALS = 10**13  # a search's deals start here, beyond any that a result is measured on
_SLICE = 250  # deals in a unit at most, so that none takes long


@entry
def _play_units(
    context: WorkerContext, state: Any, places: Any, words: Any, deals: Any, metric: int, results: Any
) -> None:
    """Play each unit's range of deals, and sum the deals' totals and their squares in `results`."""
    seats = at(BaseRules, context.config.rules).seats
    for unit in range(len(results)):
        write_setting(places, words, unit)
        for deal in range(deals[unit, 0], deals[unit, 1]):
            total = 0
            for rotation in range(context.rotations):
                play_game(context, state, context.play_out, deal, rotation)
                for seat in range(seats):
                    total += select(
                        context.strategy_of_seat[seat] == 0, context.outcome.by_seat[seat][metric], 0
                    )
            results[unit, 0] += total
            results[unit, 1] += total * total


@dataclass(frozen=True)
class Race:
    """The plan has one variant, whose first player is the one being tried."""

    plan: Plan
    space: SearchSpace
    metric: str
    settings: Any  # a row for each entrant
    first_deals: Any  # the first deal of each entrant
    deals: int  # how many each entrant plays
    copies: tuple[str, Any] | None = None  # the label of other players who use the script, and their setting

    with_records = False

    @property
    def _slices(self) -> int:
        return -(-self.deals // _SLICE)

    @property
    def units(self) -> range:
        return range(len(self.settings) * self._slices)

    @property
    def games_a_unit(self) -> float:
        return self.deals * self.plan.rotations / self._slices

    @property
    def key(self) -> str:
        entrants = self.settings.tobytes(), self.first_deals.tobytes()
        return f"race {digest(self.plan.variants[0].label, entrants, self.deals)}"

    @property
    def labels(self) -> Labels:
        return {}

    def new_worker(self) -> Worker:
        dealer, strategies = Dealer(self.plan), self.plan.variants[0].strategies
        labels, tables = list(strategies), dealer.context.config.table_of_strategy
        metric = [each.name for each in self.plan.game.metrics.of_seats].index(self.metric)
        entrant, copies = (ParameterBuffer(self.space, strategies[labels[0]]) for _ in range(2))
        if self.copies:
            copies.set_to(self.copies[1])

        def play(units: range) -> Part:
            tables[0] = entrant.address
            if self.copies:
                tables[labels.index(self.copies[0])] = copies.address
            numbers, pieces = np.divmod(np.arange(units.start, units.stop), self._slices)
            ends = np.minimum((pieces[:, None] + [0, 1]) * _SLICE, self.deals)
            deals, words = self.first_deals[numbers, None] + ends, entrant.words(self.settings[numbers])
            results = np.zeros((len(units), 2), np.int64)
            decisions = dealer.play(_play_units, entrant.places, words, deals, metric, results)
            return {"decisions": np.array(decisions), "results": results}

        return play

    def merge(self, earlier: Part, later: Part) -> Part:
        results = np.concatenate([earlier["results"], later["results"]])
        return {"decisions": earlier["decisions"] + later["decisions"], "results": results}

    def merits(self, part: Part) -> Any:
        """Return each entrant's mean, negated if a lower one is better."""
        return self.means(part) * self.plan.sign_of(self.metric)

    def means(self, part: Part) -> Any:
        totals = part["results"][:, 0].reshape(len(self.settings), -1).sum(1)
        return totals / (self.deals * self.plan.rotations * self.plan.game.metrics.by_name[self.metric].scale)

    def moments(self, part: Part, entrant: int) -> Moments:
        total, squares = map(int, part["results"].reshape(len(self.settings), -1, 2)[entrant].sum(0))
        games, scale = self.plan.rotations, self.plan.game.metrics.by_name[self.metric].scale
        products = [[squares, total * games], [total * games, self.deals * games**2]]
        return Moments([total, self.deals * games], products, scale)
