"""The JSON files of a saved run. Each is written atomically, and `result.json` is written last."""

import hashlib
import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from citadels_sim.engine.game import Game
from citadels_sim.games import GAMES
from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.outputs import write_whole
from citadels_sim.reporting.exports import json_text
from citadels_sim.runner.ledger import Files
from citadels_sim.runner.packing import code_digest
from citadels_sim.store import migrations
from citadels_sim.store.filenames import FINGERPRINT, MANIFEST, RESULT
from citadels_sim.store.specs import Job, RunSpec
from citadels_sim.training import learners
from citadels_sim.version import ENGINE_VERSION, __version__

FORMAT = 1  # the format version of the manifest and of every result's JSON document

_UNBOUNDED = {"estimate": math.nan, "baseline": math.nan, "low": -math.inf, "high": math.inf}


def manifest_of(spec: RunSpec, job: Job) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": __version__,
        "game": job.game.name,
        **({"game_file": job.game.file.name} if job.game.file else {}),
        "game_version": job.game.version,
        "engine_version": ENGINE_VERSION,
        "code": code_digest(job.game),
        "rules": [{"name": each.label, "rules": each.described()} for each in job.rulesets],
        "metrics": list(job.game.metrics.by_name),
        **spec.described(),
    }


def checksum(document: Mapping[str, Any]) -> str:
    return file_checksum(json_text(document).encode())


def file_checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def read_made_files(folder: Path, checksums: Mapping[str, str]) -> Files:
    """Read the files that a run made, less any that have been moved or changed since."""
    paths = [folder / Path(name).name for name in checksums]
    contents = ((path.name, path.read_bytes()) for path in paths if path.is_file())
    return Files((name, each) for name, each in contents if file_checksum(each) == checksums.get(name))


def read_learners(folder: Path) -> Files:
    return Files(
        (path.name, path.read_bytes()) for path in sorted(folder.glob(learners.FILE.format("*", "*")))
    )


def write_document(path: Path, document: Mapping[str, Any]) -> None:
    write_whole(path, (json_text({**document, "checksum": checksum(document)}) + "\n").encode())


def read_document(path: Path) -> dict[str, Any]:
    try:
        document: dict[str, Any] = json.loads(path.read_bytes())
        stored, number = document.pop("checksum"), document["format"]
        if number > FORMAT:
            raise InputError(f"this has format {number}, so it needs a newer citadels-sim.", str(path))
        if stored == checksum(document):
            return document
    except OSError as error:
        raise InputError(f'cannot read "{path}": {error.strerror}.') from None
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        pass
    advice = " Delete it, and `resume` will write it again." if path.name in (RESULT, FINGERPRINT) else ""
    raise InputError(f"this file is damaged, or has been edited.{advice}", str(path))


def read_if_there(path: Path) -> dict[str, Any] | None:
    return read_document(path) if path.exists() else None


def read_result(folder: Path) -> dict[str, Any] | None:
    """Read any result in today's terms. JSON stores its undefined and unbounded figures as null."""
    if (stored := read_if_there(folder / RESULT)) is None:
        return None
    tables = {
        name: [
            {key: _UNBOUNDED.get(key) if value is None else value for key, value in row.items()}
            for row in rows
        ]
        for name, rows in stored["tables"].items()
    }
    return migrations.upgraded_result(stored | {"tables": tables})


def read_manifest(folder: Path) -> dict[str, Any]:
    if not (folder / MANIFEST).exists():
        raise InputError(f'"{folder}" is not a saved run: it has no {MANIFEST}.')
    return read_document(folder / MANIFEST)


def check_versions(game: Game, manifest: Mapping[str, Any]) -> None:
    """Refuse a saved run if the game or the engine has another version now."""
    versions = [
        (f"{game.title} has rules version", game.version, manifest["game_version"]),
        ("the engine has version", ENGINE_VERSION, manifest["engine_version"]),
    ]
    for what, now, then in versions:
        if now != then:
            raise other_games(f"{what} {now} now, and had version {then}", game, manifest)


def other_games(change: str, game: Game, manifest: Mapping[str, Any]) -> InputError:
    if game not in GAMES and not game.file:
        remedy = "register the game as it was then"
    elif manifest["version"] != __version__:
        remedy = f"install the citadels-sim that saved it, {manifest['version']}"
    else:
        remedy = "undo any change to citadels-sim, or to a module that a strategy or the game imports"
    return InputError(
        f"{change}, so this run cannot be played again as it was. Its results still open. To play it, {remedy}."
    )
