"""Carry out a run's work, on threads or a cluster, and keep what is done.

Batches are merged in the order of their units. So whenever a run stops, what it has is exactly a shorter run.
"""

import math
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from citadels_sim.runner.cluster import Cluster
from citadels_sim.runner.journal import Journal
from citadels_sim.runner.progress import Progress
from citadels_sim.runner.records import Columns
from citadels_sim.runner.threads import Done, on_this_thread, on_threads
from citadels_sim.runner.work import RECORDS, Part, Work

if TYPE_CHECKING:  # PyArrow is slow to import
    from citadels_sim.runner.parquet import RecordFiles

_SAVE_SECONDS = 1.0
_FIRST_STAGE = 500  # deals
_MOST_GROWTH = 20  # from one stage to the next, so that a poor first guess wastes little


@dataclass
class Timing:
    compile_s: float = 0.0  # loading from the cache too
    play_s: float = 0.0
    decisions: int = 0
    workers: int = 1


@dataclass(frozen=True)
class Amount:
    """How much to play: `games`, or until the intervals are ± `precision` with `games` as the cap."""

    games: int
    precision: float | None = None


@dataclass
class Tally:
    """What has come of the first `done` units."""

    done: int = 0
    total: Part = field(default_factory=dict)


class Runner:
    def __init__(self, workers: int, progress: Progress, cluster: Cluster | None = None) -> None:
        self._workers, self._progress, self._cluster = workers, progress, cluster
        self.timing = Timing(workers=cluster.threads if cluster else workers)
        self.is_interrupted = False
        self.games = 0.0  # played so far
        self.expected: float | None = None  # games in all, where a run has several pieces of work
        self.interim: dict[str, Any] = {}  # tables to show if the run stops before it has a result
        self.take_records: Callable[[list[Columns]], None] | None = None
        self._folder: Path | None = None
        self._journal: Journal | None = None
        self._files: RecordFiles | None = None
        self._pieces, self._saved_at = 0, time.perf_counter()

    def save_in(self, folder: Path, journal: Journal) -> None:
        self._folder, self._journal = folder, journal

    def commit(self) -> None:
        if self._journal:
            self._journal.commit()
        self._saved_at = time.perf_counter()

    def run(self, work: Work) -> Part:
        """All of the work, or KeyboardInterrupt."""
        tally = self._attempt(work)
        if self.is_interrupted:
            raise KeyboardInterrupt
        return tally.total

    def sample(
        self,
        work_on: Callable[[range], Work],
        amount: Amount,
        width: Callable[[Tally], float],
        first: int = 0,
    ) -> Tally:
        """Play deals until there are enough, or until Ctrl-C if some are done by then.

        Only `width`, the half-width of the widest interval, has a say in that: never what the figures are.
        """
        tally = Tally()
        most = -(-amount.games // work_on(range(0)).plan.rotations)
        goal = min(_FIRST_STAGE, most) if amount.precision else most
        while True:
            work = work_on(range(first + tally.done, first + goal))
            stage = self._attempt(work)
            tally = Tally(tally.done + stage.done, work.merge(tally.total, stage.total))
            if not tally.done:
                raise KeyboardInterrupt
            if self.is_interrupted or not amount.precision or goal == most:
                return tally
            if (excess := width(tally) / amount.precision) <= 1:
                return tally
            goal = min(math.ceil(goal * min(1.03 * excess**2, _MOST_GROWTH)), most)

    def _attempt(self, work: Work) -> Tally:
        if self.is_interrupted:
            raise KeyboardInterrupt
        self._pieces += 1
        key = f"{self._pieces} {work.key}"
        tally = self._taken_up(work, key)
        try:
            if tally.done < len(work.units):
                self._play(work, key, tally)
        except KeyboardInterrupt:
            self.is_interrupted = True
        except BaseException:
            if self._files:
                self._files.abandon_file()
            raise
        with _undisturbed():
            self._save(key, tally, is_due=self.is_interrupted or self._files is not None)
        self.games += tally.done * work.games_a_unit
        self.timing.decisions += int(tally.total.get("decisions", 0))
        return tally

    def _taken_up(self, work: Work, key: str) -> Tally:
        stored = self._journal.read(key) if self._journal else None
        tally = Tally(*stored) if stored and stored[0] <= len(work.units) else Tally()
        self._files = None
        if self._folder and getattr(work, "with_records", False):
            from citadels_sim.runner.parquet import RecordFiles

            self._files = RecordFiles(self._folder, work.plan)
            self._files.keep_only(work.units[: tally.done])
            if tally.done < len(work.units):
                self._files.drop_from(work.units[tally.done])
        return tally

    def _play(self, work: Work, key: str, tally: Tally) -> None:
        started = time.perf_counter()
        if not self._cluster:
            work.new_worker()(work.units[:0])
        compiled, early = time.perf_counter(), dict[int, Done]()
        self.timing.compile_s += compiled - started
        try:
            with closing(self._batches(work, work.units[tally.done :])) as batches:
                for batch in batches:
                    if batch:
                        early[batch[0].start] = batch
                    while due := early.pop(work.units.start + tally.done, None):
                        with _undisturbed():
                            self._add(work, tally, *due)
                            if time.perf_counter() - self._saved_at > _SAVE_SECONDS:
                                self._save(key, tally, is_due=True)
                    everything = max(self.expected or 0, self.games + len(work.units) * work.games_a_unit)
                    self._progress.playing(
                        round(self.games + tally.done * work.games_a_unit), round(everything)
                    )
        finally:
            self.timing.play_s += time.perf_counter() - compiled

    def _batches(self, work: Work, units: range) -> Generator[Done | None]:
        if work.plan.runs_python:
            return on_this_thread(work.new_worker, units)
        return (
            self._cluster.share_out(work, units)
            if self._cluster
            else on_threads(work.new_worker, units, self._workers)
        )

    def _add(self, work: Work, tally: Tally, units: range, part: Part) -> None:
        if records := part.pop(RECORDS, None):
            if self._files:
                self._files.add(units.start, records)
            if self.take_records:
                self.take_records(records)
        tally.done, tally.total = (
            tally.done + len(units),
            work.merge(tally.total, part) if tally.total else part,
        )

    def _save(self, key: str, tally: Tally, is_due: bool) -> None:
        if self._files:
            self._files.finish_file()
        if self._journal and tally.done:
            self._journal.write(key, tally.done, tally.total)
        if is_due or time.perf_counter() - self._saved_at > _SAVE_SECONDS:
            self.commit()


@contextmanager
def _undisturbed() -> Iterator[None]:
    """Hold back Ctrl-C, so that the tally, the journal and the records always agree."""
    if threading.current_thread() is not threading.main_thread() or not callable(
        signal.getsignal(signal.SIGINT)
    ):
        yield
        return
    heard: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, frame: heard.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if heard:
        signal.raise_signal(signal.SIGINT)
