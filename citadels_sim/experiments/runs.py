"""One saved run: its result, or the rest of its games."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from citadels_sim.experiments import arguments, folders
from citadels_sim.experiments.filenames import RESULT
from citadels_sim.experiments.jobs import Recipe
from citadels_sim.experiments.result import Result, Source
from citadels_sim.experiments.verbs import Surroundings, carry_out
from citadels_sim.inputs.errors import InputError, blaming


def load_run(path: Path) -> Result:
    manifest = folders.read_manifest(path)
    if not (path / RESULT).exists():
        raise InputError(f'the run in "{path}" has no result yet. Unless it is still going, `resume` it.')
    return _result_in(path, manifest, folders.read_document(path / RESULT))


def _result_in(path: Path, manifest: dict[str, Any], document: dict[str, Any]) -> Result:
    has_records = (path / "records").is_dir()
    source = Source(manifest=manifest, folder=path.absolute() if has_records else None)
    return Result(document["run"], folders.restored_tables(document["tables"]), source)


def finish(path: Path, games: object, where: Surroundings) -> Result:
    manifest = folders.read_manifest(path)
    result = folders.read_document(path / RESULT) if (path / RESULT).exists() else None
    if (
        games is None
        and result
        and not result["run"]["partial"]
        and result["manifest"] == folders.checksum(manifest)
    ):
        return _result_in(path, manifest, result)
    recipe = folders.recipe_in(manifest)
    if games is not None:
        with blaming("--games"):
            recipe = _extended(recipe, games)
    return carry_out(recipe, recipe.job(), where, path, is_new=False)


def _extended(recipe: Recipe, games: object) -> Recipe:
    if recipe.verb == "solve":
        raise InputError("`solve` plays no games.")
    before = arguments.read_amount(recipe.arguments.get("games"), recipe.arguments.get("precision"))
    if (wanted := arguments.read_amount(games, None).games) < before.games:
        length = f"plays to ±{before.precision:g}, with a cap of" if before.precision else "is of"
        raise InputError(f"this run {length} {before.games:,} games, and that number can only be raised.")
    return replace(recipe, arguments={**recipe.arguments, "games": wanted})
