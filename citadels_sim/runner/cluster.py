"""The backend that shares work among the workers of a Dask cluster."""

import pickle
import threading
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, cast
from uuid import uuid4

from citadels_sim.inputs.errors import InputError
from citadels_sim.runner.batches import Batches, Timed, in_order, timed
from citadels_sim.runner.packing import PYTHON, pack, package_digest
from citadels_sim.runner.stopping import POLL_SECONDS
from citadels_sim.runner.work import Work

_BATCH_SECONDS = 0.5
_GLANCE_SECONDS = 0.01
_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 2  # workers come and go
_MOST_LOSSES = 3  # as many as Dask allows a task
_SAME_CODE = "Install the same Python and citadels-sim on every machine, the scheduler's too."

_mine = threading.local()  # on a worker: the work that this thread is set up for


class Cluster:
    def __init__(self, scheduler: object, closing: ExitStack) -> None:
        """`scheduler` is an address or a `Client`. A client that is made here ends with `closing`."""
        try:
            import distributed
        except ImportError:
            raise InputError('a cluster needs Dask. Install this package with its extra "cluster".') from None
        self._dask: Any = distributed
        if not isinstance(scheduler, str | distributed.Client) or scheduler == "":
            raise InputError("expected the address of a Dask scheduler, or a Client.")
        self._client = cast(Any, scheduler)
        if isinstance(scheduler, str):
            try:
                self._client = self._dask.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
            except (OSError, ValueError) as error:
                raise InputError(f'cannot reach a Dask scheduler at "{scheduler}": {error}') from None
            closing.callback(self._client.close)
        if self._client.status != "running":
            raise InputError("this Client is not connected to a scheduler.")
        self.threads, self._counted_at = 0, -float("inf")

    def recount(self) -> int:
        if not self.threads or time.perf_counter() - self._counted_at > _RECOUNT_SECONDS:
            self.threads, self._counted_at = sum(self._client.nthreads().values()), time.perf_counter()
        return self.threads

    def share_out(self, work: Work, units: range) -> Batches:
        """Play the units on the cluster. A batch that is lost is played again on another worker."""
        sender = _Sender(self._client, work)
        try:
            with self._explaining():
                yield from in_order(work, units, _BATCH_SECONDS, self.recount, sender.send, sender.collect)
        finally:
            sender.cancel()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except (self._dask.KilledWorker, _WorkersLostError):
            raise ConnectionError("one batch of games was lost with worker after worker.") from None
        except Exception as error:
            if isinstance(error, CancelledError | OSError) or self._client.status != "running":
                raise ConnectionError("the connection to the Dask scheduler was lost.") from error
            if isinstance(error.__cause__ or error, ImportError) or "deserialization" in str(error):
                problem = f"the cluster cannot load this package. {_SAME_CODE}"
                raise InputError(problem, "--scheduler") from error
            raise


class _Sender:
    """Sends one piece of work's batches.

    The work may hold many networks, so it is scattered once, and is no part of Dask's graph. Dask cannot restore
    scattered data whose workers have died, and cancels the batches that need it. Both are then sent again.
    """

    def __init__(self, client: Any, work: Work) -> None:
        self._client, self._packed, self._name = client, pack(work), uuid4().hex
        self._scattered: Any = None
        self._tickets: dict[range, Any] = {}  # a batch has None until the work has been scattered
        self._losses = 0  # since the last result

    def send(self, batch: range) -> range:
        self._tickets[batch] = self._submit(batch)
        return batch

    def _submit(self, batch: range) -> Any:
        if self._scattered is None:
            return None
        job = self._scattered, self._name, PYTHON, package_digest(), batch.start, batch.stop
        return self._client.submit(_play, *job, pure=False, priority=-batch.start)

    def collect(self, batch: range) -> Timed | None:
        if self._scattered is None and not self._scatter():
            time.sleep(POLL_SECONDS)
            return None
        try:
            answer = _poll(self._tickets[batch])
        except CancelledError:
            self._scattered, self._losses = None, self._losses + 1
            if self._losses > _MOST_LOSSES:
                raise _WorkersLostError from None
            return None
        if answer:
            del self._tickets[batch]
            self._losses = 0
        return answer

    def _scatter(self) -> bool:
        """Return whether a worker has taken the work. If so, send every batch that has no result."""
        if not self._client.nthreads():
            return False
        try:
            self._scattered = self._client.scatter(self._packed, hash=False)
        except OSError:  # the worker has just gone. If the scheduler has, the next call says so
            return False
        for batch, ticket in self._tickets.items():
            if ticket is None or ticket.status != "finished":
                self._tickets[batch] = self._submit(batch)
        return True

    def cancel(self) -> None:
        if self._client.status == "running":
            with suppress(OSError):  # the scheduler may be what has failed
                self._client.cancel([each for each in (*self._tickets.values(), self._scattered) if each])


class _WorkersLostError(Exception):
    """The work was lost too many times in a row."""


def _poll(ticket: Any) -> Timed | None:
    """Poll for a result. Dask's own time limit would cover the download too, which may need longer."""
    deadline = time.perf_counter() + POLL_SECONDS
    while not ticket.done():
        if time.perf_counter() > deadline:
            return None
        time.sleep(_GLANCE_SECONDS)
    answer: Timed = ticket.result()
    return answer


def _play(packed: bytes, name: str, python: str, code: str, start: int, stop: int) -> Timed:
    if getattr(_mine, "name", None) != name:
        _mine.play, _mine.name = _unpacked(packed, python, code).new_worker(), name
        _mine.play(range(start, start))  # so that compiling is not timed
    return timed(_mine.play, range(start, stop))


def _unpacked(packed: bytes, python: str, code: str) -> Work:
    """Another Python would misread the bytecode of a user's strategy or game, so that is checked first."""
    from distributed import get_worker

    if python != PYTHON:
        problem = f"has Python {PYTHON}, and this machine has {python}"
    elif code != package_digest():
        problem = "has other code than this machine, so its games might differ"
    else:
        try:
            return cast(Work, pickle.loads(packed))
        except Exception as error:
            problem = f"cannot load this run ({type(error).__name__}: {error})"
    raise InputError(f"the worker at {get_worker().address} {problem}. {_SAME_CODE}", "--scheduler")
