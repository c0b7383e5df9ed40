"""Functions that load, finish or extend one saved run."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.file_snapshot import using_snapshot
from citadels_sim.runner.runner import Amount
from citadels_sim.runs import arguments
from citadels_sim.runs.execution import ExecutionOptions, carry_out
from citadels_sim.runs.jobs import snapshot_in
from citadels_sim.runs.result import Result
from citadels_sim.runs.store import documents
from citadels_sim.runs.store.filenames import EXTENSION
from citadels_sim.runs.store.fingerprints import SavedRun
from citadels_sim.runs.store.run_folder import RunFolder
from citadels_sim.runs.store.sources import LiveSource, SavedSource
from citadels_sim.runs.verb import Verb, Verbs


def load_run(path: Path, verbs: Verbs) -> Result:
    saved = SavedRun.read(path, verbs)
    if not saved.result:
        raise InputError(f'the run in "{path}" has no result yet. Unless it is still going, `resume` it.')
    source = SavedSource(saved, saved.folder if (path / "records").is_dir() else None)
    run, tables = saved.result["run"], documents.restored_tables(saved.result["tables"])
    return _found_in(path, Result(run, tables, source, documents.read_made_files(path, run.get("files", {}))))


def _found_in(folder: Path, result: Result) -> Result:
    name = result._source.verb.saves
    result._saved_as = folder / name if name in result._files else None
    return result


def finish(path: Path, games: object, where: ExecutionOptions, verbs: Verbs) -> Result:
    saved, stopped = SavedRun.read(path, verbs), documents.read_if_there(path / EXTENSION)
    with error_context("--games"):
        extension = stopped if games is None else _extended(saved, games)
    if not extension and _is_whole(saved):
        return load_run(path, verbs)
    is_shorter = bool(
        stopped and extension and _amount(extension, saved.verb).games < _amount(stopped, saved.verb).games
    )
    folder = RunFolder(path, extension or saved.manifest, saved, bool(extension), is_shorter)
    spec = saved.under(folder.manifest).spec()
    return _found_in(path, carry_out(LiveSource(spec, spec.job()), where, folder))


def barred_python(path: Path, verbs: Verbs) -> list[str]:
    """Name the Python that stands in the way of finishing a run."""
    saved, stopped = SavedRun.read(path, verbs), documents.read_if_there(path / EXTENSION)
    return [*saved.barred_python, *(saved.under(stopped).barred_python if stopped else ())]


def _is_whole(saved: SavedRun) -> bool:
    if not saved.result or saved.result["run"]["partial"]:
        return False
    return bool(saved.result["manifest"] == documents.checksum(saved.manifest))


def _amount(manifest: Mapping[str, Any], verb: Verb) -> Amount:
    given = {"games": verb.parameters["games"].default, **manifest["arguments"]}
    with using_snapshot(snapshot_in(manifest)):
        return arguments.read_amount(given["games"], given.get("precision"))


def _extended(saved: SavedRun, games: object) -> dict[str, Any]:
    manifest = saved.manifest
    if "games" not in saved.verb.parameters:
        raise InputError(f"`{saved.verb.name}` plays no games.")
    if saved.result and "adapted" in saved.result["tables"]:
        raise InputError(
            "more games would lose this run's table `adapted`, which is no longer made. Start a new run."
        )
    before = _amount(manifest, saved.verb)
    if (wanted := arguments.read_amount(games, None).games) < before.games:
        length = f"plays to ±{before.precision:g}, with a cap of" if before.precision else "is of"
        raise InputError(f"this run {length} {before.games:,} games, and that number can only be raised.")
    return {**manifest, "arguments": {**manifest["arguments"], "games": wanted}}
