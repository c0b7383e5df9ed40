"""Users' files. Nothing but `read_bytes` opens one."""

import os
from pathlib import Path

from citadels_sim.inputs.decoding import check_legible, decode
from citadels_sim.inputs.errors import InputError, blaming
from citadels_sim.inputs.shelf import shelved

MAX_FILE_BYTES = 20_000_000  # a workbook may hold pictures
MAX_TEXT_BYTES = 1_000_000


def looks_like_a_file(name: str) -> bool:
    return any(sign in name for sign in "./\\")


def user_path(name: str | os.PathLike[str]) -> Path:
    """A shell leaves `~` alone after a comma or a colon, and so do Python and TOML."""
    return Path(os.path.expanduser(name))  # noqa: PTH111  (it never raises)


def read_bytes(path: Path) -> bytes:
    return shelved(path, _from_disk)


def _from_disk(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f'cannot read "{path}": {getattr(error, "strerror", error)}.') from None
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"the file is larger than {MAX_FILE_BYTES:,} bytes.", str(path))
    return content


def text_of(content: bytes, path: Path) -> str:
    """Each part of it that is used must pass `check_legible`."""
    with blaming(path):
        if len(content) > MAX_TEXT_BYTES:
            raise InputError(f"the file is larger than {MAX_TEXT_BYTES:,} bytes.")
        return decode(content).replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def read_text(path: Path) -> str:
    text = text_of(read_bytes(path), path)
    for number, line in enumerate(text.split("\n"), 1):
        if not line.isascii() and not line.lstrip().startswith("#"):
            with blaming(f"{path}:{number}"):
                check_legible(line)
    legible = text.encode(errors="replace").decode()  # comments may still hold doubtful bytes
    return legible.replace("\xa0", " ")  # a no-break space comes with text copied from a web page
