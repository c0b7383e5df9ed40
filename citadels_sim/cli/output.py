"""Printing of a function's result, or of the partial result if the function was stopped."""

import os
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import typer

from citadels_sim.inputs import shell
from citadels_sim.inputs.errors import InputError, printable
from citadels_sim.store.filenames import MANIFEST, STUDY
from citadels_sim.store.trust import UntrustedError


def show(answer: Any, command: str, as_json: bool, in_full: bool) -> None:
    from citadels_sim.reporting.terminal import print_blocks

    if as_json:
        print(answer.to_json())
    elif isinstance(answer, list):
        for path in answer:
            advice = ". Its first lines say how to use it." if command == "new" else ""
            print(printable(f"Wrote {path}{advice}"))
    elif hasattr(answer, "_short_page") and not in_full:
        print_blocks(answer._short_page("Add --full to print every table."))
    elif hasattr(answer, "_page"):
        print_blocks(answer._page)
    elif answer is not None:
        print(getattr(answer, "_summary", "") or answer)


def leave_page(answer: Any) -> None:
    """Write the page of a result that has one, and no folder to keep it in."""
    try:
        if path := hasattr(answer, "_leave_page") and answer._leave_page():
            _tell(f"Wrote the whole report, with its pictures, in {path}")
    except InputError as error:
        _tell(f"citadels-sim: {error} To keep the page elsewhere, name a folder with --out.")
        raise typer.Exit(1) from None


@contextmanager
def stopping_cleanly(
    command: str, arguments: Mapping[str, Any], as_json: bool, in_full: bool
) -> Iterator[None]:
    """If the command stops short, show any result that it has, and say how to go on."""
    try:
        yield
    except KeyboardInterrupt as stop:
        if result := getattr(stop, "result", None):
            show(result, command, as_json, in_full)
        _tell(*getattr(stop, "__notes__", ()), *_how_to_go_on(command, arguments))
        _leave_threads_behind()
        raise typer.Exit(130) from None
    except BrokenPipeError:  # Typer handles this one quietly
        raise
    except OSError as error:
        if result := getattr(error, "result", None):
            show(result, command, as_json, in_full)
        _tell(f"citadels-sim: {error}", *_how_to_go_on(command, arguments))
        raise typer.Exit(1) from None
    except MemoryError:
        _tell("citadels-sim: there is not enough memory.", *_how_to_go_on(command, arguments))
        raise typer.Exit(1) from None
    except UntrustedError as error:
        _tell(error.problem, f"If you trust whoever saved it: {shell.command([*sys.argv[1:], '--trust'])}")
        raise typer.Exit(2) from None


def _tell(*lines: str) -> None:
    sys.stderr.writelines(f"{printable(line)}\n" for line in lines)


def _how_to_go_on(command: str, arguments: Mapping[str, Any]) -> list[str]:
    if command == "run":
        return ["To go on, give the same command again."]
    folder = arguments.get("folder" if command == "resume" else "out")
    if folder and any((Path(folder).expanduser() / name).exists() for name in (MANIFEST, STUDY)):
        trust = ["--trust"] if arguments.get("trust") else []
        return [f"To go on: {shell.command(['resume', folder, *trust])}"]
    return []


def _leave_threads_behind() -> None:
    """Exit at once if workers still run. Python would wait for one that compiles, and free a looping one's code."""
    from citadels_sim.runner.stopping import THREAD_NAME

    if any(thread.name == THREAD_NAME for thread in threading.enumerate()):
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(130)
