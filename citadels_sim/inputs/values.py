"""Numbers, switches and lists, given as Python values or as text."""

import re
from decimal import Decimal, InvalidOperation
from numbers import Real

import numpy as np

from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.names import narrow, normal

_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def _decimal(value: object) -> Decimal | None:
    if isinstance(value, bool) or not isinstance(value, str | Real):
        return None
    try:
        number = Decimal(narrow(str(value)))
    except InvalidOperation:
        return None
    return number if number.is_finite() else None


def whole_number(value: object, what: str, low: int, high: int) -> int:
    """Accepts 1000, 1e3, 1_000, 1,000, 1000.0 and full-width digits."""
    is_grouped = isinstance(value, str) and re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", narrow(value))
    number = _decimal(narrow(str(value)).replace(",", "") if is_grouped else value)
    if number is None or not low <= number <= high or number != number.to_integral_value():
        raise InputError(f"{what} must be a whole number from {low:,} to {high:,}, not {shown(value)}.")
    return int(number)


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
    """The names in a list, or in text such as `king+merchant`."""
    items = narrow(value).split("+") if isinstance(value, str) else value
    if not isinstance(items, list | tuple) or not all(map(_is_name, items)):
        raise InputError(f"{what} must be a name or a list of names, not {shown(value)}.")
    return [each.strip() for each in items]


def _is_name(item: object) -> bool:
    return isinstance(item, str) and bool(item.strip())


def shown(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    written = f'"{value}"' if isinstance(value, str) else str(value)
    return written if len(written) <= 60 else f"{written[:57]}..."
