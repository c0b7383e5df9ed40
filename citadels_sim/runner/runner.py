"""The `Runner`, which carries out a run's work on threads or a cluster, and has its ledger keep what is done.

Batches are merged in the order of their units, so a run that stops has exactly what a shorter one would.
"""

import math
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass
from typing import TypedDict

from citadels_sim.engine.play import MAX_STEPS
from citadels_sim.runner.batches import Batches, available_cores, on_this_thread, on_threads
from citadels_sim.runner.cluster import Cluster
from citadels_sim.runner.ledger import Ledger, Tally
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.progress import ProgressDisplay, show_progress
from citadels_sim.runner.second_compiler import second_compiler
from citadels_sim.runner.stopping import aside, undisturbed
from citadels_sim.runner.work import RECORDS, Part, Piece, Work
from citadels_sim.strategies.network.encoder import encoder_of

_SAVE_SECONDS = 1.0
_FIRST_STAGE = 500  # deals
_MOST_GROWTH = 20  # from one stage to the next, so that a poor first guess wastes little
_ENOUGH = 4  # over the square of a precision, this many games give it to any difference of rates, at 95%


class UnfinishedGames(TypedDict):
    share: float
    worst: str
    worst_share: float
    cause: str


class Unfinished:
    def __init__(self) -> None:
        self._stopped, self._games = Counter[str](), Counter[str]()  # by the label of each variant
        self._causes: dict[str, str] = {}

    def add(self, plan: Plan, total: Part) -> None:
        for variant, stopped, games in zip(plan.variants, *total["unfinished"].tolist(), strict=True):
            self._stopped[variant.label] += stopped
            self._games[variant.label] += games
            if stopped:
                self._causes[variant.label] = plan.game.why_unfinished(variant.rules) or _stalling(variant)

    def described(self) -> UnfinishedGames | None:
        if not self._causes:
            return None
        shares = {label: self._stopped[label] / self._games[label] for label in self._causes}
        worst, overall = max(shares, key=shares.__getitem__), self._stopped.total() / self._games.total()
        return {"share": overall, "worst": worst, "worst_share": shares[worst], "cause": self._causes[worst]}


def _stalling(variant: Variant) -> str:
    if variant.most_steps == MAX_STEPS:
        return ""
    return (
        f"A game is given up after {variant.most_steps:,} decisions, far more than random play needs. "
        "If players can put off a loss for ever, add a rule that forces an end."
    )


@dataclass
class Timing:
    """If the run has been resumed, these figures leave out its earlier attempts."""

    compile_s: float = 0.0  # includes loading from the cache
    play_s: float = 0.0
    decisions: int = 0
    workers: int = 1


@dataclass(frozen=True)
class Amount:
    """How much to play: `games`, or until the intervals are ± `precision` with `games` as the cap."""

    games: int
    precision: float | None = None

    def for_plan(self, plan: Plan) -> "Amount":
        """No number of games removes the spread between learners. So play enough for the deals' own error, and stop."""
        if not (self.precision and plan.learners):
            return self
        sharing = 1 if plan.shares_deals else len(plan.variants)
        return Amount(min(math.ceil(_ENOUGH / self.precision**2 / sharing), self.games))

    def in_all(self, plan: Plan) -> int:
        """Return the games of all the plan's variants, or 0 if only playing them will tell."""
        amount = self.for_plan(plan)
        return 0 if amount.precision else amount.games * len(plan.variants)


