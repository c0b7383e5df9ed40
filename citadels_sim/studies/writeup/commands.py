"""The command line that repeats a saved run."""

from collections.abc import Mapping
from typing import Any

from citadels_sim.inputs import shell
from citadels_sim.verbs import VERBS

_REPEATED = ("rules", "vary", "margin", "goal")


def command_line(verb: str, saved: Mapping[str, Any]) -> str:
    """Return a shell command, or a Python call if an argument is a mapping or a function, which no flag can hold."""
    arguments = {name: _unwrapped(value) for name, value in saved.items()}
    game = arguments.pop("game")
    listed = [
        item for value in arguments.values() for item in (value if isinstance(value, list) else [value])
    ]
    if any(isinstance(item, dict | _Function) for item in listed):
        named = "".join(f", {name}={value!r}" for name, value in arguments.items())
        return f"citadels_sim.{verb}({game!r}{named})"
    switched_on = [name for name, each in VERBS[verb].parameters.items() if each.default is True]
    flags = [word for name, value in arguments.items() for word in _flag(name, value, name in switched_on)]
    return shell.command([verb, str(game), *flags])


class _Function(str):
    def __repr__(self) -> str:
        return str(self)


def _unwrapped(value: Any) -> Any:
    match value:
        case {"mapping": items}:
            return {key: _unwrapped(item) for key, item in items.items()}
        case {"function": name}:
            return _Function(name)
        case {"player": _}:
            return _Function("learned")
        case {"path": path}:
            return path
        case list():
            return list(map(_unwrapped, value))
    return value


def _flag(name: str, value: Any, is_on: bool) -> list[str]:
    flag = f"--{name.rstrip('_').replace('_', '-')}"
    if isinstance(value, bool):
        if value == is_on:
            return []
        return [flag] if value else [f"--no-{flag[2:]}"]
    if not isinstance(value, list):
        return [flag, str(value)]
    if name in _REPEATED:
        return [word for item in value for word in (flag, str(item))]
    return [flag, ("+" if name in ("options", "only") else ",").join(map(str, value))]
