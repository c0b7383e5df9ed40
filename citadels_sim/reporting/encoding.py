"""Text for an output that is not Unicode, such as a file that a Windows shell redirects to."""

import codecs
import sys

from citadels_sim.inputs.errors import printable_lines

PLAIN_SIGNS = "citadels-sim"  # the name of an error handler for `str.encode`
_NEAREST = {
    "−": "-", "–": "-", "—": "-", "─": "-", "·": "-", "→": "->", "←": "<-", "±": "+/-", "×": "x", "÷": "/", "…": "...",
    "∞": "inf", "◆": "#", "◇": "o", "‘": "'", "’": "'", "“": '"', "”": '"',
}  # fmt: skip


def _nearest_signs(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    letters = error.object[error.start : error.end]
    return "".join(_NEAREST.get(each) or ascii(each)[1:-1] for each in letters), error.end


codecs.register_error(PLAIN_SIGNS, _nearest_signs)


def for_stdout(text: str) -> str:
    """Replace whatever standard output could not encode, or would take as a command."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return printable_lines(text).encode(encoding, PLAIN_SIGNS).decode(encoding)


class Printable:
    """`print` can write it to any output."""

    def __str__(self) -> str:
        return for_stdout(repr(self))
