"""`report`, which writes up a saved study or run."""

from pathlib import Path

from citadels_sim.inputs.errors import error_context
from citadels_sim.inputs.names import spelling
from citadels_sim.runs import arguments
from citadels_sim.runs.arguments import PathLike
from citadels_sim.studies.opening import load
from citadels_sim.studies.sections import run_article
from citadels_sim.studies.study import Study
from citadels_sim.studies.writeup.publishing import FORMATS, publish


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
