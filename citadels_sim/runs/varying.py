"""The reading of `--vary NAME=VALUES`."""

import re
from collections.abc import Mapping
from typing import Any

from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.files import split_outside_files
from citadels_sim.inputs.names import narrow, normal


def read_axes(vary: object, most: int) -> dict[str, list[Any]]:
    """Return the values by name. A list of more than `most` is cut to one more, for the caller to refuse."""
    if isinstance(vary, Mapping):
        pairs = [(str(name), listed) for name, listed in vary.items()]
    else:
        pairs = [
            narrow(str(each)).partition("=")[::2]
            for each in (vary if isinstance(vary, list | tuple) else [vary])
        ]
    if len({normal(name) for name, _ in pairs}) < len(pairs):
        raise InputError("one thing is varied twice. Vary different ones, each as NAME=V1,V2.")
    return {name.strip(): read_values(listed, most) for name, listed in pairs}


def read_values(listed: object, most: int) -> list[Any]:
    if not isinstance(listed, str):
        return list(listed[: most + 1]) if isinstance(listed, list | range) else []
    if found := re.fullmatch(r"\s*(-?\d{1,9})\s*\.\.\s*(-?\d{1,9})\s*", listed):
        return read_values(range(int(found[1]), int(found[2]) + 1), most)
    return [each.strip() for each in split_outside_files(listed, ",")]