class Runner:
    def __init__(
        self,
        workers: int,
        progress: ProgressDisplay,
        cluster: Cluster | None = None,
        ledger: Ledger | None = None,
    ) -> None:
        self.workers, self.progress, self._cluster = workers, progress, cluster
        self.ledger, self.timing = ledger or Ledger(), Timing(workers=workers)
        self.is_interrupted = False
        self.games = 0.0  # played so far
        self.expected: float | None = None  # games in all, where a run has several pieces of work
        self.unfinished = Unfinished()  # of the games that `sample` has played
        self._saved_at = time.perf_counter()

    @property
    def threads(self) -> int:
        """How many threads play at once, here or on the cluster."""
        return max(self._cluster.recount(), 1) if self._cluster else self.workers

    def run(self, work: Piece) -> Part:
        """Play all of the work, or raise KeyboardInterrupt."""
        tally = self._attempt(work)
        if self.is_interrupted:
            raise KeyboardInterrupt
        return tally.total

    def sample(
        self, work_on: Callable[[range], Piece], amount: Amount, width: Callable[[Tally], float]
    ) -> Tally:
        """Play deals until there are enough, or until Ctrl-C if some are done by then.

        The stopping rule reads only `width`, the half-width of the widest interval, and never the estimates.
        """
        tally = Tally()
        amount = amount.for_plan(plan := work_on(range(0)).plan)
        most = -(-amount.games // plan.rotations)
        goal = min(_FIRST_STAGE, most) if amount.precision else most
        try:
            while True:
                work = work_on(range(tally.done, goal))
                stage = self._attempt(work)
                tally = Tally(tally.done + stage.done, work.merge(tally.total, stage.total))
                if self.is_interrupted or not amount.precision or goal == most:
                    break
                if (excess := width(tally) / amount.precision) <= 1:
                    break
                goal = min(math.ceil(goal * min(1.03 * excess**2, _MOST_GROWTH)), most)
        except KeyboardInterrupt:
            self.is_interrupted = True
        if not tally.done:
            raise KeyboardInterrupt
        self.unfinished.add(work.plan, tally.total)
        return tally

    def probe(self, work: Work, units: range, is_announced: bool = True) -> Part:
        """Play some units on the side. They are neither saved nor counted."""
        self._compile(work)
        total: Part = {}
        with closing(self._batches(work, units)) as batches:
            for batch in batches:
                if batch:
                    batch[1].pop(RECORDS, None)
                    total = work.merge(total, batch[1]) if total else batch[1]
                if not self._is_waiting() and is_announced:
                    self.progress.report("Playing the first games, by which this run is recognised")
        return total

    def parts(self, work: Work, announce: Callable[[], None]) -> Generator[Part]:
        """Yield the parts as they are done, in order. They are not saved."""
        self._compile(work)
        started = time.perf_counter()
        with closing(self._batches(work, work.units)) as batches:
            for batch in batches:
                if batch:
                    yield batch[1]
                if not self._is_waiting():
                    announce()
        self.timing.play_s += time.perf_counter() - started

    def _attempt(self, work: Piece) -> Tally:
        if self.is_interrupted:
            raise KeyboardInterrupt
        if not self.ledger.first_plan:
            self.ledger.begin(work, self.probe)
        tally = self.ledger.take_up(work)
        try:
            try:
                if tally.done < len(work.units):
                    self._play(work, tally)
            except KeyboardInterrupt:
                self.is_interrupted = True
            with undisturbed():
                self._save(tally)
        except KeyboardInterrupt:
            self.is_interrupted = True
        finally:
            self.ledger.end_piece()
        self.games += tally.done * work.games_a_unit
        return tally

    @contextmanager
    def compiling(self, plan: Plan, learns: bool = False) -> Iterator[None]:
        """Time a block that compiles the plan, and have a second core help if there is much to compile."""
        started = time.perf_counter()
        more = [encoder_of(plan.game).observe, plan.game.step] if learns else []
        with second_compiler(lambda: [*plan.entries(), *more]) if self.workers > 1 else nullcontext():
            yield
        took = time.perf_counter() - started
        self.timing.compile_s += took
        self._saved_at += took

    def _compile(self, work: Work) -> None:
        with self.compiling(work.plan):
            if not self._cluster:
                aside(lambda: work.new_worker()(work.units[:0]))

    def _play(self, work: Work, tally: Tally) -> None:
        self._compile(work)
        compiled = time.perf_counter()
        try:
            with closing(self._batches(work, work.units[tally.done :])) as batches:
                for batch in batches:
                    if batch:
                        with undisturbed():
                            self._add(work, tally, *batch)
                            if self._is_save_due():
                                self._save(tally)
                    self._report(work, tally)
        finally:
            self.timing.play_s += time.perf_counter() - compiled

    def _batches(self, work: Work, units: range) -> Batches:
        if self._cluster:
            return self._cluster.share_out(work, units)
        if work.plan.runs_python:
            self.timing.workers = 1
            return on_this_thread(work, units)
        return on_threads(work, units, self.workers)

    def _add(self, work: Work, tally: Tally, units: range, part: Part) -> None:
        if records := part.pop(RECORDS, None):
            self.ledger.add_records(units.start, records)
        self.timing.decisions += int(part["decisions"])
        tally.total = work.merge(tally.total, part) if tally.total else part
        tally.done += len(units)

    def _is_waiting(self) -> bool:
        """Return whether the cluster has no worker, and tell the user if so."""
        if self._cluster:
            self.timing.workers = self._cluster.threads
        if not self.timing.workers:
            self.progress.report("Waiting for a worker to join the cluster")
        return not self.timing.workers

    def _report(self, work: Work, tally: Tally) -> None:
        if self._is_waiting():
            return
        everything = max(self.expected or 0, self.games + len(work.units) * work.games_a_unit)
        self.progress.playing(round(self.games + tally.done * work.games_a_unit), round(everything))

    def _is_save_due(self) -> bool:
        return time.perf_counter() - self._saved_at > _SAVE_SECONDS

    def _save(self, tally: Tally) -> None:
        self.ledger.write(tally)
        if self._is_save_due():
            self.ledger.commit()
            self._saved_at = time.perf_counter()


@contextmanager
def local_runner(quiet: bool, ledger: Ledger | None = None) -> Iterator[Runner]:
    """Yield a runner on this machine's cores, for work that is no run of its own."""
    with show_progress(quiet) as progress:
        yield Runner(available_cores(), progress, ledger=ledger)
