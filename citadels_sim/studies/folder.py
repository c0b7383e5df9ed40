"""The folder of a study. Each run's sub-folder is named by its manifest's hash, so none is ever replaced."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from citadels_sim.inputs.errors import InputError, error_context, printable_lines
from citadels_sim.inputs.outputs import check_folder
from citadels_sim.store import documents, trust
from citadels_sim.store.filenames import MANIFEST, RESULT, STUDY
from citadels_sim.studies.checks import Checked
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.execution import ExecutionOptions, barred_python, finish, load_run
from citadels_sim.verbs.replay.run import Replay, replay
from citadels_sim.verbs.result import Result
from citadels_sim.version import __version__

_DIGITS = 16

Listed = Mapping[str, Any]  # one of the `runs` in `study.json`


class SavedReplay(Replay):
    """A replay with its commentary stored, so that it reads the same even if the game's code changes."""

    def __init__(self, document: Mapping[str, Any]) -> None:
        super().__init__(document["run"], document["events"], document["outcome"], {})
        self._commentary: str = printable_lines(document["commentary"])

    def __repr__(self) -> str:
        return self._commentary


def is_study(folder: Path) -> bool:
    return (folder / STUDY).is_file()


def earlier_in(folder: Path, is_draft: bool) -> dict[str, Any]:
    """Return the study that the folder holds, if any. Refuse a folder that this study may not write in."""
    with error_context("--out"):
        if not is_study(folder):
            check_folder(folder)
            return {}
        earlier = documents.read_document(folder / STUDY)
        if is_draft and not earlier["quick"]:
            raise InputError(
                f'"{folder}" holds full results, which a draft never displaces. Name another folder.'
            )
        return earlier


def lay_out(
    folder: Path, study: Mapping[str, Any], runs: Sequence[Checked], earlier: Mapping[str, Any]
) -> None:
    """Write all that is needed to play the study, even if its own files later change or disappear."""
    listed = [
        {"step": each.step, "case": each.case, "folder": documents.checksum(each.manifest)[:_DIGITS]}
        | ({} if each.index is None else {"index": each.index})
        for each in runs
    ]
    document = {"format": documents.FORMAT, "version": __version__, **study, "runs": listed}
    if earlier and earlier != document:
        _write(folder / "earlier" / f"{documents.checksum(earlier)[:_DIGITS]}.json", earlier)
    _write(folder / STUDY, document)
    for run, entry in zip(runs, listed, strict=True):
        path = place_of(folder, entry) / MANIFEST
        if not path.exists():
            _write(path, run.manifest)
        elif documents.checksum(documents.read_document(path)) != documents.checksum(run.manifest):
            raise InputError(
                "this run has been changed since the study saved it. Move it away.", str(path.parent)
            )
        # Whoever saved it first, this manifest is what the user's own files give.
        if not trust.is_signed(path.parent, run.manifest):
            trust.sign(path.parent, run.manifest)


def check_trust(folder: Path) -> None:
    """Refuse the whole study, before any step is played, if one that is not done holds Python that may not run."""
    waiting = [each for each in documents.read_document(folder / STUDY)["runs"] if not is_done(folder, each)]
    trust.refuse((name for each in waiting for name in barred_python(place_of(folder, each), VERBS)), folder)


def _write(path: Path, document: Mapping[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    documents.write_document(path, document)


def place_of(folder: Path, run: Listed) -> Path:
    return folder / "steps" / Path(run["folder"]).name


def _outcome_file(folder: Path, run: Listed) -> Path:
    return place_of(folder, run) / (f"replay-{run['index']:d}.json" if "index" in run else RESULT)


def is_done(folder: Path, run: Listed) -> bool:
    path = _outcome_file(folder, run)
    return path.exists() and not documents.read_document(path)["run"].get("partial")


def play(folder: Path, run: Listed, where: ExecutionOptions) -> None:
    if "index" not in run:
        finish(place_of(folder, run), None, where, VERBS)
        return
    played = replay(place_of(folder, run), index=run["index"], quiet=where.quiet)
    _write(_outcome_file(folder, run), json.loads(played.to_json()) | {"commentary": repr(played)})


def outcome(folder: Path, run: Listed) -> Result | Replay:
    path = _outcome_file(folder, run)
    if path.exists():
        found = SavedReplay(documents.read_document(path)) if "index" in run else load_run(path.parent, VERBS)
        if not found.run.get("partial"):
            return found
    raise InputError(
        f'the step "{run["step"]}" in "{folder}" has no result yet. Unless it is still going, `resume` the study.'
    )
