"""A position as the fields of its records, for the games and decisions that have no words of their own."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from citadels_sim.engine.entries import Entries
from citadels_sim.engine.views import plain
from citadels_sim.inputs import values
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import spelling


def fields_of(record: Any) -> dict[str, Any]:
    """Return the record in plain values, less the fields and the ends of rows that are zero."""
    return dict(_trimmed(plain(record)))


def _trimmed(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: kept for name, item in value.items() if (kept := _trimmed(item))}
    if isinstance(value, list):
        value = list(map(_trimmed, value))
        while value and not value[-1]:
            value.pop()
    return value


def checksum(fields: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps(fields, sort_keys=True, default=str).encode()).hexdigest()[:16]


def set_field(record: Any, name: str, entries: Entries, key: str) -> None:
    with error_context(entries.where(key)):
        _set(record, name, entries.get(key), key)


def set_fields(record: Any, fields: object, what: str) -> None:
    if not isinstance(fields, Mapping):
        raise InputError(f"`{what}` must be a table, not {values.shown(fields)}.")
    for key, value in fields.items():
        _set(record, spelling(key, record.dtype.names, f"field of `{what}`"), value, key)


def _set(holder: Any, place: str | int, value: object, what: str) -> None:
    target = holder[place]
    if isinstance(target, np.ndarray):
        if not isinstance(value, list | tuple) or len(value) > len(target):
            raise InputError(
                f"`{what}` must be a list of {len(target)} items at most, not {values.shown(value)}."
            )
        for number, item in enumerate(value):
            _set(target, number, item, what)
    elif target.dtype.names:
        set_fields(target, value, what)
    elif target.dtype.kind == "b":
        holder[place] = values.switch(value, f"`{what}`")
    elif target.dtype.kind == "f":
        holder[place] = values.real_number(value, f"`{what}`", -np.inf, np.inf)
    else:
        holder[place] = values.whole_number(value, f"`{what}`", np.iinfo(target).min, np.iinfo(target).max)
