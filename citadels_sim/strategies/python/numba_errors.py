"""Helpers that pick the cause and the place out of Numba's error text, which runs to pages."""

import re

_LONGEST = 200


def plain_text(error: BaseException) -> str:
    """Return an error's text without its colour codes."""
    return re.sub(r"\x1b\[[\d;]*m", "", str(error))


def places_in(text: str) -> list[tuple[str, int]]:
    return [(file, int(line)) for file, line in re.findall(r'File "(.*?)", line (\d+)', text)]


def cause_in(text: str) -> str:
    """Return the call that Numba could not make, or else the first line that says anything."""
    if found := re.search(r">>> (.*)", text):
        return f"there is no {found[1]}"[:_LONGEST]
    lines = (line.strip(" .") for line in text.splitlines())
    return next((line for line in lines if line and not line.startswith("Failed in")), "")[:_LONGEST]
