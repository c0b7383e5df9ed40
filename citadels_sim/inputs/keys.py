"""Reads the tables of a TOML file. An error names the line of its key."""

from collections.abc import Iterable, Mapping

from citadels_sim.inputs import values
from citadels_sim.inputs.documents import Place, Setting, settings_of
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import spelling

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
