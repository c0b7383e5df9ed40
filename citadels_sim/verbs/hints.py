"""Commands for a user to copy: the one that repeats a run, and those that hints suggest after it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from citadels_sim.games import GAMES
from citadels_sim.inputs import shell
from citadels_sim.inputs.files import free_name
from citadels_sim.inputs.verb import Verb
from citadels_sim.reporting.document import Hint
from citadels_sim.strategies.players import is_unnamed

_REPEATED = ("rules", "vary", "margin", "goal")
_SETTING = ("game", "players", "rules", "cards", "columns", "powers_by_name")  # these say which game is meant


@dataclass(frozen=True)
class Request:
    """What a run was asked, from which a hint builds its command."""

    verb: Verb
    arguments: Mapping[str, Any]
    is_in_python: bool  # a game that was registered has no name in a shell
    saved_as: Path | None

    @classmethod
    def of(cls, verb: Verb, manifest: Mapping[str, Any], saved_as: Path | None) -> "Request":
        arguments = {name: _unwrapped(value) for name, value in manifest["arguments"].items()}
        is_named = "game_file" in manifest or any(each.name == manifest["game"] for each in GAMES)
        kept = {
            name: value for name, value in arguments.items() if name in verb.parameters and name != "records"
        }
        return cls(verb, kept, not is_named, saved_as)

    def again(self, purpose: str, **changes: Any) -> Hint:
        """Suggest the same run with some changes. A change to None drops that argument."""
        return self._hint(purpose, self.verb, {**self.arguments, **changes})

    def then(self, purpose: str, verb: Verb, **arguments: Any) -> Hint:
        """Suggest another verb, about the same game, rules and players."""
        kept = {name: self.arguments.get(name) for name in _SETTING if name in verb.parameters}
        return self._hint(purpose, verb, kept | arguments)

    def saving(self, purpose: str, name: str) -> Hint | None:
        """Suggest the same run with `--save`, unless its file is saved already."""
        return None if self.saved_as else self.again(purpose, save=str(free_name(Path(name))))

    def levels(self) -> Hint | None:
        """Suggest the same run at each level of skill, if it named no players."""
        if self.arguments.get("skill_levels") or not is_unnamed(self.arguments.get("players")):
            return None
        return self.again("see whether this holds for weaker players", skill_levels=True)

    def rules_with(self, base: str, changes: str) -> str | None:
        """Return the run's rules with more changes, unless they were not given as text. `base` is their name."""
        rules = self.arguments.get(
            "rules", None if "from_" in self.arguments else base
        )  # a position has its own
        return f"{rules}:{changes}" if isinstance(rules, str) else None

    def _hint(self, purpose: str, verb: Verb, arguments: Mapping[str, Any]) -> Hint:
        given = {name: value for name, value in arguments.items() if value is not None}
        return Hint(purpose, _written(verb, given, self.is_in_python))


def command_line(verb: Verb, saved: Mapping[str, Any]) -> str:
    """Return the command for the arguments in a manifest."""
    return _written(verb, {name: _unwrapped(value) for name, value in saved.items()}, is_in_python=False)


def _written(verb: Verb, given: Mapping[str, Any], is_in_python: bool) -> str:
    """Return a shell command, or a Python call if an argument is a mapping or a function, which no flag can hold."""
    arguments = dict(given)
    game = arguments.pop("game")
    listed = [
        item for value in arguments.values() for item in (value if isinstance(value, list) else [value])
    ]
    if is_in_python or any(isinstance(item, dict | _Function) for item in listed):
        named = "".join(f", {name}={value!r}" for name, value in arguments.items())
        return f"citadels_sim.{verb.name}({game!r}{named})"
    positional = [
        str(arguments.pop(name))
        for name, flag in verb.flags.items()
        if flag.is_positional and name in arguments
    ]
    switched_on = [name for name, each in verb.parameters.items() if each.default is True]
    flags = [word for name, value in arguments.items() for word in _flag(name, value, name in switched_on)]
    return shell.command([verb.name, str(game), *positional, *flags])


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
    if isinstance(value, float) and value.is_integer():
        return [flag, str(int(value))]
    if not isinstance(value, list):
        return [flag, str(value)]
    if name in _REPEATED:
        return [word for item in value for word in (flag, str(item))]
    return [flag, ("+" if name in ("options", "only") else ",").join(map(str, value))]
