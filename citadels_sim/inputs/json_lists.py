"""Reads a JSON list of flat objects as a table, with a column for each key."""

import json
import re
from pathlib import Path
from typing import Any

from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.headings import Headings, quoted
from citadels_sim.inputs.names import normal, parts_named
from citadels_sim.inputs.tables import Table, check_width, likeness, tidy

_EXPECTED = 'expected a list with an object for each card, as in [{"name": "Hut", …}, …].'


def is_json(text: str) -> bool:
    """A bracket alone is not enough, since a sheet's title may begin with one."""
    return bool(re.match(r'\s*(\[\s*[]\[{"]|\{\s*["}])', text))


def read_json_lists(file: Path, text: str, part: str | None, headings: Headings) -> list[Table]:
    """A list may stand under a key of its own. Beside other lists or objects, `part` must name that key."""
    content = _parsed(str(file), text)
    if isinstance(content, list):
        if part:
            raise InputError(f"the file is one list, with no name. Leave out #{part}.")
        return [_table(str(file), content, headings)]
    lists = {key: value for key, value in content.items() if isinstance(value, list)}
    if part:
        return [_table(f"{file}#{key}", lists[key], headings) for key in parts_named(part, lists, "list")]
    if not lists:
        raise InputError(f"{_EXPECTED} The file has the keys {quoted(content)}." if content else _EXPECTED)
    if len(nested := [key for key, value in content.items() if isinstance(value, list | dict)]) > 1:
        tops = {
            key: next((list(each) for each in items if isinstance(each, dict)), [])
            for key, items in lists.items()
        }
        best = max(lists, key=lambda key: (likeness(tops[key], headings), len(tops[key])))
        fitting = [key for key in lists if headings.are_all_in(tops[key])]
        both = f", or several, as in {file}#{'+'.join(fitting)}" if fitting[1:] else ""
        raise InputError(
            f"any of {quoted(nested)} could hold the cards. Name one, as in {file}#{best}{both}."
        )
    return [_table(str(file), lists[nested[0]], headings)]


def _table(name: str, listed: list[Any], headings: Headings) -> Table:
    keys: dict[str, str] = {}  # it maps each key's normal form to its first spelling
    items = {}
    for number, item in enumerate(listed, 1):
        with error_context(where := f"{name}, item {number}"):
            if not isinstance(item, dict):
                raise InputError(_EXPECTED)
            items[where] = {normal(key): _cell(key, value, headings) for key, value in item.items()}
            keys |= {normal(key): tidy(key) for key in item if normal(key) not in keys}
            check_width(list(keys))
    if not keys:
        raise InputError("the file lists no cards.")
    rows = {where: [cells.get(key, "") for key in keys] for where, cells in items.items()}
    return Table.read(name, list(keys.values()), rows, headings)


def _parsed(name: str, text: str) -> Any:
    """Numbers stay as they were written, like those in a sheet."""
    try:
        return json.loads(text, object_pairs_hook=_object, parse_int=str, parse_float=str, parse_constant=str)
    except json.JSONDecodeError as error:
        problem = f"this is not valid JSON: {error.msg} (column {error.colno})."
        raise InputError(problem, f"{name}:{error.lineno}") from None
    except RecursionError:
        raise InputError(_EXPECTED) from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    seen: dict[str, Any] = {}
    for key, value in pairs:
        if normal(key) in seen:
            raise InputError(f'"{key}" is set twice in one object, to "{seen[normal(key)]}" and "{value}".')
        seen[normal(key)] = value
    return dict(pairs)


def _cell(key: str, value: Any, headings: Headings) -> str:
    """A list of names is joined by +. Anything deeper may stand only under a key that is not read."""
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        value = "+".join(value)
    if isinstance(value, list | dict) and headings.named_in([key]):
        raise InputError(f'"{key}" must be text, a number, true, false, null or a list of names.')
    return "" if value is None else tidy(value if isinstance(value, str) else json.dumps(value))
