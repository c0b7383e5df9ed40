"""The same work by this package and by its peers, in one run and on one core. It takes about 20 minutes."""

import os
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context

HEADINGS = ("work", "peer", "the peer's", "ours", "ratio", "aim")
PARTS = ("hearts", "stepping", "leduc", "citadels")


def _rows_on_one_core(part):
    """Each part has a new process, so that PyTorch and JAX find one core as they start."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    return list(import_module(f"{__name__}.{part}").rows())


def rows():
    for part in PARTS:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            yield from pool.submit(_rows_on_one_core, part).result()
