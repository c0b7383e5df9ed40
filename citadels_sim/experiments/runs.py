"""One saved run: its result, or the rest of its games."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from citadels_sim.experiments import arguments, folders
from citadels_sim.experiments.filenames import EXTENSION
from citadels_sim.experiments.fingerprints import SavedGames
from citadels_sim.experiments.jobs import snapshot_in
from citadels_sim.experiments.result import Result
from citadels_sim.experiments.saving import RunFolder
from citadels_sim.experiments.source import LiveSource, SavedSource
from citadels_sim.experiments.verbs import Surroundings, carry_out
from citadels_sim.inputs.errors import InputError, blaming
from citadels_sim.inputs.file_snapshot import using_snapshot
from citadels_sim.runner.runner import Amount


def load_run(path: Path) -> Result:
    saved = SavedGames.read(path)
    if not saved.result:
        raise InputError(f'the run in "{path}" has no result yet. Unless it is still going, `resume` it.')
    source = SavedSource(saved, saved.folder if (path / "records").is_dir() else None)
    return Result(saved.result["run"], folders.restored_tables(saved.result["tables"]), source)


def finish(path: Path, games: object, where: Surroundings) -> Result:
    saved, stopped = SavedGames.read(path), folders.read_if_there(path / EXTENSION)
    with blaming("--games"):
        extension = stopped if games is None else _extended(saved.manifest, games)
    if not extension and _is_whole(saved):
        return load_run(path)
    is_shorter = bool(stopped and extension and _amount(extension).games < _amount(stopped).games)
    folder = RunFolder(path, extension or saved.manifest, saved, bool(extension), is_shorter)
    recipe = folders.recipe_in(folder.manifest)
    return carry_out(LiveSource(recipe, recipe.job()), where, folder)


def _is_whole(saved: SavedGames) -> bool:
    if not saved.result or saved.result["run"]["partial"]:
        return False
    return bool(saved.result["manifest"] == folders.checksum(saved.manifest))


def _amount(manifest: Mapping[str, Any]) -> Amount:
    with using_snapshot(snapshot_in(manifest)):
        return arguments.read_amount(*map(manifest["arguments"].get, ("games", "precision")))


def _extended(manifest: Mapping[str, Any], games: object) -> dict[str, Any]:
    if manifest["verb"] == "solve":
        raise InputError("`solve` plays no games.")
    before = _amount(manifest)
    if (wanted := arguments.read_amount(games, None).games) < before.games:
        length = f"plays to ±{before.precision:g}, with a cap of" if before.precision else "is of"
        raise InputError(f"this run {length} {before.games:,} games, and that number can only be raised.")
    return {**manifest, "arguments": {**manifest["arguments"], "games": wanted}}
