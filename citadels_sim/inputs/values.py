"""Reads numbers, switches and lists, which are given as Python values or as text."""

import re
from collections.abc import Iterator, KeysView, Mapping, ValuesView
from decimal import Decimal, InvalidOperation
from numbers import Real
from typing import Any

import numpy as np

from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.names import narrow, normal
from citadels_sim.inputs.snapshot import doubt

_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_GROUPED = re.compile(r"[1-9]\d{0,2}([,. '])\d{3}(\1\d{3})*")


def as_builtin(value: Any) -> Any:
    """Turn NumPy's and pandas' arrays and numbers, and Python's iterators, into ordinary lists and numbers."""
    if isinstance(value, Mapping):
        return {key: as_builtin(item) for key, item in value.items()}
    if isinstance(value, list | tuple | KeysView | ValuesView | Iterator):
        return list(map(as_builtin, value))
    return as_builtin(value.tolist()) if hasattr(value, "tolist") else value


def _decimal(value: object) -> Decimal | None:
    if isinstance(value, bool) or not isinstance(value, str | Real):
        return None
    try:
        number = Decimal(narrow(str(value)))
    except InvalidOperation:
        return None
    return number if number.is_finite() else None


class DottedFloat(float):
    """A float typed as 100.000 may mean a hundred thousand, so it keeps its text for `whole_number`."""

    def __str__(self) -> str:
        return f"{self:.3f}"


def float_as_typed(text: str) -> float:
    return DottedFloat(text) if re.fullmatch(r"[1-9]\d{0,2}\.000", text) else float(text)


def whole_number(value: object, what: str, low: int, high: int) -> int:
    """Accept 1000, 1e3, 1_000, 1,000, 1000.0 and full-width digits. Accept 1.000 if only one reading fits."""
    readings = [_decimal(value)]
    if isinstance(value, str | DottedFloat) and _GROUPED.fullmatch(typed := narrow(str(value))):
        readings.append(Decimal(re.sub(r"\D", "", typed)))
    fitting = [
        int(each) for each in readings if each is not None and low <= each <= high and each == int(each)
    ]
    if not fitting:
        raise InputError(f"{what} must be a whole number from {low:,} to {high:,}, not {shown(value)}.")
    if len(fitting) > 1:
        doubt(
            None,
            f"{what} is {shown(value)}, which could be {fitting[0]} or {fitting[1]}.",
            "Write one of those.",
        )
    return fitting[0]


def real_number(value: object, what: str, low: float, high: float) -> float:
    number = _decimal(value)
    if number is None or not low <= float(number) <= high:
        raise InputError(f"{what} must be a number from {low:g} to {high:g}, not {shown(value)}.")
    return float(number)


def switch(value: object, what: str) -> bool:
    if not isinstance(value, bool | np.bool_ | str) or normal(value) not in _SWITCHES:
        raise InputError(f"{what} must be true or false, not {shown(value)}.")
    return _SWITCHES[normal(value)]


def text(value: object, what: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise InputError(f"{what} must be text in quotes, not {shown(value)}.")
    if re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", value):  # a terminal would obey it
        raise InputError(f"{what} must not hold a control character.")
    return value.strip()


def name_list(value: object, what: str) -> list[str]:
    """Return the names in a list, or in text such as `king+merchant`."""
    items = narrow(value).split("+") if isinstance(value, str) else value
    if not isinstance(items, list | tuple) or not all(isinstance(it, str) and it.strip() for it in items):
        raise InputError(f"{what} must be a name or a list of names, not {shown(value)}.")
    return [each.strip() for each in items]


def shown(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    written = f'"{value}"' if isinstance(value, str) else str(value)
    return written if len(written) <= 60 else f"{written[:57]}..."
