"""Keys and values as TOML, with each value on one line."""

import json
import re
from collections.abc import Mapping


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
