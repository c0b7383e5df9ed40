"""`run`, `load`, `resume` and `report`, which play, open, finish and write up a study or a saved run."""

import sys
from dataclasses import replace
from pathlib import Path

from citadels_sim.inputs import values
from citadels_sim.inputs.documents import Document
from citadels_sim.inputs.errors import InputError, error_context, printable
from citadels_sim.inputs.files import user_path
from citadels_sim.inputs.names import spelling
from citadels_sim.reporting.formats import FORMATS, publish
from citadels_sim.store import documents
from citadels_sim.store.filenames import STUDY
from citadels_sim.store.trust import trusting
from citadels_sim.studies import folder as store
from citadels_sim.studies.checks import check
from citadels_sim.studies.folder import is_study
from citadels_sim.studies.outline import read_outline
from citadels_sim.studies.sections import run_article
from citadels_sim.studies.study import Study
from citadels_sim.verbs import VERBS, arguments
from citadels_sim.verbs.arguments import PathLike
from citadels_sim.verbs.execution import ExecutionOptions, finish, load_run
from citadels_sim.verbs.result import Interrupted, Result


def run(
    study: PathLike,
    *,
    out: PathLike | None = None,
    quick: bool = False,
    workers: int | str | None = None,
    scheduler: object = None,
    trust: bool = False,
    quiet: bool = False,
) -> Study:
    """Check every step of a study file, and then play those whose results are not saved yet.

    Args:
        out: The study's folder. For `mine.toml` it is `mine-results` beside it, or `mine-draft` if `quick`.
        quick: Play a small draft.
        trust: Run Python that someone else left in the folder's unfinished steps.
    """
    if not isinstance(study, str | Path) or study == "":
        raise InputError(f"expected the name of a study file, not {values.shown(study)}.")
    path, is_draft = user_path(study), bool(quick)
    document = Document.read(path)
    outline = read_outline(document, path.stem)
    with error_context("--out"):
        beside = path.with_name(f"{path.stem}-{'draft' if is_draft else 'results'}")
        folder = beside if out is None else arguments.read_folder(out)
    earlier = store.earlier_in(folder, is_draft)
    arguments.read_workers(workers)
    try:
        seed = arguments.read_seed(outline.seed.value if outline.seed else earlier.get("seed"))
    except InputError as error:
        raise InputError(error.problem, str(outline.seed.place if outline.seed else folder)) from None
    runs = check(outline, seed, is_draft, path.parent)
    heading = {"file": path.name, "text": document.place.text, "seed": seed, "quick": is_draft}
    store.lay_out(folder, heading, runs, earlier)
    with trusting(trust):
        return finish_study(folder, ExecutionOptions(workers, scheduler, quiet), str(path))


def finish_study(folder: Path, where: ExecutionOptions, name: str | None = None) -> Study:
    """Play the runs that are not done. Errors refer to the study's file as `name`."""
    store.check_trust(folder)
    runs = documents.read_document(folder / STUDY)["runs"]
    for number, each in enumerate(runs, 1):
        if store.is_done(folder, each):
            continue
        if not where.quiet and sys.stderr and sys.stderr.isatty():
            heading = f"Run {number} of {len(runs)}: {each['step']} {each['case']}"
            print(printable(heading.rstrip()), file=sys.stderr)
        try:
            store.play(folder, each, replace(where, draws_plot=False))  # the report draws its own plots
        except Interrupted as stop:
            raise Interrupted(stop.result, folder) from None
    study = Study(folder, name)
    try:
        study._telling.check()
    except InputError as error:
        advice = "The results are saved: mend the study, and `run` plays nothing again."
        raise InputError(f"{error.problem} {advice}", error.where) from None
    return study


def load(folder: PathLike, *, trust: bool = False) -> Result | Study:
    """Open what `out`, `Result.save` or `run` wrote. No game is played, and no saved code is run.

    Args:
        trust: Let `records` and `decisions` run the folder's Python later, although you did not save it.
    """
    path = arguments.read_folder(folder)
    with trusting(trust):
        return Study(path) if is_study(path) else load_run(path, VERBS)


def resume(
    folder: PathLike,
    *,
    games: float | str | None = None,
    workers: int | str | None = None,
    scheduler: object = None,
    trust: bool = False,
    quiet: bool = False,
) -> Result | Study:
    """Finish a saved run or study, with the tables that it would have had if nothing had stopped it.

    Args:
        games: A larger number in all, to extend a run to.
        trust: Run the folder's Python, although you did not save it.
    """
    path, where = arguments.read_folder(folder), ExecutionOptions(workers, scheduler, quiet)
    with trusting(trust):
        if not is_study(path):
            return finish(path, games, where, VERBS)
        if games is not None:
            raise InputError(
                "a study's games are set in its file. Change them there, and `run` it.", "--games"
            )
        return finish_study(path, where)


def report(folder: PathLike, *, out: PathLike | None = None, format: str | None = None) -> list[Path]:
    """Write the report of a study or a saved run, and return its files. No game is played, and no saved code is run.

    Args:
        out: A folder, in which only the files of an earlier report are replaced. By default, `report` in `folder`.
        format: "html" for `report.html`, or "markdown" for `README.md` and its pictures. By default, both.
    """
    with error_context("--format"):
        formats = list(FORMATS) if format is None else [spelling(format, FORMATS, "format")]
    with error_context("--out"):
        target = None if out is None else arguments.read_folder(out)
    found = load(folder)
    article = found._article() if isinstance(found, Study) else run_article(found)
    with error_context("--out"):
        return publish(article, target or arguments.read_folder(folder) / "report", formats)
