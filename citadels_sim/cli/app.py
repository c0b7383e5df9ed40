"""The Typer application. Flags reach the functions as text, so that Python and the shell get the same checks."""

import inspect
import sys
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

import citadels_sim as cs
from citadels_sim.cli.commands import Command, Heading, all_commands
from citadels_sim.cli.flags import flags_of, spelt
from citadels_sim.cli.output import leave_page, show, stopping_cleanly
from citadels_sim.inputs.errors import InputError, printable
from citadels_sim.inputs.verb import Flag


class _UnderHeadings(TyperGroup):
    """Typer's own headings need Rich, which is slow to import."""

    def format_commands(self, ctx: object, formatter: Any) -> None:
        commands = list(all_commands())
        width = max(len(each.name) for each in commands)
        for heading in Heading:
            with formatter.section(heading):
                formatter.write_dl(
                    [(each.name.ljust(width), each.help) for each in commands if each.heading is heading]
                )


def application(typed: Collection[str]) -> typer.Typer:
    """Build the application. Only a command that was typed gets its flags, since finding them imports its function."""
    app = typer.Typer(
        cls=_UnderHeadings,
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    app.callback()(_main)
    for command in all_commands():
        app.command(command.name, help=command.help)(
            _callback(command) if command.name in typed else lambda: None
        )
    return app


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(cs.__version__)
        raise typer.Exit


def _main(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Play millions of tabletop games, to learn which strategy wins and what a rule change does."""


def _callback(command: Command) -> Callable[..., None]:
    function = getattr(cs, command.function)
    signature, flags = inspect.signature(function), flags_of(function, command.flags)
    defaults = {name: each.default for name, each in signature.parameters.items()}
    json_flag = [] if signature.return_annotation in (None, list[Path]) else ["json"]
    full_flag = ["full"] if command.has_short_answer else []
    names = dict.fromkeys([*signature.parameters, *command.flags, *full_flag, *json_flag])

    def call(**typed: Any) -> None:
        as_json, in_full, is_strict = (typed.pop(name, False) for name in ("json", "full", "strict"))
        arguments = {
            name: _value(name, flags[name], each) for name, each in typed.items() if each is not None
        }
        with stopping_cleanly(command.name, arguments, as_json, in_full):
            show(answer := function(**arguments), command.name, as_json, in_full)
        if not (as_json or {"out", "folder"} & arguments.keys()):
            leave_page(answer)
        for name in arguments:
            if flags[name].done and not as_json:
                print(printable(flags[name].done.format_map(arguments)), file=sys.stderr)
        if is_strict and getattr(answer, "_has_failed", False):
            raise typer.Exit(3)

    parameters = [_parameter(name, flags[name], defaults.get(name, flags[name].is_on)) for name in names]
    vars(call)["__signature__"] = inspect.Signature(parameters)
    return call


def _parameter(name: str, flag: Flag, usual: object) -> inspect.Parameter:
    """Describe a flag to Typer. Values arrive as a list, so that `_value` can tell when a flag is repeated."""
    annotation: Any = Annotated[list[str], typer.Option(spelt(name), metavar=flag.metavar, help=flag.help)]
    default: Any = inspect.Parameter.empty if usual is inspect.Parameter.empty else None
    if flag.is_positional:
        annotation = Annotated[str, typer.Argument(metavar=flag.metavar, help=flag.help)]
    elif not flag.metavar:
        default = usual is True
        forms = f"{spelt(name)}/{spelt(f'no_{name}')}" if default else spelt(name)
        annotation = Annotated[bool, typer.Option(forms, help=flag.help)]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def _value(name: str, flag: Flag, typed: Any) -> Any:
    """Combine a repeated flag's values. Lists are joined; otherwise the last value counts, and the user is told."""
    if not isinstance(typed, list) or flag.is_repeatable:
        return typed
    if name == "rules" and len(typed) > 1:
        raise InputError(
            "this command takes one set of rules. To set several side by side, use `compare`.", "--rules"
        )
    if flag.separator and not any(each.strip().isdecimal() for each in typed):  # --players 4 is a count
        return flag.separator.join(typed)
    if len(set(typed)) > 1:
        notice = f"{spelt(name)} is given {len(typed)} times. Only the last counts: {typed[-1]}"
        print(printable(notice), file=sys.stderr)
    return typed[-1]
