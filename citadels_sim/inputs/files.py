"""Users' text files."""

import os
from pathlib import Path

from citadels_sim.inputs.errors import InputError

MAX_FILE_BYTES = 1_000_000


def looks_like_a_file(name: str) -> bool:
    return any(sign in name for sign in "./\\")


def user_path(name: str | os.PathLike[str]) -> Path:
    """A shell leaves `~` alone after a comma or a colon, and so do Python and TOML."""
    return Path(os.path.expanduser(name))  # noqa: PTH111  (it never raises)


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f'cannot read "{path}": {getattr(error, "strerror", error)}.') from None
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"the file is larger than {MAX_FILE_BYTES:,} bytes.", str(path))
    try:
        return content.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = content[: error.start].count(b"\n") + 1
        raise InputError("this is not UTF-8 text. Save the file as UTF-8.", f"{path}:{line}") from None
