"""The decision whether the Python in a saved folder may run.

A run that holds Python is signed with a secret key of the account that saves it. The key never leaves that account
and the signature covers the manifest, so nobody else can make one, or move one to other content.
"""

import hmac
import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import platformdirs

from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.outputs import write_whole, written_new
from citadels_sim.reporting.exports import json_text
from citadels_sim.store.filenames import SIGNATURE

Manifest = Mapping[str, Any]

_KEY_BYTES = 32
_is_trusting: ContextVar[bool] = ContextVar("is_trusting", default=False)


class UntrustedError(InputError):
    """A folder holds Python that this account did not save. None of it has been run."""

    def __init__(self, problem: str, where: str | None = None) -> None:
        super().__init__(f"{problem} If you trust whoever saved it, pass trust=True.", where)
        self.problem = problem


@contextmanager
def trusting(trust: object) -> Iterator[None]:
    """If `trust` is true, every folder that the block opens may run its Python, then or later."""
    if trust not in (True, False):
        raise InputError(f"`trust` is True or False, not {trust!r}.")
    token = _is_trusting.set(bool(trust) or _is_trusting.get())
    try:
        yield
    finally:
        _is_trusting.reset(token)


def is_trusting() -> bool:
    return _is_trusting.get()


def refuse(names: Iterable[str], folder: Path | None) -> None:
    """Raise an error if any Python is named."""
    if listed := ", ".join(dict.fromkeys(names)):
        raise UntrustedError(
            f'"{folder}" holds Python that this account did not save, or that has changed since: {listed}. '
            "It could do anything that you can, so none of it was run."
        )


def python_in(manifest: Manifest) -> list[str]:
    """Name each file and each pickled function that playing the run could execute."""
    files = [name for name in manifest["files"] if name.lower().endswith(".py")]
    return [*files, *_functions_in(manifest["arguments"])]


def _functions_in(value: object) -> Iterator[str]:
    match value:
        case {"function": name, "pickle": _}:
            yield f"the function {name}"
        case dict() | list():
            for item in value.values() if isinstance(value, dict) else value:
                yield from _functions_in(item)


def sign(folder: Path, manifest: Manifest) -> None:
    """Mark a run as this account's. An account with no place to keep a key can still save its runs, unsigned."""
    if not python_in(manifest):
        return
    with suppress(OSError):
        _key_file().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with written_new(_key_file(), mode=0o600) as file:
            file.write(secrets.token_bytes(_KEY_BYTES))
    if signature := _signature(manifest):
        write_whole(folder / SIGNATURE, signature)


def is_signed(folder: Path, manifest: Manifest) -> bool:
    if not (folder / SIGNATURE).is_file() or not (signature := _signature(manifest)):
        return False
    with (folder / SIGNATURE).open("rb") as file:
        return hmac.compare_digest(file.read(len(signature)), signature)


def _signature(manifest: Manifest) -> bytes | None:
    """A plain number of games is left out, so that a run stays signed when it is extended."""
    try:
        key = _key_file().read_bytes()
    except OSError:
        return None
    arguments = dict(manifest["arguments"])
    if isinstance(arguments.get("games"), int | float | str):
        del arguments["games"]
    content = json_text({**manifest, "arguments": arguments}).encode()
    return hmac.digest(key, content, "sha256").hex().encode() if len(key) == _KEY_BYTES else None


def _key_file() -> Path:
    return platformdirs.user_state_path("citadels-sim") / "key"
