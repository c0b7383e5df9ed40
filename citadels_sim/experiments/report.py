"""`report`: a saved study or run, as a page to read."""

from pathlib import Path

from citadels_sim.experiments import arguments
from citadels_sim.experiments.arguments import PathLike
from citadels_sim.experiments.saved import load
from citadels_sim.experiments.studies.sections import run_article
from citadels_sim.experiments.studies.study import Study
from citadels_sim.inputs.errors import blaming
from citadels_sim.inputs.names import spelling
from citadels_sim.reporting.publishing import FORMATS, publish


def report(folder: PathLike, *, out: PathLike | None = None, format: str | None = None) -> list[Path]:
    """Write the report of a study or a saved run, and return its files. No game is played, and no saved code is run.

    Args:
        out: A folder, in which only the files of an earlier report are replaced. By default, `report` in `folder`.
        format: "html" for `report.html`, or "markdown" for `README.md` and its pictures. By default, both.
    """
    with blaming("--format"):
        formats = list(FORMATS) if format is None else [spelling(format, FORMATS, "format")]
    with blaming("--out"):
        target = None if out is None else arguments.read_folder(out)
    found = load(folder)
    article = found._article() if isinstance(found, Study) else run_article(found)
    with blaming("--out"):
        return publish(article, target or arguments.read_folder(folder) / "report", formats)
