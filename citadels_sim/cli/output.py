"""Printing of a function's result, or of the partial result if the function was stopped."""

import os
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import typer

from citadels_sim.inputs.shell import quoted
from citadels_sim.runs.store.filenames import MANIFEST, STUDY


def show(answer: Any, command: str, as_json: bool, in_full: bool) -> None:
    from citadels_sim.reporting.terminal import print_page

    if as_json:
        print(answer.to_json())
    elif isinstance(answer, list):
        for path in answer:
            print(f"Wrote {path}" + ". Its first lines say how to use it." * (command == "new"))
    elif hasattr(answer, "_short_page") and not in_full:
        print_page(answer._short_page("Add --full to print every table."))
    elif hasattr(answer, "_page"):
        print_page(answer._page)
    elif answer is not None:
        print(answer)


@contextmanager
def stopping_cleanly(
    command: str, arguments: Mapping[str, Any], as_json: bool, in_full: bool
) -> Iterator[None]:
    """After Ctrl-C or an OS error, show any partial result and say how to resume."""
    try:
        yield
    except KeyboardInterrupt as stop:
        if result := getattr(stop, "result", None):
            show(result, command, as_json, in_full)
        sys.stderr.writelines(f"{note}\n" for note in getattr(stop, "__notes__", ()))
        sys.stderr.write(_how_to_go_on(command, arguments))
        _leave_threads_behind()
        raise typer.Exit(130) from None
    except BrokenPipeError:  # Typer handles this one quietly
        raise
    except OSError as error:
        sys.stderr.write(f"citadels-sim: {error}\n{_how_to_go_on(command, arguments)}")
        raise typer.Exit(1) from None


def _how_to_go_on(command: str, arguments: Mapping[str, Any]) -> str:
    if command == "run":
        return "To go on, give the same command again.\n"
    folder = arguments.get("folder" if command == "resume" else "out")
    if folder and any((Path(folder).expanduser() / name).exists() for name in (MANIFEST, STUDY)):
        return f"To go on: citadels-sim resume {quoted(folder)}\n"
    return ""


def _leave_threads_behind() -> None:
    """Exit at once if workers still run. Python would wait for one that compiles, and free a looping one's code."""
    from citadels_sim.runner.stopping import THREAD_NAME

    if any(thread.name == THREAD_NAME for thread in threading.enumerate()):
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(130)
