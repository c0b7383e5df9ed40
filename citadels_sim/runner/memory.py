"""The check, before the work, that what it is to return fits in memory."""

import numpy as np
import psutil

from citadels_sim.inputs.errors import InputError


def check_memory(size: float, what: str, remedy: str) -> None:
    """Refuse `size` bytes if the machine lacks them, or if this process may not have them."""
    if size > psutil.virtual_memory().total or not _is_granted(int(size)):
        raise InputError(
            f"{what} would take about {size / 1e9:,.1f} GB, and there is less memory than that. {remedy}"
        )


def _is_granted(size: int) -> bool:
    try:
        np.empty(size, np.uint8)  # this reserves the memory, and touches none of it
    except MemoryError:
        return False
    return True
