"""Settings in TOML, a mapping or `BASE:key=value`: how they are read, with the place of each, and written."""

import json
import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from citadels_sim.inputs import values
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.files import read_text, split_outside_files
from citadels_sim.inputs.names import narrow, normal, spelling

Keys = tuple[str | int, ...]

_SWITCH = re.compile(r"^([\w.\- \t]+=[ \t]*)(true|false)\b", re.IGNORECASE | re.MULTILINE)
_SLIPS = {  # each pattern is sought in the line at fault
    r'"[^"]*\\': " Write a path with /, or between single quotes.",
    "[“”‘’]": " Use straight quotes.",
    "^[^#\"']*[\u3000\uff01-\uff5e]": " Outside quotes, use no full-width spaces, digits or signs.",
    r"^[^#=\"']*[^\x00-\x7f]": " Put this name in quotes.",
    r"=\s*[^\W\d]": " Put text in quotes.",
}


@dataclass(frozen=True)
class Place:
    """This is where a value stands in a document. It prints as `mine.toml:7`."""

    name: str
    text: str | None = None
    keys: Keys = ()

    def __truediv__(self, key: str | int) -> "Place":
        return Place(self.name, self.text, (*self.keys, key))

    def __str__(self) -> str:
        if self.text is None or not self.keys:
            return self.name
        return f"{self.name}:{_line_of(self.text, self.keys)}"


@dataclass(frozen=True)
class Setting:
    key: str  # it is spelt as the user wrote it
    value: Any
    place: Place


@dataclass(frozen=True)
class Document:
    content: Mapping[str, Any]
    place: Place
    folder: Path = Path()  # the paths in the document are relative to this

    @classmethod
    def read(cls, path: Path, name: str | None = None) -> "Document":
        return cls.parse(read_text(path), name or str(path), path.parent)

    @classmethod
    def parse(cls, text: str, name: str, folder: Path = Path()) -> "Document":
        text = _SWITCH.sub(lambda found: found[1] + found[2].lower(), text)
        try:
            content = tomllib.loads(text, parse_float=values.float_as_typed)
            repr(content)  # this refuses a hexadecimal number that is too long for any message to show
            return cls(content, Place(name, text), folder)
        except (ValueError, RecursionError) as error:
            last_line = text.rstrip().count("\n") + 1
            message = str(error).replace("(at end of document)", f"(at line {last_line}, column 1)")
            found = re.fullmatch(r"(.*) \(at line (\d+), column \d+\)", message)
            problem, where = (found[1], f"{name}:{found[2]}") if found else (str(error), name)
            line = text.split("\n")[int(found[2]) - 1] if found else ""
            hint = next((hint for slip, hint in _SLIPS.items() if re.search(slip, line)), "")
            raise InputError(f"this is not valid TOML: {problem}.{hint}", where) from None

    def settings(self) -> dict[str, Setting]:
        return settings_of(self.content, self.place)


def settings_of(table: Any, place: Place) -> dict[str, Setting]:
    """Return the entries of a table, by their normal names."""
    if not isinstance(table, Mapping):
        raise InputError("expected a table of `name = value` entries.", str(place))
    settings: dict[str, Setting] = {}
    for key, value in table.items():
        if normal(key) in settings:
            raise InputError(f'"{key}" is set twice.', str(place / key))
        settings[normal(key)] = Setting(str(key), value, place / key)
    return settings


def split_spec(spec: str, folder: Path = Path()) -> tuple[str, dict[str, str]]:
    """Split `BASE[:key=value]…` into its base and its changes. A colon in a file's path does not split it."""
    base, *parts = split_outside_files(spec.strip(), r"[:：](?![/\\])", folder)
    changes: dict[str, str] = {}
    for part in _with_whole_effects(parts):
        key, *value = re.split("[=＝]", part, maxsplit=1)
        if not value or not key.strip():
            raise InputError(f'"{part}" in "{spec}" needs a name and a value, as in "name=value".')
        if normal(key) in map(normal, changes):
            raise InputError(f'"{key}" is set twice in "{spec}".')
        changes[narrow(key)] = value[0].strip()
    return base.strip(), changes


