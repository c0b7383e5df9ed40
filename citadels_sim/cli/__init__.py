"""The command line: one thin command for each verb."""

import gc
import io
import sys

from citadels_sim.inputs.errors import InputError


def main() -> None:
    """Exit with 0 when done, 2 for bad input, 3 if --strict fails, 130 when interrupted and otherwise 1."""
    gc.set_threshold(50_000, 20, 100)  # collecting while the libraries load is a third of a short run
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a narrow code page must not lose the result
    try:
        from citadels_sim.cli.app import application  # here, so that an early Ctrl-C is caught too

        application(sys.argv[1:])(prog_name="citadels-sim")
    except KeyboardInterrupt:
        sys.exit(130)
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        print(f"citadels-sim: {error}", file=sys.stderr)
        sys.exit(1)
    finally:
        gc.freeze()
