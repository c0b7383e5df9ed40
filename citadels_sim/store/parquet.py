"""A saved run's records: a folder of Parquet files, each named for the first deal that it holds."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.outputs import temporary_in
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.totals import RecordColumns, labels

NAME = "records"
_FORMAT = "1"
_REMEDY = "Delete journal.sqlite and result.json, and `resume` will play every game again."
_MISSING = f"some records are missing. {_REMEDY}"


class RecordFiles:
    """A file gets its real name only once it is whole, and the journal counts its deals only after that."""

    def __init__(self, folder: Path, plan: Plan) -> None:
        self._folder, self._plan = folder / NAME, plan
        self._labels = {name: pa.array(texts) for name, texts in labels(plan).items()}
        self._draft = temporary_in(folder)
        self._writer: Any = None
        self._file: Any = None
        self._earlier_columns: list[str] = []  # a run goes on with those that it began with
        self._folder.mkdir(exist_ok=True)

    def check(self, deals: range) -> None:
        """Check that the files hold all the deals that the journal counts as done."""
        rows, a_deal = 0, self._plan.rotations * self._plan.seats * len(self._plan.variants)
        for path in _files(self._folder):
            if _first_deal(path) in deals:
                file = _opened(path)
                rows, self._earlier_columns = rows + file.metadata.num_rows, file.schema_arrow.names
        if rows != len(deals) * a_deal:
            raise InputError(_MISSING, str(self._folder))

    def add(self, first_deal: int, records: list[RecordColumns]) -> None:
        table = pa.concat_tables(map(self._table, records))
        with self._explaining():
            if self._writer is None:
                self._path = self._folder / f"deals-{first_deal:013}.parquet"
                self._file = self._draft.open("wb")
                self._writer = parquet.ParquetWriter(
                    self._file,
                    table.schema,
                    use_dictionary=list(self._labels),
                    write_statistics=["index", "deal"],
                    compression="snappy",
                    write_page_checksum=True,
                    write_batch_size=1 << 16,
                )
            self._writer.write_table(table)

    def _table(self, columns: RecordColumns) -> Any:
        arrays = {
            name: pa.DictionaryArray.from_arrays(values, self._labels[name], safe=False)
            if name in self._labels
            else pa.array(values)
            for name, values in columns.items()
            if name in (self._earlier_columns or columns)
        }
        fields = [pa.field(name, array.type, nullable=False) for name, array in arrays.items()]
        caveat = {"caveat": self._plan.game.caveat} if self._plan.game.caveat else {}
        return pa.table(arrays, pa.schema(fields, {"citadels_sim_format": _FORMAT, **caveat}))

    def finish_file(self) -> None:
        if self._writer:
            with self._explaining():
                self._writer.close()
                self._file.flush()
                os.fsync(self._file.fileno())
                self._file.close()
                self._draft.replace(self._path)
            self._writer = None

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            reason = os.strerror(error.errno) if error.errno else error
            raise OSError(f'cannot write "{self._path}": {reason}') from None

    def abandon_file(self) -> None:
        writer, self._writer = self._writer, None
        if writer:
            writer.is_open = False  # closing would write more, and writing may be what has failed
        with suppress(OSError):  # neither may hide the error that stopped the run
            if self._file:
                self._file.close()  # Windows cannot delete an open file
        with suppress(OSError):
            self._draft.unlink(missing_ok=True)


def drop_records(folder: Path, first_deal: int) -> None:
    for path in _files(folder / NAME):
        if _first_deal(path) >= first_deal:
            path.unlink()


def count_cells(folder: Path) -> int:
    sizes = (_opened(path).metadata for path in _files(folder / NAME))
    return sum(each.num_rows * each.num_columns for each in sizes)


def read_records(folder: Path, deals: int, types_mapper: Any) -> Any:
    """Return a DataFrame of the first deals. A run that is being extended may have more."""
    tables = []
    for path in _files(folder / NAME):
        if _first_deal(path) >= deals:
            break
        try:
            tables.append(_opened(path).read())
        except (OSError, pa.ArrowException):
            raise InputError(f"this file is damaged. {_REMEDY}", str(path)) from None
    frame = pa.concat_tables(tables).to_pandas(types_mapper=types_mapper) if tables else None
    if frame is None or frame.deal[frame.deal < deals].nunique() < deals:
        raise InputError(_MISSING, str(folder / NAME))
    return frame[frame.deal < deals]


def _files(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"deals-{'[0-9]' * 13}.parquet"))


def _first_deal(path: Path) -> int:
    return int(path.stem.removeprefix("deals-"))


def _opened(path: Path) -> Any:
    try:
        return parquet.ParquetFile(path, page_checksum_verification=True)
    except (OSError, pa.ArrowException):
        raise InputError(f"this file is damaged. {_REMEDY}", str(path)) from None