def _with_whole_effects(parts: list[str]) -> list[str]:
    """Each of a card's effects has a colon of its own, as in `bishop.effect=turn: gain 1; end: score 2`."""
    joined: list[str] = []
    for part in parts:
        last = narrow(joined[-1]) if joined else ""
        is_open = (
            re.match(r"[^=]*\.effect\s*=(?!\s*none$)", last, re.IGNORECASE)
            and ":" not in last.rstrip("; ").split(";")[-1]
        )
        joined[len(joined) - bool(is_open) :] = [f"{joined[-1]}:{part}" if is_open else part]
    return joined


@lru_cache(maxsize=1000)
def _line_of(text: str, keys: Keys) -> int:
    """tomllib gives no positions, so find the shortest start of the file that holds the keys."""
    lines = text.split("\n")
    closings = [number for number, line in enumerate(lines, 1) if re.search("]|\"\"\"|'''", line)]

    def is_begun_within(length: int) -> bool:
        for end in (length, *closings[bisect_left(closings, length) :]):  # a value may have many lines
            with suppress(tomllib.TOMLDecodeError):
                return _holds(tomllib.loads("\n".join(lines[:end])), keys)
        return True

    return bisect_left(range(len(lines)), True, key=is_begun_within)


def _holds(content: Any, keys: Keys) -> bool:
    try:
        for key in keys:
            content = content[key]
    except (LookupError, TypeError):
        return False
    return True


# Reads the tables of a TOML file. An error names the line of its key.


Settings = Mapping[str, Setting]


def check_keys(settings: Settings, known: Iterable[str], hint: str = "") -> None:
    known = list(known)
    for setting in settings.values():
        with error_context(setting.place):
            spelling(setting.key, known, "key", hint)


def text_in(settings: Settings, key: str) -> str:
    if key not in settings:
        return ""
    with error_context(settings[key].place):
        return values.text(settings[key].value, f"`{key}`")


def table_in(settings: Settings, key: str) -> dict[str, Setting]:
    return settings_of(settings[key].value, settings[key].place) if key in settings else {}


def list_in(settings: Settings, key: str) -> list[tuple[object, Place]]:
    """One item may stand without brackets."""
    if (setting := settings.get(key)) is None:
        return []
    if not isinstance(setting.value, list):
        return [(setting.value, setting.place)]
    return [(item, setting.place / number) for number, item in enumerate(setting.value)]


def choices_in(settings: Settings, key: str) -> list[object]:
    """Return the values that a column may hold. The setting gives one value or a list."""
    choices = [item for item, _ in list_in(settings, key)]
    if not choices or not all(isinstance(each, str | int | float) for each in choices):
        problem = f"`{key}` must be text, a number or a list of them. Put a name with a dot in quotes."
        raise InputError(problem, str(settings[key].place))
    return choices


# Keys and values as TOML, with each value on one line.


def toml_key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else toml_value(name)


def toml_value(value: object) -> str:
    """TOML has no null, so a table leaves out any `None`, and a list has "none" in its place."""
    if isinstance(value, Mapping):
        cells = [f"{toml_key(key)} = {toml_value(item)}" for key, item in value.items() if item is not None]
        return f"{{ {', '.join(cells)} }}" if cells else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(toml_value, value))}]"
    if isinstance(value, float):
        return repr(value)
    text = json.dumps("none" if value is None else value, ensure_ascii=False)
    return re.sub(
        r"[\x7f-\x9f]", lambda sign: f"\\u{ord(sign[0]):04x}", text
    )  # JSON leaves these as they are


def toml_entry(key: str, value: object) -> str:
    """Write `key = value`, with a line for each table of a list."""
    if isinstance(value, list | tuple) and value and all(isinstance(each, Mapping) for each in value):
        return "\n".join([f"{toml_key(key)} = [", *(f"    {toml_value(each)}," for each in value), "]"])
    return f"{toml_key(key)} = {toml_value(value)}"
