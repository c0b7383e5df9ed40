"""The backend that shares work among the workers of a Dask cluster."""

import pickle
import threading
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, cast
from uuid import uuid4
from weakref import WeakSet

from citadels_sim.inputs.errors import InputError
from citadels_sim.runner.batches import POLL_SECONDS, Batches, Timed, in_order, timed
from citadels_sim.runner.code_digest import package_digest
from citadels_sim.runner.packing import PYTHON, pack
from citadels_sim.runner.work.protocol import Work

_BATCH_SECONDS = 0.5
_GLANCE_SECONDS = 0.01
_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 2  # workers come and go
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

    def _recount(self) -> int:
        if not self.threads or time.perf_counter() - self._counted_at > _RECOUNT_SECONDS:
            self.threads, self._counted_at = sum(self._client.nthreads().values()), time.perf_counter()
        return self.threads

    def share_out(self, work: Work, units: range) -> Batches:
        """Play the units on the cluster. If a batch is lost, Dask plays it again on another worker."""
        name, code, sent = uuid4().hex, package_digest(), WeakSet[Any]()

        def send(batch: range) -> Any:
            job = packed, name, PYTHON, code, batch.start, batch.stop
            sent.add(ticket := self._client.submit(_play, *job, pure=False, priority=-batch.start))
            return ticket

        try:
            with self._explaining():
                sent.add(packed := self._client.submit(bytes, pack(work), key=f"work-{name}"))
                yield from in_order(work, units, _BATCH_SECONDS, self._recount, send, _collect)
        finally:
            if self._client.status == "running":
                with suppress(OSError):  # the scheduler may be what has failed
                    self._client.cancel(list(sent))

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except self._dask.KilledWorker:
            raise ConnectionError("one batch of games was lost with worker after worker.") from None
        except Exception as error:
            if isinstance(error, CancelledError | OSError) or self._client.status != "running":
                raise ConnectionError("the connection to the Dask scheduler was lost.") from error
            if isinstance(error.__cause__ or error, ImportError) or "deserialization" in str(error):
                problem = f"the cluster cannot load this package. {_SAME_CODE}"
                raise InputError(problem, "--scheduler") from error
            raise


def _collect(ticket: Any) -> Timed | None:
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
