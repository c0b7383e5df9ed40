"""Work that tries many settings of one player's script, and keeps only that player's total in each."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from citadels_sim.engine.fingerprint import digest
from citadels_sim.runner.dealer import Dealer
from citadels_sim.runner.layout import Layout
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.work import Part, Worker
from citadels_sim.stats.ratios import Moments
from citadels_sim.strategies.dials import Dials, Turnable

SEARCH_DEALS = 10**13  # a search's deals start here, beyond any that a result is measured on
_SLICE = 250  # deals in a unit at most, so that none takes long


@dataclass(frozen=True)
class Race:
    """The plan has one variant, whose first player is the one being tried."""

    plan: Plan
    dials: Dials
    metric: str
    settings: Any  # a row for each entrant
    first_deals: Any  # each entrant's
    deals: int  # that each plays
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
        return digest(
            self.plan.variants[0].label, self.settings.tobytes(), self.first_deals.tobytes(), self.deals
        )

    def new_worker(self) -> Worker:
        variant = self.plan.variants[0]
        dealer, layout, labels = Dealer(self.plan, variant), Layout(self.plan), list(variant.strategies)
        figure = next(each for each in layout.of_strategies if each.metric.name == self.metric)
        entrant, copies = (Turnable(self.dials, variant.strategies[labels[0]]) for _ in range(2))

        def play(units: range) -> Part:
            dealer.match.chains_of_strategy[0] = entrant.address
            if self.copies:
                copies.turn_to(self.copies[1])
                dealer.match.chains_of_strategy[labels.index(self.copies[0])] = copies.address
            results, decisions = np.zeros((len(units), 2), np.int64), 0
            for place, unit in enumerate(units):
                number, piece = divmod(unit, self._slices)
                first = int(self.first_deals[number])
                deals = range(first, first + self.deals)[piece * _SLICE : (piece + 1) * _SLICE]
                totals = np.zeros((layout.rows, len(deals)), np.int64)
                entrant.turn_to(self.settings[number])
                decisions += dealer.play(deals, totals)[1]
                own = totals[figure.total_row]
                results[place] = own.sum(), own @ own
            return {"decisions": np.array(decisions), "results": results}

        return play

    def merge(self, earlier: Part, later: Part) -> Part:
        results = np.concatenate([earlier["results"], later["results"]])
        return {"decisions": earlier["decisions"] + later["decisions"], "results": results}

    def means(self, part: Part) -> Any:
        """Each entrant's figure."""
        totals = part["results"][:, 0].reshape(len(self.settings), -1).sum(1)
        return totals / (self.deals * self.plan.rotations * self.plan.game.metrics.by_name[self.metric].scale)

    def moments(self, part: Part, entrant: int) -> Moments:
        total, squares = map(int, part["results"].reshape(len(self.settings), -1, 2)[entrant].sum(0))
        games, scale = self.plan.rotations, self.plan.game.metrics.by_name[self.metric].scale
        products = [[squares, total * games], [total * games, self.deals * games**2]]
        return Moments([total, self.deals * games], products, scale)
