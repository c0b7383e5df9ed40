"""The studies in `analysis` run as drafts, and their reports in `reports` are whole and borne out."""

import re

import pytest

from citadels_sim.studies.findings import DRAFT, FAILED
from tests.support.command import ROOT, command

each_study = pytest.mark.parametrize(
    "study", sorted(ROOT.glob("analysis/*.toml")), ids=lambda path: path.stem
)


@each_study
def test_a_study_runs_as_a_draft_and_is_written_up(study, here):
    for line in (f"run '{study}' --quick --out draft", "report draft --format markdown"):
        finished = command(line)
        assert finished.status == 0, finished.err
    draft, kept = (
        re.findall("^##+ .*", (folder / "README.md").read_text("utf-8"), re.M)
        for folder in (here / "draft" / "report", ROOT / "reports" / study.stem)
    )
    assert draft == kept, "the study has changed since its report was written. Run `make reports`."


@each_study
def test_a_studys_report_is_from_a_full_run_that_bears_it_out(study):
    folder = ROOT / "reports" / study.stem
    text = (folder / "README.md").read_text("utf-8")
    assert DRAFT not in text
    assert FAILED not in text
    assert set(re.findall(r"\]\(([\w-]+\.png)\)", text)) == {path.name for path in folder.glob("*.png")}
