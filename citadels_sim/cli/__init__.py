"""The `citadels-sim` command line, whose commands are thin wrappers round the public functions."""

import gc
import io
import sys

from citadels_sim.inputs.errors import InputError, printable
from citadels_sim.reporting.encoding import PLAIN_SIGNS


def main() -> None:
    """Exit with 0 when done, 2 for bad input, 3 if a study's check fails, 130 when interrupted and otherwise 1."""
    gc.set_threshold(50_000, 20, 100)  # or garbage collection in imports takes a third of a short run
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=PLAIN_SIGNS)
    try:
        from citadels_sim.cli.app import application  # imported here to catch an early Ctrl-C too

        application(sys.argv[1:])(prog_name="citadels-sim")
    except KeyboardInterrupt:
        sys.exit(130)
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        print(printable(f"citadels-sim: {error}"), file=sys.stderr)
        sys.exit(1)
    finally:
        gc.freeze()
