"""What one seat knows: the default view, for a game that has none of its own, and any view as lines of text."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from citadels_sim.engine.machine import BaseSecret, BaseTable
from citadels_sim.engine.piles import Pile, card_names
from citadels_sim.engine.vocabulary import Vocabulary

Facts = dict[tuple[str, str], Any]  # keyed by owner ("" for the table) and name

_THE_ENGINES = {*(BaseTable.dtype.names or ()), *(BaseSecret.dtype.names or ())}
_NUMBERED_FROM_0 = {"players": "P{}", "rooms": "room {}"}  # as the actions that name them are
_LONGEST_LIST = 12  # in a summary


def field_keys(table: np.dtype[Any], secret: np.dtype[Any]) -> dict[str, tuple[bool, str]]:
    """Return the keys of the default view. Each has its field's name, after whether that is in the secret."""
    public, private = (
        [name for name in each.names or () if name not in _THE_ENGINES] for each in (table, secret)
    )
    keys = {name: (False, name) for name in ("scores", *public)}
    return keys | {f"my_{name}" if name in public else name: (True, name) for name in private}


def every_field(
    table: Any, secret: Any, rules: Any, vocabularies: Mapping[str, Vocabulary], kind: str | None = None
) -> dict[str, Any]:
    """Return the scores, and each field that the game has added. Piles list their cards if `kind` names them."""
    keys, names = field_keys(table.dtype, secret.dtype), vocabularies[kind].names if kind else None
    view = {
        key: plain((secret if is_secret else table)[name], names) for key, (is_secret, name) in keys.items()
    }
    return view | {"scores": view["scores"][: rules.seats]}


def plain(value: Any, names: Mapping[int, str] | None = None) -> Any:
    if isinstance(value, np.ndarray):
        return [plain(item, names) for item in value]
    if value.dtype.names is None:
        return value.item()
    if names and value.dtype == Pile.dtype:
        return card_names(value.view((np.record, Pile.dtype)), names)
    return {name: plain(value[name], names) for name in value.dtype.names}


def facts(view: Mapping[str, Any]) -> Facts:
    found: Facts = {}
    for key, value in view.items():
        if isinstance(value, Mapping):
            found |= {(spaced(key), spaced(name)): item for name, item in value.items()}
        elif isinstance(value, list) and value and all(isinstance(item, Mapping) for item in value):
            for place, item in enumerate(value):
                owner = (
                    _NUMBERED_FROM_0.get(key, "").format(place)
                    or f"{spaced(key).removesuffix('s')} {place + 1}"
                )
                found |= {(owner, spaced(name)): each for name, each in item.items()}
        else:
            found["", spaced(key)] = value
    return found


def by_owner(now: Facts) -> dict[str, list[str]]:
    told: dict[str, list[str]] = {owner: [] for owner, _ in now}
    for (owner, name), value in now.items():
        told[owner] += [] if is_empty(value) else [f"{name}: {as_text(value)}"]
    return told


def summary(view: Mapping[str, Any], longest: int = _LONGEST_LIST) -> dict[str, str]:
    """Say what the table and each owner have, in a line apiece. A long list is only counted."""
    brief = {
        key: len(value) if isinstance(value, list) and len(value) > longest else value
        for key, value in facts(view).items()
    }
    return {owner or "table": "; ".join(parts) for owner, parts in by_owner(brief).items() if parts}


def spaced(key: str) -> str:
    return key.replace("_", " ")


def display_name(name: str) -> str:
    return name.replace("-", " ").title() if name.islower() else name


def is_empty(value: Any) -> bool:
    return value is None or value is False or value == []


def as_text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(f"[{as_text(item)}]" if isinstance(item, list) else as_text(item) for item in value)
    if isinstance(value, Mapping):
        return ", ".join(f"{key} {as_text(item)}" for key, item in value.items())
    return "yes" if value is True else "?" if value is None else str(value)
