"""Commands for a user to copy, quoted for whichever shell they have."""

import os
import re
import shlex
from collections.abc import Iterable

_IS_WINDOWS = os.name == "nt"


def quoted(word: str) -> str:
    """Prefer double quotes, which every shell knows. A comma needs them too, or PowerShell would see a list."""
    plain = word.replace("\\", "/") if _IS_WINDOWS else word
    if re.fullmatch(r"[\w./:=+-]+", plain):
        return word
    if not re.search(r'[$`"!\\]', plain):
        return '"' + word.rstrip("\\") + '"'  # a last backslash would escape the quote
    return "'{}'".format(word.replace("'", "''")) if _IS_WINDOWS else shlex.quote(word)


def command(words: Iterable[str]) -> str:
    return " ".join(["citadels-sim", *map(quoted, words)])
