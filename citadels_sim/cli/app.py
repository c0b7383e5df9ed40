"""The application, and how a command hands its flags to the Python function of the same name."""

import os
import shlex
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import citadels_sim as cs
from citadels_sim.experiments.filenames import MANIFEST, STUDY
from citadels_sim.inputs.errors import InputError, printable

if TYPE_CHECKING:
    from citadels_sim.experiments.result import Listing
    from citadels_sim.experiments.studies.study import Study

_REPEATABLE = ("rules", "vary", "margin")
_LISTS = {"players": ",", "strategies": ",", "against": ",", "options": "+"}  # each with its separator

app = typer.Typer(
    add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False
)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(cs.__version__)
        raise typer.Exit


@app.callback()
def _main(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Play millions of tabletop games, to learn which strategy wins and what a rule change does."""


def given(flags: dict[str, Any], has_variants: bool = False) -> dict[str, Any]:
    """The arguments for a function, which has its own defaults for the flags that were left out."""
    found = {
        name: _one_value(name, value) if isinstance(value, list) and name not in _REPEATABLE else value
        for name, value in flags.items()
        if value is not None and name not in ("json", "strict")
    }
    if "rules" in found and not has_variants:
        if len(found["rules"]) > 1:
            raise InputError(
                "this command takes one set of rules. To set several side by side, use `compare`.", "--rules"
            )
        found["rules"] = found["rules"][0]
    return found


def _one_value(name: str, listed: list[str]) -> str:
    """Lists add up. Of any other flag the last counts, as in most commands, but not in silence."""
    is_a_number = any(each.strip().isdecimal() for each in listed)  # such as --players 4
    if name in _LISTS and not is_a_number:
        return _LISTS[name].join(listed)
    if len(set(listed)) > 1:
        flag = name.rstrip("_").replace("_", "-")
        print(
            printable(f"--{flag} is given {len(listed)} times. Only the last counts: {listed[-1]}"),
            file=sys.stderr,
        )
    return listed[-1]


def show(listing: "Listing | Study", as_json: bool) -> None:
    from citadels_sim.reporting.terminal import print_page

    if as_json:
        print(listing.to_json())
    else:
        print_page(listing._page)


def answer(verb: Callable[..., "Listing | Study"], flags: dict[str, Any], has_variants: bool = False) -> None:
    arguments = given(flags, has_variants)
    with stopping_cleanly(
        flags["json"], lambda: _how_to_resume(arguments.get("out") or arguments.get("folder"))
    ):
        show(found := verb(**arguments), flags["json"])
    for name, what in (("out", "the tables and the plot"), ("save", "the script")):
        if arguments.get(name) and not flags["json"]:
            print(f"Saved {what} in {arguments[name]}", file=sys.stderr)
    exit_if_not_borne_out(found, flags.get("strict", False))


def exit_if_not_borne_out(found: "Listing | Study", is_strict: bool) -> None:
    if is_strict and not getattr(found, "holds", True):
        raise typer.Exit(3)


@contextmanager
def stopping_cleanly(as_json: bool, how_to_go_on: Callable[[], str]) -> Iterator[None]:
    """After Ctrl-C or a failure of the machine, show what there is and say how to go on."""
    try:
        yield
    except KeyboardInterrupt as stop:
        if result := getattr(stop, "result", None):
            show(result, as_json)
        sys.stderr.write(how_to_go_on())
        _leave_threads_behind()
        raise typer.Exit(130) from None
    except BrokenPipeError:  # Typer ends quietly
        raise
    except OSError as error:
        sys.stderr.write(f"citadels-sim: {error}\n{how_to_go_on()}")
        raise typer.Exit(1) from None


def _how_to_resume(folder: str | None) -> str:
    if folder and any((Path(folder).expanduser() / name).exists() for name in (MANIFEST, STUDY)):
        return f"To go on: citadels-sim resume {shlex.quote(folder)}\n"
    return ""


def _leave_threads_behind() -> None:
    """Python would wait for one that is compiling, and free the code under one that loops for ever."""
    from citadels_sim.runner.stopping import THREAD_NAME

    if any(thread.name == THREAD_NAME for thread in threading.enumerate()):
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(130)
