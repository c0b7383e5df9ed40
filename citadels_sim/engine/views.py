"""The default view of what one seat knows, for a game that has no `view` of its own."""

from typing import Any

import numpy as np

from citadels_sim.engine.machine import BaseSecret, BaseTable

_THE_ENGINES = {*(BaseTable.dtype.names or ()), *(BaseSecret.dtype.names or ())}


def every_field(table: Any, secret: Any, rules: Any, vocabularies: object) -> dict[str, Any]:
    """Return the scores, and each field that the game has added to the table and the secret."""
    public, private = (
        {name: _plain(record[name]) for name in record.dtype.names if name not in _THE_ENGINES}
        for record in (table, secret)
    )
    private = {f"my_{name}" if name in public else name: value for name, value in private.items()}
    return {"scores": _plain(table["scores"][: rules.seats]), **public, **private}


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return [_plain(item) for item in value]
    if value.dtype.names is None:
        return value.item()
    return {name: _plain(value[name]) for name in value.dtype.names}
