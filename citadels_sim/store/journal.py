"""The journal, which records how far each piece of a saved run has got, so that the run can be resumed.

It is one SQLite file, which stays whole through a kill or a full disk. Its lock keeps a second writer out.
A row has a piece's key, how many of its first units are done, and their total: arrays, with their labels.
"""

import hashlib
import json
import os
import sqlite3
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from citadels_sim.inputs.errors import InputError, printable
from citadels_sim.runner.ledger import Tally
from citadels_sim.runner.work import Labels, Part, Piece
from citadels_sim.store import migrations

NAME = "journal.sqlite"
_FORMAT = 2
_LOCK_ERRORS = ("SQLITE_BUSY", "SQLITE_PERM", "SQLITE_IOERR_LOCK", "SQLITE_IOERR_RDLOCK")
_NO_LOCKS = 'The drive of "{}" cannot lock files, so take care that only one run writes there at a time.'


class BusyError(InputError):
    """Another run has the lock."""


class Journal:
    """While a run is being extended, it writes in a separate table, so that the extension can be abandoned."""

    def __init__(self, folder: Path, is_extension: bool = False) -> None:
        self._path = folder / NAME
        self._tables = ["extension", "work"] if is_extension else ["work"]  # it writes in the first
        with self._explaining():
            try:
                self._database = _locked(self._path)
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith(_LOCK_ERRORS) or _has_locks(folder):
                    raise
                print(printable(_NO_LOCKS.format(folder)), file=sys.stderr)
                self._database = _locked(self._path, "?nolock=1")
        try:
            with self._explaining():
                if (number := self._database.execute("PRAGMA user_version").fetchone()[0]) > _FORMAT:
                    problem = f"this has format {number}, so it needs a newer citadels-sim."
                    raise InputError(problem, str(self._path))
                for table in self._tables:
                    self._database.execute(
                        f"CREATE TABLE IF NOT EXISTS {table} (key PRIMARY KEY, done, total, checksum)"
                    )
                self._database.commit()
        except BaseException:
            self.close()
            raise

    def read(self, number: int, work: Piece) -> Tally | None:
        """Return what is done of a piece, with its sums in the work's own order. A run's pieces count from 1."""
        for table in self._tables:
            if row := self._row(table, _key(number, work, work.key)):
                done, stored = row
                return _tally(done, _arrays(stored["arrays"]), stored["labels"], work.labels)
            if (key := migrations.key_in_format_1(work)) and (
                row := self._row(table, _key(number, work, key))
            ):
                done, stored = row
                upgraded = migrations.upgraded_part(_arrays(stored), work)
                return _tally(done, *upgraded, work.labels) if upgraded else None
        return None

    def _row(self, table: str, key: str) -> tuple[int, dict[str, Any]] | None:
        query = f"SELECT done, total, checksum FROM {table} WHERE key = ?"
        with self._explaining():
            row = self._database.execute(query, [key]).fetchone()
        if row is None:
            return None
        done, packed, checksum = row
        if not isinstance(packed, bytes) or checksum != _checksum(key, done, packed):
            raise self._damaged()
        return done, json.loads(zlib.decompress(packed))

    def write(self, number: int, work: Piece, tally: Tally) -> None:
        arrays = {name: (array.dtype.name, array.tolist()) for name, array in tally.total.items()}
        packed = zlib.compress(json.dumps({"arrays": arrays, "labels": work.labels}).encode(), 1)
        key = _key(number, work, work.key)
        with self._explaining():
            self._database.execute(
                f"REPLACE INTO {self._tables[0]} VALUES (?, ?, ?, ?)",
                [key, tally.done, packed, _checksum(key, tally.done, packed)],
            )
            self._database.execute(f"PRAGMA user_version = {_FORMAT}")

    def is_empty(self) -> bool:
        with self._explaining():
            return self._database.execute("SELECT 1 FROM work").fetchone() is None

    def end_extension(self, is_kept: bool) -> None:
        with self._explaining():
            if is_kept:
                self._database.execute("REPLACE INTO work SELECT * FROM extension")
            self._database.execute("DELETE FROM extension")
            self._database.commit()

    def commit(self) -> None:
        with self._explaining():
            self._database.commit()

    def close(self) -> None:
        self._database.close()

    def _damaged(self) -> InputError:
        return InputError(
            "this file is damaged. Delete it, and `resume` will play every game again.", str(self._path)
        )

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            code = getattr(error, "sqlite_errorname", "")
            if code.startswith("SQLITE_BUSY"):
                raise BusyError(f'"{self._path.parent}" is being written by another run.') from None
            if code.startswith(
                ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_PERM")
            ):
                raise OSError(f'cannot write "{self._path}": {error}') from None
            raise self._damaged() from None


def _key(number: int, work: Piece, key: str) -> str:
    return f"{number} {work.plan.seed} {key}"


def _arrays(stored: dict[str, Any]) -> Part:
    return {name: np.array(values, kind) for name, (kind, values) in stored.items()}


def _tally(done: int, total: Part, stored: Labels, wanted: Labels) -> Tally | None:
    """Put the sums in the wanted order. Return None if any is missing, so that the piece is played again."""
    for name, labels in wanted.items():
        places = {"": 0} | {label: place for place, label in enumerate(stored.get(name, ()))}
        if not places.keys() >= set(labels):
            return None
        total[name] = total[name][..., [places[label] for label in labels]]
    return Tally(done, total)


def _locked(path: Path, options: str = "") -> sqlite3.Connection:
    """Open a database, and take its lock until it is closed."""
    name = path.absolute().as_posix()
    address = f"file:///{quote(os.fsencode(name.removeprefix('/')))}{options}"
    database = sqlite3.connect(address, timeout=0, uri=True)
    try:
        database.execute("PRAGMA locking_mode = EXCLUSIVE")
        database.execute("BEGIN EXCLUSIVE")
    except BaseException:
        database.close()
        raise
    return database


def _has_locks(folder: Path) -> bool:
    """SQLite reports a network drive with no lock service as busy. A file that nobody else knows of shows the truth."""
    with tempfile.TemporaryDirectory(dir=folder) as own:
        try:
            _locked(Path(own) / NAME).close()
        except sqlite3.OperationalError:
            return False
    return True


def _checksum(key: str, done: object, packed: bytes) -> str:
    return hashlib.sha256(f"{key} {done}".encode() + packed).hexdigest()
