"""`RunFolder`, which manages a run's folder while the run is played."""

import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from citadels_sim.inputs.atomic_files import drop_temporaries
from citadels_sim.inputs.errors import InputError
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.writing import check_replaceable
from citadels_sim.runner import journal
from citadels_sim.runner.runner import Runner
from citadels_sim.runner.work.protocol import Work
from citadels_sim.runs.store import documents, trust
from citadels_sim.runs.store.filenames import EXTENSION, FINGERPRINT, MANIFEST, SIGNATURE
from citadels_sim.runs.store.fingerprints import SavedRun, take_fingerprint
from citadels_sim.runs.store.sources import SavedSource
from citadels_sim.runs.verb import Verb


@dataclass
class RunFolder:
    """An extension of a run is played under a new manifest, which replaces the folder's once its result is complete."""

    path: Path
    manifest: Mapping[str, Any]
    earlier: SavedRun | None = None  # the run that the folder already holds, if any
    is_extension: bool = False
    drops_extension: bool = False  # set if a stopped extension asked for more games than this one does

    @contextmanager
    def opened(self, runner: Runner) -> Iterator[None]:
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
                runner.save_in(self.path, self._journal)
                runner.files = documents.read_learners(self.path)
                runner.before_first = lambda work: self._begin(work, runner)
                try:
                    yield
                except InputError:  # a Python strategy has failed, or a worker was refused
                    if not self.earlier and not runner.has_saved:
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

    def _begin(self, work: Work, runner: Runner) -> None:
        if self.earlier:
            self.earlier.check(work, runner, self._journal)
        if not (self.path / FINGERPRINT).exists():
            fingerprint = take_fingerprint(work.plan, runner, len(work.units))
            documents.write_document(self.path / FINGERPRINT, fingerprint)
        if self.drops_extension:
            self._journal.end_extension(is_kept=False)
        if self.is_extension:
            documents.write_document(self.path / EXTENSION, self.manifest)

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
                from citadels_sim.runner.parquet import drop_records

                drop_records(self.path, run["deals"])  # left by a longer extension that was abandoned
            (self.path / EXTENSION).replace(self.path / MANIFEST)
