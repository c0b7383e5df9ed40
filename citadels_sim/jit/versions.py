"""What to say when a Numba that is newer than any that was tested breaks `native`, which uses its private API."""

from collections.abc import Iterator
from contextlib import contextmanager

from citadels_sim.inputs.errors import InputError
from citadels_sim.jit.compile_watch import CompileError

NEWEST_TESTED = (0, 68)


@contextmanager
def blaming_a_newer_numba() -> Iterator[None]:
    """An error in a user's own kernel is left as it is."""
    try:
        yield
    except Exception as error:
        import numba

        is_users = isinstance(error, InputError) or (isinstance(error, CompileError) and error.is_users)
        if is_users or tuple(numba.version_info.short) <= NEWEST_TESTED:
            raise
        older = f"numba<{NEWEST_TESTED[0]}.{NEWEST_TESTED[1] + 1}"
        problem = f"this citadels-sim cannot compile with Numba {numba.__version__}."
        raise InputError(f'{problem} Upgrade citadels-sim, or run: pip install "{older}"') from error
