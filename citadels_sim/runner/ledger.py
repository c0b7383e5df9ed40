"""What a run has so far. The runner is handed a `Ledger`, and a saved run's folder is one that lasts."""

import os
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from citadels_sim.runner.plan import Plan
from citadels_sim.runner.totals import RecordColumns
from citadels_sim.runner.work import Part, Piece, Work

Probe = Callable[[Work, range], Part]  # plays some units on the side

_MOST_IN_MEMORY = 1 << 24  # bytes


class Files(Mapping[str, bytes]):
    """A run may have thousands of learners, so its files spill onto the disk."""

    def __init__(self, contents: Iterable[tuple[str, bytes]] = ()) -> None:
        self._spool = tempfile.SpooledTemporaryFile(_MOST_IN_MEMORY)  # noqa: SIM115  (it lasts as long as this object)
        weakref.finalize(self, self._spool.close)
        self._spans: dict[str, tuple[int, int]] = {}
        self._lock = threading.Lock()
        for name, content in contents:
            self[name] = content

    def __setitem__(self, name: str, content: bytes) -> None:
        with self._lock:
            self._spans[name] = self._spool.seek(0, os.SEEK_END), self._spool.write(content)

    def __getitem__(self, name: str) -> bytes:
        start, size = self._spans[name]
        with self._lock:
            self._spool.seek(start)
            return self._spool.read(size)

    def __contains__(self, name: object) -> bool:
        return name in self._spans

    def __iter__(self) -> Iterator[str]:
        return iter(self._spans)

    def __len__(self) -> int:
        return len(self._spans)

    def __reduce__(self) -> tuple[Any, ...]:
        return Files, (list(self.items()),)


@dataclass
class Tally:
    """The merged result of the first `done` units."""

    done: int = 0
    total: Part = field(default_factory=dict)


class Ledger:
    """This one keeps only what the result needs, in memory. The runner takes its work one piece at a time."""

    folder: Path | None = None

    def __init__(self, files: Files | None = None) -> None:
        self.files = Files() if files is None else files  # what the run makes besides tables, by file name
        self.interim: dict[str, Any] = {}  # tables to show if the run stops before it has a result
        self.first_plan: Plan | None = None
        self.has_saved = False  # whether anything could be resumed

    def begin(self, work: Piece, probe: Probe) -> None:
        """Hear of the run's first piece of work, before any of it is played."""
        self.first_plan = work.plan

    def take_up(self, work: Piece) -> Tally:
        """Start the next piece, and return what an earlier attempt did of it."""
        return Tally()

    def add_records(self, first_unit: int, records: list[RecordColumns]) -> None:
        pass

    def write(self, tally: Tally) -> None:
        """Note how far the piece has got. That lasts only after a `commit`."""

    def commit(self) -> None:
        pass

    def end_piece(self) -> None:
        pass

    def keep_file(self, name: str, content: bytes) -> None:
        """Keep a file that would be slow to make again."""
        self.files[name] = content
