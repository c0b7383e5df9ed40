"""The user's cache folder: checksummed files, each replaced atomically.

A file that is missing, damaged or cannot be written only costs the time to make its content again.
"""

import hashlib
import os
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs

_CHECKSUM_BYTES = 32


def folder() -> Path:
    return Path(os.environ.get("CITADELS_SIM_CACHE") or platformdirs.user_cache_dir("citadels-sim"))


def load(name: str) -> bytes | None:
    try:
        stored = (folder() / name).read_bytes()
    except OSError:
        return None
    checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return content if checksum == _checksum(name, content) else None


def save(name: str, content: bytes) -> None:
    with suppress(OSError):
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=folder(), suffix=".part")
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(_checksum(name, content) + content)
            Path(draft).replace(folder() / name)
        finally:
            Path(draft).unlink(missing_ok=True)


def _checksum(name: str, content: bytes) -> bytes:
    return hashlib.sha256(name.encode() + content).digest()
