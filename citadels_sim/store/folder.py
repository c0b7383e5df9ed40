"""`RunFolder`, which manages a run's folder while the run is played."""

import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.outputs import check_replaceable, drop_temporaries, write_whole
from citadels_sim.inputs.verb import Verb
from citadels_sim.reporting.run_record import Run
from citadels_sim.runner.ledger import Ledger, Probe, Tally
from citadels_sim.runner.totals import RecordColumns
from citadels_sim.runner.work import Piece
from citadels_sim.store import documents, journal, trust
from citadels_sim.store.filenames import EXTENSION, FINGERPRINT, MANIFEST, SIGNATURE
from citadels_sim.store.saved_run import SavedRun, SavedSource, take_fingerprint

if TYPE_CHECKING:  # PyArrow is slow to import
    from citadels_sim.store.parquet import RecordFiles


class RunFolder(Ledger):
    """An extension of a run is played under a new manifest, which replaces the folder's once its result is complete."""

    def __init__(
        self,
        path: Path,
        manifest: Mapping[str, Any],
        earlier: SavedRun | None = None,  # the run that the folder already holds, if any
        is_extension: bool = False,
        drops_extension: bool = False,  # set if a stopped extension asked for more games than this one does
    ) -> None:
        super().__init__()
        self.folder = self.path = path
        self.manifest, self.earlier = manifest, earlier
        self.is_extension, self.drops_extension = is_extension, drops_extension
        self._pieces = 0
        self._records: RecordFiles | None = None

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Lock the folder for the run. After a failure, a new folder is freed unless it has something to resume."""
        self.path.mkdir(parents=True, exist_ok=True)
        check_replaceable(
            path for pattern in ("*.csv", "*.png", "*.toml") for path in self.path.glob(pattern)
        )
        try:
            with closing(journal.Journal(self.path, self.is_extension)) as self._journal:  # takes the lock
                if not self.earlier:
                    self._claim()
                drop_temporaries(self.path)
                self.files = documents.read_learners(self.path)
                try:
                    yield
                except InputError:  # a Python strategy has failed, or a worker was refused
                    if not self.earlier and not self.has_saved:
                        shutil.rmtree(self.path / "records", ignore_errors=True)
                        (self.path / FINGERPRINT).unlink(missing_ok=True)
                        (self.path / MANIFEST).unlink()
                    raise
        except journal.BusyError:
            raise
        except BaseException:
            if not (self.path / MANIFEST).exists():
                for name in (journal.NAME, SIGNATURE):
                    (self.path / name).unlink(missing_ok=True)
            raise

    def _claim(self) -> None:
        if (self.path / MANIFEST).exists():
            raise InputError(f'"{self.path}" holds another run, and nothing is ever overwritten.', "--out")
        trust.sign(self.path, self.manifest)
        documents.write_document(self.path / MANIFEST, self.manifest)

    def begin(self, work: Piece, probe: Probe) -> None:
        super().begin(work, probe)
        if self.earlier:
            self.earlier.check(work, probe, self._journal)
        if not (self.path / FINGERPRINT).exists():
            fingerprint = take_fingerprint(work.plan, probe, len(work.units))
            documents.write_document(self.path / FINGERPRINT, fingerprint)
        if self.drops_extension:
            self._journal.end_extension(is_kept=False)
        if self.is_extension:
            documents.write_document(self.path / EXTENSION, self.manifest)

    def take_up(self, work: Piece) -> Tally:
        self._pieces += 1
        self._work, self._records = work, None
        stored = self._journal.read(self._pieces, work)
        tally = stored if stored and stored.done <= len(work.units) else Tally()
        if work.with_records:
            from citadels_sim.store.parquet import RecordFiles, drop_records

            self._records = RecordFiles(self.path, work.plan)
            self._records.check(work.units[: tally.done])
            if tally.done < len(work.units):
                drop_records(self.path, work.units[tally.done])
        return tally

    def add_records(self, first_unit: int, records: list[RecordColumns]) -> None:
        if self._records:
            self._records.add(first_unit, records)

    def write(self, tally: Tally) -> None:
        """Save the records first, so that the journal never counts a deal that they lack."""
        if self._records:
            self._records.finish_file()
        if tally.done:
            self._journal.write(self._pieces, self._work, tally)

    def commit(self) -> None:
        self._journal.commit()
        self.has_saved = True

    def end_piece(self) -> None:
        if self._records:
            self._records.abandon_file()

    def keep_file(self, name: str, content: bytes) -> None:
        super().keep_file(name, content)
        write_whole(self.path / name, content)
        self.has_saved = True

    def source(self, verb: Verb) -> SavedSource:
        saved = (
            self.earlier.under(self.manifest) if self.earlier else SavedRun(verb, self.manifest, is_own=True)
        )
        fingerprint = documents.read_if_there(self.path / FINGERPRINT)
        return SavedSource(replace(saved, fingerprint=fingerprint), self.path.absolute())

    def keep(self, run: Run, write: Callable[[Path], None]) -> None:
        """Write the result. A partial one never replaces a complete one, nor one that asked for fewer games."""
        was_whole = self.earlier and self.earlier.result and not self.earlier.result["run"]["partial"]
        if run["partial"] and (was_whole or self.is_extension):
            return
        write(self.path)
        if self.is_extension:
            self._journal.end_extension(is_kept=True)
            if run.get("records"):
                from citadels_sim.store.parquet import drop_records

                drop_records(self.path, run["deals"])  # left by a longer extension that was abandoned
            (self.path / EXTENSION).replace(self.path / MANIFEST)
