"""Share some work among the workers of a Dask cluster."""

import threading
import time
from collections.abc import Generator
from contextlib import ExitStack, suppress
from typing import Any
from uuid import uuid4

from citadels_sim.engine.sources import code_digest
from citadels_sim.inputs.errors import InputError
from citadels_sim.runner.threads import Batches, Done
from citadels_sim.runner.work import Part, Work

_BATCH_SECONDS = 0.5
_POLL_SECONDS = 0.1
_CONNECT_SECONDS = 10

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
        self._client: Any = scheduler
        if isinstance(scheduler, str):
            try:
                client = self._dask.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
            except (OSError, ValueError) as error:
                raise InputError(f'cannot reach a Dask scheduler at "{scheduler}": {error}') from None
            self._client = closing.enter_context(client)

    @property
    def threads(self) -> int:
        return sum(self._client.nthreads().values())

    def share_out(self, work: Work, units: range) -> Generator[Done | None]:
        """As `on_threads` does. Dask plays a lost batch again, on another worker."""
        import cloudpickle

        name, code = uuid4().hex, code_digest(work.plan.game, is_whole=True)
        packed = self._client.submit(bytes, cloudpickle.dumps(work), key=f"work-{name}")
        threads, asked = max(self.threads, 1), time.perf_counter()
        batches, running = Batches(units, threads, _BATCH_SECONDS), dict[Any, range]()
        try:
            while batches.left or running:
                if time.perf_counter() - asked > 2:  # workers come and go
                    threads, asked = max(self.threads, 1), time.perf_counter()
                while len(running) < 2 * threads and (batch := batches.take()):
                    job = packed, name, code, batch.start, batch.stop
                    running[self._client.submit(_play, *job, pure=False, priority=-batch.start)] = batch
                with suppress(TimeoutError):
                    self._dask.wait(list(running), _POLL_SECONDS, "FIRST_COMPLETED")
                for future in [each for each in running if each.done()]:
                    part, seconds = self._result(future)
                    batches.took(running[future], seconds)
                    yield running.pop(future), part
                yield None
        finally:
            with suppress(Exception):  # the scheduler may be what has failed
                self._client.cancel([packed, *running])

    def _result(self, future: Any) -> tuple[Part, float]:
        from concurrent.futures import CancelledError

        try:
            result: tuple[Part, float] = future.result()
        except (CancelledError, self._dask.KilledWorker) as error:
            raise ConnectionError(f"the cluster could not finish a batch: {error}") from None
        return result


def _play(packed: bytes, name: str, code: str, start: int, stop: int) -> tuple[Part, float]:
    import pickle

    from distributed import get_worker

    if getattr(_mine, "name", None) != name:
        refusal = InputError(
            f"the worker at {get_worker().address} has other code than this machine, so its games would differ. "
            "Install the same citadels-sim on every machine.",
            "--scheduler",
        )
        try:
            work = pickle.loads(packed)
        except Exception as error:
            raise refusal from error
        if code_digest(work.plan.game, is_whole=True) != code:
            raise refusal
        _mine.play, _mine.name = work.new_worker(), name
        _mine.play(range(start, start))  # so that compiling is not timed
    started = time.perf_counter()
    return _mine.play(range(start, stop)), time.perf_counter() - started
