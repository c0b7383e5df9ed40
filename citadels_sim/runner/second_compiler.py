"""A second process that compiles into the cache, since Numba holds Python's lock and so uses one core.

It works backwards through what this process is compiling forwards, and each finds the other's work in the cache.
Nothing waits for it, so if it fails or cannot write to the cache, that costs only time.
"""

import gc
import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from citadels_sim.inputs.errors import InputError
from citadels_sim.jit.compile_watch import current_watch
from citadels_sim.jit.kernels import Entry, kernels_under
from citadels_sim.runner.batches import available_cores
from citadels_sim.runner.packing import pack

Compilable = Sequence[Entry[..., Any]]

_PATIENCE = 6  # functions. A change to one script compiles fewer, and is done before a process could start
_GLANCE_SECONDS = 0.2


@contextmanager
def second_compiler(entries: Callable[[], Compilable]) -> Iterator[None]:
    """Start the process once the block has compiled a few functions, and end it with the block."""
    if not (watch := current_watch.get()) or available_cores() < 2:
        yield
        return
    report, due = watch.on_compile, watch.functions + _PATIENCE

    def on_compile() -> None:
        report()
        if watch.functions == due:
            with suppress(OSError, InputError):
                _start(entries(), ending)

    with ExitStack() as ending:
        watch.on_compile = on_compile
        ending.callback(setattr, watch, "on_compile", report)
        yield


def _start(entries: Compilable, ending: ExitStack) -> None:
    with tempfile.TemporaryFile() as task:
        task.write(pack(entries))
        task.seek(0)
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(os.getpid())],
            stdin=task,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        )
    ending.callback(process.wait)
    ending.callback(process.kill)


def _compile_backwards(entries: Compilable) -> None:
    """The first entry is the largest, and the other process assembles it. This one supplies half of its kernels."""
    for kernel in kernels_under(entries[0].function):
        kernel.compile()
    for entry in reversed(entries[1:]):
        _ = entry.address


def _end_with(starter: int) -> None:
    """The process that started this one cannot end it, if that process is killed."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        while any(each.pid == starter for each in psutil.Process().parents()):
            time.sleep(_GLANCE_SECONDS)
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with, args=[int(sys.argv[1])], daemon=True).start()
    gc.disable()  # it is short-lived, and compiling makes a great many objects
    _compile_backwards(pickle.load(sys.stdin.buffer))
