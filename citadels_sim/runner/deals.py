"""Work whose units are deals, each played under every variant of a plan."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import add
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from citadels_sim.engine.play import MARKS, Mark, play_deals
from citadels_sim.jit.digests import digest
from citadels_sim.runner.holdings import Holdings
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.totals import GAMES_ROW, Figure, Layout, Sums, Totals, record_columns
from citadels_sim.runner.work import RECORDS, Dealer, Labels, Part, Worker
from citadels_sim.stats.blocks import Measured
from citadels_sim.strategies.scratch import thread_scratch

OBSERVED_GAMES = 20_000
EXAMPLES = 5
NO_EXAMPLE = np.iinfo(np.int64).max
_AT_ONCE = 2000  # deals; not a power of two, or the rows of totals would fight for the same cache lines


def _by_block(deals: range, columns: Totals, blocks: int) -> Totals:
    """Add up an array with a column for each deal, and return a row for each block."""
    whole_rounds = np.pad(columns, [(0, 0), (deals.start % blocks, -deals.stop % blocks)])
    sums: Totals = whole_rounds.reshape(len(columns), -1, blocks).sum(1)
    return sums.T


@dataclass(frozen=True)
class Deals(ABC):
    name: ClassVar[str]  # by which a journal knows this kind of work
    plan: Plan
    units: range
    observer: str | None = None  # It observes the first variant's first games, and fills the part's "counts".
    with_records: bool = False
    with_holdings: bool = True  # among any records

    @property
    def games_a_unit(self) -> float:
        return self.plan.rotations * len(self.plan.variants)

    @property
    def key(self) -> str:
        tables = [(each.label, each.players) for each in self.plan.variants]
        return f"{self.name} {digest(self.units.start, tables, self.plan.blocks)}"

    @cached_property
    def labels(self) -> Labels:
        return {}

    @cached_property
    def row_labels(self) -> list[str]:
        labels = [""] * self.first_rows[-1]
        for number, layout in enumerate(self.layouts):
            for row, label in layout.labels.items():
                labels[self.first_rows[number] + row] = f"variant {number}: {label}"
        return [*labels, "deals"]

    @cached_property
    def layouts(self) -> list[Layout]:
        return [Layout(self.plan, variant) for variant in self.plan.variants]

    @cached_property
    def first_rows(self) -> NDArray[np.int64]:
        """The first row of each variant's totals. A row of ones follows the last variant's rows."""
        return np.cumsum([0, *(layout.rows for layout in self.layouts)])

    @property
    def observed_deals(self) -> int:
        return OBSERVED_GAMES // self.plan.rotations if self.observer else 0

    def new_worker(self) -> Worker:
        dealer = Dealer(self.plan)
        context = dealer.context
        context.is_by_game, context.blocks = self.with_records, self.plan.blocks
        if self.observer:
            observe, counts = self.plan.game.observers[self.observer]
            context.observe = observe.address
            context.counts_size = counts.dtype.itemsize

        at_once = _AT_ONCE * (5 if self.with_records else 1)  # each chunk of records has a fixed cost
        at_once = max(at_once, self.plan.least_batch)

        def play(deals: range) -> Part:
            part: Part = {}
            if deals.start < self.observed_deals:
                part["counts"] = np.zeros((self.plan.blocks, context.counts_size // 8), np.int64)
                context.first_counts = part["counts"].ctypes.data
            chunks = [deals[first : first + at_once] for first in range(0, len(deals), at_once)] or [deals]
            return part | reduce(self.merge, (self._play(dealer, chunk) for chunk in chunks))

        return play

    def _play(self, dealer: Dealer, deals: range) -> Part:
        columns = self.plan.rotations if self.with_records else 1  # for each deal
        totals = np.zeros((self.first_rows[-1] + 1, len(deals) * columns), np.int64)
        marks = np.empty((len(self.layouts), len(deals) * self.plan.rotations, MARKS), np.int64)
        holdings = Holdings(self.plan, marks.shape[1]) if self.with_records and self.with_holdings else None
        decisions = 0
        for first, configs in self.plan.configs_in_turn():
            if holdings:
                holdings.collect(dealer.context, first)
            dealer.context.observed_deals = 0 if first else self.observed_deals
            where = self.first_rows[first:], totals, marks[first:]
            decisions += dealer.play(play_deals, configs.addresses, deals.start, len(deals), *where)
            if not deals:  # this only compiles
                break
            if first and thread_scratch().must_stop:
                raise InterruptedError
        unfinished = totals[self.first_rows[:-1] + self.layouts[0].unfinished_row].sum(1)
        games = np.full(len(unfinished), len(deals) * self.plan.rotations)
        part: Part = {"decisions": np.array(decisions), "unfinished": np.array([unfinished, games])}
        if self.with_records:
            part[RECORDS] = [
                record_columns(
                    self.plan, number, layout, deals, totals[self.first_rows[number] :], marks[number]
                )
                | (holdings.columns(number) if holdings else {})
                for number, layout in enumerate(self.layouts)
            ]
            totals = reduce(np.add, (totals[:, turn::columns] for turn in range(columns)))
        totals[-1] = 1
        return part | self._kept(deals, totals, marks)

    @abstractmethod
    def _kept(self, deals: range, totals: Totals, marks: Totals) -> Part: ...

    def merge(self, earlier: Part, later: Part) -> Part:
        shared = earlier.keys() & later.keys()
        merged = {key: (np.minimum if key == "examples" else add)(earlier[key], later[key]) for key in shared}
        return earlier | later | merged


class DealSums(Deals):
    """This work keeps the sums that give every figure an interval by deal, and how often the variants' games differ."""

    name = "sums"

    @cached_property
    def labels(self) -> Labels:
        labels = {"sums": [figure.name for figure in self.layouts[0].figures]}
        return labels | {"by_learner": self.row_labels} if self.plan.learners else labels

    @cached_property
    def sums(self) -> Sums:
        return Sums(self.layouts[0], len(self.layouts))

    def _kept(self, deals: range, totals: Totals, marks: Totals) -> Part:
        part: Part = {"sums": self.sums.of_batch(totals)}
        if learners := self.plan.learners:
            part["by_learner"] = _by_block(deals, totals, learners)
        if len(marks) > 1:
            differs = marks[1:] != marks[0]
            by_deal = differs.reshape(len(differs), len(deals), self.plan.rotations, len(Mark)).any(2)
            part["differing"] = by_deal.sum(1)
            if learners:
                part["differing_by_learner"] = np.array(
                    [_by_block(deals, each.T, learners) for each in by_deal]
                )
            # Keep the first game for each remainder of the deal, so that the examples do not depend on the batches.
            index = np.arange(deals.start * self.plan.rotations, deals.stop * self.plan.rotations)
            part["examples"] = np.full((len(differs), len(Mark), EXAMPLES), NO_EXAMPLE)
            variant, game, mark = np.nonzero(differs)
            np.minimum.at(
                part["examples"], (variant, mark, index[game] // self.plan.rotations % EXAMPLES), index[game]
            )
        return part


@dataclass(frozen=True)
class BlockSums(Deals):
    """This work keeps the totals of each block of deals, which give an interval for any function of many variants."""

    name = "blocks"
    only: str | None = None  # the one metric of the strategies to keep, if not every figure

    @cached_property
    def labels(self) -> Labels:
        return {"blocks": [self.row_labels[row] for row in self._rows]}

    def figures(self, variant: int) -> list[Figure]:
        layout = self.layouts[variant]
        return (
            [each for each in layout.of_strategies if each.metric.name == self.only]
            if self.only
            else layout.figures
        )

    @cached_property
    def _rows(self) -> NDArray[np.int64]:
        rows = {
            start + row
            for variant, start in enumerate(self.first_rows[:-1])
            for figure in self.figures(variant)
            for row in (GAMES_ROW, figure.total_row, figure.count_row)
        }
        return np.array(sorted(rows))

    def _kept(self, deals: range, totals: Totals, marks: Totals) -> Part:
        return {"blocks": _by_block(deals, totals[self._rows], self.plan.blocks)}

    def by_block(self, part: Part, variant: int, figure: Figure) -> Any:
        """Return the games, a figure's total and its count, with a column for each block."""
        rows = self.first_rows[variant] + np.array([GAMES_ROW, figure.total_row, figure.count_row])
        return part["blocks"][:, self._rows.searchsorted(rows)].T

    def totals(self, part: Part, variant: int, figure: Figure) -> tuple[Any, Any]:
        """Return a figure's total and its count, in each block that has had a deal."""
        games, total, count = self.by_block(part, variant, figure)
        total, count = total[games > 0], count[games > 0]
        return total / figure.scale, count

    def measured(self, part: Part, variant: int, deals: int, figure: Figure | None = None) -> Measured:
        """Return a figure under one variant. By default it is the first that is kept, which is the first player's."""
        totals = self.totals(part, variant, figure or self.figures(variant)[0])
        return Measured.ratio(*totals, deals, self.plan.learners)


class PooledSums(Deals):
    """This work keeps only the totals of all its deals, because it is itself one of many replicates."""

    name = "totals"

    @cached_property
    def labels(self) -> Labels:
        return {"totals": self.row_labels}

    def _kept(self, deals: range, totals: Totals, marks: Totals) -> Part:
        return {"totals": totals.sum(1)}

    def totals(self, part: Part, figure: Figure) -> tuple[Any, Any]:
        """Return a figure's total and its count under each variant. The variants must all seat the same players."""
        total, count = (
            part["totals"][self.first_rows[:-1] + row] for row in (figure.total_row, figure.count_row)
        )
        return total / figure.scale, count


class GameDigests(Deals):
    """This work keeps a digest of each game's seating, choices, winners and scores."""

    name = "digests"

    def _kept(self, deals: range, totals: Totals, marks: Totals) -> Part:
        rows = [
            start + figure.total_row
            for start, layout in zip(self.first_rows, self.layouts, strict=False)
            for figure in layout.of_seats
            if figure.metric.name == "score"
        ]
        by_deal = marks.reshape(len(marks), len(deals), self.plan.rotations * MARKS).swapaxes(0, 1)
        games = zip(by_deal.tolist(), totals[rows].T.tolist(), strict=True)
        return {"digests": list(map(digest, games))}


@dataclass(frozen=True)
class ChosenSums(BlockSums):
    """This work keeps the blocks of only a few figures, which are named by their first rows."""

    name = "chosen blocks"
    rows: tuple[int, ...] = ()

    def figures(self, variant: int) -> list[Figure]:
        return [each for each in self.layouts[variant].figures if each.total_row in self.rows]
