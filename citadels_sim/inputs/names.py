"""Names ignore case and character width, and treat `-`, `_` and a space alike."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TypeVar

from citadels_sim.inputs.errors import InputError

T = TypeVar("T")

_MOST_LISTED = 12


def narrow(text: str) -> str:
    """The text with full-width letters, digits and signs, and typeset minus signs, made ordinary."""
    return unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-").strip()


def normal(name: object) -> str:
    return _normal(str(name))


@lru_cache(maxsize=4096)  # reading one set of rules asks for the same few names thousands of times
def _normal(name: str) -> str:
    return re.sub(r"[-_\s]+", "_", narrow(name).casefold())


def find(name: object, known: Iterable[str]) -> str | None:
    """The known spelling of a name."""
    wanted = normal(name)
    return next((each for each in known if normal(each) == wanted), None)


def spelling(name: object, known: Iterable[str], kind: str, hint: str = "") -> str:
    known = list(known)
    found = find(name, known)
    if found is None:
        raise unknown(f'{kind} "{name}"', name, known, hint)
    return found


def look_up(name: object, known: Mapping[str, T], kind: str, hint: str = "") -> T:
    return known[spelling(name, known, kind, hint)]


def unknown(what: str, name: object, known: Iterable[str], hint: str = "") -> InputError:
    by_normal = {normal(each): each for each in known}
    nearest = difflib.get_close_matches(normal(name), by_normal, n=1, cutoff=0.55)
    if nearest:
        advice = f'Did you mean "{by_normal[nearest[0]]}"?'
    elif 0 < len(by_normal) <= _MOST_LISTED:
        advice = f"Choose from {', '.join(by_normal.values())}."
    else:
        advice = ""
    return InputError(" ".join(part for part in (f"unknown {what}.", advice, hint) if part))
