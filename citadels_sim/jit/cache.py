"""The user's cache folder: checksummed files, each replaced atomically.

A file that is missing, damaged or cannot be written only costs the time to make its content again.
When the folder outgrows its limit, the files that were used longest ago are removed.
"""

import hashlib
import math
import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs

from citadels_sim.inputs import values
from citadels_sim.inputs.errors import error_context

_CHECKSUM_BYTES = 32
_LIMIT, _USUAL_MEGABYTES = "CITADELS_SIM_CACHE_MB", 1000
_OWN_NAME = re.compile(r".+_[0-9a-f]{32}")
_SLACK = 0.01  # listing the folder is slow, so this share of the limit is written between two looks

_unchecked_bytes = math.inf


def folder() -> Path:
    return Path(os.environ.get("CITADELS_SIM_CACHE") or platformdirs.user_cache_dir("citadels-sim"))


def limit() -> float:
    """Return the most bytes that the folder may hold."""
    with error_context(_LIMIT):
        return 1e6 * values.real_number(
            os.environ.get(_LIMIT) or _USUAL_MEGABYTES, "the limit in megabytes", 0, 1e9
        )


def has(name: str) -> bool:
    return os.path.isfile(folder() / name)  # noqa: PTH113  (Path's own raises if the folder cannot be read)


def load(name: str) -> bytes | None:
    try:
        stored = (folder() / name).read_bytes()
    except OSError:
        return None
    checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    if checksum != _checksum(name, content):
        return None
    with suppress(OSError):
        os.utime(folder() / name)
    return content


def save(name: str, content: bytes) -> None:
    global _unchecked_bytes
    most = limit()
    with suppress(OSError):
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=folder(), suffix=".part")
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(_checksum(name, content) + content)
            Path(draft).replace(folder() / name)
        finally:
            Path(draft).unlink(missing_ok=True)
        _unchecked_bytes += len(content)
        if _unchecked_bytes > _SLACK * most:
            _unchecked_bytes = 0
            _trim((1 - _SLACK) * most)


def _trim(most_bytes: float) -> None:
    """The folder may be one that holds a user's files too, so only a file with our checksum is removed."""
    files = []
    for entry in os.scandir(folder()):
        with suppress(OSError):  # another process has removed it
            if _OWN_NAME.fullmatch(entry.name):
                files.append((entry.stat().st_mtime, entry.stat().st_size, entry.name))
    excess = sum(size for _, size, _ in files) - most_bytes
    for _, size, name in sorted(files):
        if excess > 0 and load(name) is not None:
            (folder() / name).unlink(missing_ok=True)
            excess -= size


def _checksum(name: str, content: bytes) -> bytes:
    return hashlib.sha256(name.encode() + content).digest()
