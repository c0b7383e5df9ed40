"""Turns bytes into text, in the encodings that Excel and Notepad write.

Shift-JIS and Windows-1252 carry no mark, and most files are valid in both. One is chosen only if it reads
like language and the other does not. Otherwise the doubtful bytes stay undecoded, and using them is an error.
General detectors, such as charset-normalizer and chardet, silently misread files with only a few foreign names.
"""

import codecs
import re
from collections.abc import Callable
from contextlib import suppress

from citadels_sim.inputs.errors import InputError

_MARKS = {  # UTF-32's marks come first, since one of them begins with UTF-16's
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_WIDE = "[^\x00-\x7f]"
_HALF_WIDTH = "[\uff61-\uff9f]"
_ODD_IN_JAPANESE = re.compile(
    rf"(?<=[A-Za-z]{{2}}){_WIDE}(?!{_WIDE})|(?<!{_WIDE}){_WIDE}(?=[a-z])"  # one sign inside a Western word
    rf"|(?<!{_HALF_WIDTH}){_HALF_WIDTH}(?!{_HALF_WIDTH})"
)
_ODD_IN_WESTERN = re.compile(rf"{_WIDE}{{3,}}|[ÃÂ‹›ŠŒŽ‘’“”•–—]{_WIDE}|[‚ƒ„†‡ˆ‰˜¤¦¨¬¯¸]{_WIDE}?")
_FIRST_RARE_KANJI = b"\x98\x9f"  # JIS level 2 begins here, and small Western letters with accents fall in it


def decode(content: bytes) -> str:
    """Return the text, with an escape for each byte that is in doubt."""
    if encoding := _wide_encoding(content):
        with suppress(UnicodeDecodeError):
            if "\0" not in (text := content.decode(encoding)):
                return text
        raise InputError("this is not a text file, or it is damaged.")
    if content.startswith(codecs.BOM_UTF8):
        return content.decode("utf-8-sig", "surrogateescape")
    with suppress(UnicodeDecodeError):
        return content.decode("utf-8")
    readings = [_reading(content, "cp932", _odd_in_japanese), _reading(content, "cp1252", _odd_in_western)]
    likely = [text for text in readings if text]
    return likely[0] if len(likely) == 1 else content.decode("ascii", "surrogateescape")


def check_legible(text: str) -> None:
    if re.search("[\udc80-\udcff]", text):
        content = text.encode("utf-8", "surrogateescape").strip()[:60]
        japanese, western = (content.decode(encoding, "replace") for encoding in ("cp932", "cp1252"))
        raise InputError(
            f'cannot tell the encoding: this is "{japanese}" in Shift-JIS, and "{western}" in Windows-1252. '
            "Save the file as UTF-8."
        )


def _wide_encoding(content: bytes) -> str | None:
    """With no mark, UTF-16 shows in the zero bytes beside its commas and line ends."""
    for mark, encoding in _MARKS.items():
        if content.startswith(mark):
            return encoding
    if b"\0" not in content:
        return None
    return "utf-16-le" if content[1::2].count(0) > content[::2].count(0) else "utf-16-be"


def _reading(content: bytes, encoding: str, count_odd: Callable[[str], int]) -> str | None:
    """Return the text, if it is valid and most of what is not ASCII is ordinary."""
    with suppress(UnicodeDecodeError):
        text = content.decode(encoding)
        if 2 * count_odd(text) < len(re.findall(_WIDE, text)):
            return text
    return None


def _odd_in_japanese(text: str) -> int:
    rest, misplaced = _ODD_IN_JAPANESE.subn("", text)
    codes = (sign.encode("cp932") for sign in re.findall(_WIDE, re.sub(_HALF_WIDTH, "", rest)))
    return misplaced + sum(len(code) == 1 or code >= _FIRST_RARE_KANJI for code in codes)


def _odd_in_western(text: str) -> int:
    return sum(map(len, _ODD_IN_WESTERN.findall(text)))
